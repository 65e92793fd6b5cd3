#!/usr/bin/env bash
# Composer 2.8.8 (MIT): src/, native types refined by PHPStan docblocks.
# Upstream's tarball from Debian 13's source package, pinned by checksum. It is read from this
# machine's own Debian mirror through a private apt state, so the system's is left alone.
# usage: php-composer.sh DEST   (after apt-get update)
set -euo pipefail
mkdir -p "${1:?usage: php-composer.sh DEST}"
dest=$(realpath "$1")
tmp=$(mktemp -d)
trap 'rm -rf "$tmp"' EXIT
chmod 755 "$tmp" && cd "$tmp" && mkdir -p lists/partial
# shellcheck disable=SC2016 # apt expands the field, not the shell
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
keyring=$(dpkg -L debian-archive-keyring | grep -m1 '/debian-archive-keyring.gpg$')
echo "deb-src [signed-by=$keyring] $mirror trixie main" > sources.list
apt=(apt-get -qq -o Dir::Etc::SourceList="$tmp/sources.list" -o Dir::Etc::SourceParts=-
  -o Dir::State::Lists="$tmp/lists" -o Dir::Cache="$tmp")
"${apt[@]}" update
"${apt[@]}" source --only-source --download-only composer >&2
tarball=composer_2.8.8.orig.tar.xz
echo "275a6958ef03cc96b215c19f145fb685b427dcc2e02c5c1620ffc1c616f54d0e  $tarball" | sha256sum -c --quiet
tar -xf "$tarball" -C "$dest" --strip-components=1 --no-same-owner --wildcards --no-wildcards-match-slash \
  '*/src' '*/composer.json' '*/LICENSE'
