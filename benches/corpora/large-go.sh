#!/usr/bin/env bash
# The Go 1.19 toolchain and standard library (BSD-3-Clause), with their tests.
# From Debian 12's package; needs current apt lists (apt-get update). Usage: large-go.sh DEST
set -euo pipefail
mkdir -p "${1:?usage: large-go.sh DEST}"; dest=$(cd "$1" && pwd)
tmp=$(mktemp -d); trap 'rm -rf "$tmp"' EXIT; cd "$tmp"; chmod 777 .

apt-get -qq download golang-1.19-src
dpkg-deb --extract golang-1.19-src_*.deb package
cp -R package/usr/share/go-1.19/src/. "$dest"
