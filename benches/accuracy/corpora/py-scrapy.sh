#!/usr/bin/env bash
# Scrapy 2.13.0 (BSD-3-Clause): annotated, built on outside packages, with mostly unannotated tests.
# usage: py-scrapy.sh DEST
set -euo pipefail
dest=${1:?usage: py-scrapy.sh DEST}
tmp=$(mktemp -d)
trap 'rm -rf "$tmp"' EXIT
python3 -m pip download -q --disable-pip-version-check --no-deps --no-binary scrapy -d "$tmp" scrapy==2.13.0
echo "9661629805ff0e43054cc1306d9b13236c6bb9565d8d8e303a332c8da045d90f  $(echo "$tmp"/*.tar.gz)" | sha256sum -c --quiet
mkdir -p "$dest"
tar -xzf "$tmp"/*.tar.gz -C "$dest" --strip-components=1 --no-same-owner --wildcards --no-wildcards-match-slash \
  '*/scrapy' '*/tests' '*/pyproject.toml' '*/LICENSE'
