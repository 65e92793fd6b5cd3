#!/usr/bin/env bash
# Home Assistant 2026.12.4 (Apache-2.0), without its translations. Usage: large-python.sh DEST
set -euo pipefail
dest=${1:?usage: large-python.sh DEST}
tmp=$(mktemp -d); trap 'rm -rf "$tmp"' EXIT

python3 -m pip download -q --disable-pip-version-check --no-deps --only-binary :all: --python-version 3.14.3 \
  -d "$tmp" homeassistant==2026.12.4
python3 -m zipfile --extract "$tmp"/*.whl "$dest"
find "$dest" -name translations -type d -prune -exec rm -rf {} +
