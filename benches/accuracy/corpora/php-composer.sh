#!/usr/bin/env bash
# Composer 2.8.8 (MIT). Native types, refined by PHPStan docblocks. From Debian 13. Usage: php-composer.sh DEST
set -euo pipefail
dest=${1:?usage: php-composer.sh DEST}

bash "$(dirname "$0")/../debian-source.sh" trixie composer=2.8.8-1+deb13u4 "$dest"
find "$dest" -mindepth 1 -maxdepth 1 ! -name src ! -name composer.json ! -name 'LICENSE*' -exec rm -rf {} +
