#!/usr/bin/env bash
# restic 0.18.0 (BSD-2-Clause). A Go application with generics and code for several systems. From Debian 13.
# Usage: go-restic.sh DEST
set -euo pipefail
dest=${1:?usage: go-restic.sh DEST}

bash "$(dirname "$0")/../debian-source.sh" trixie restic=0.18.0-1 "$dest"
find "$dest" -name testdata -type d -prune -exec rm -rf {} +
