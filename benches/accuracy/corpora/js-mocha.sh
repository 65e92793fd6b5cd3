#!/usr/bin/env bash
# Mocha 10.8.2 (MIT). CommonJS JavaScript with prototypes. Usage: js-mocha.sh DEST
set -euo pipefail
mkdir -p "${1:?usage: js-mocha.sh DEST}"; dest=$(cd "$1" && pwd)
tmp=$(mktemp -d); trap 'rm -rf "$tmp"' EXIT; cd "$tmp"

tar xzf "$(npm pack --silent mocha@10.8.2)"
cp -R package/{lib,package.json,LICENSE} "$dest/"
cat > "$dest/tsconfig.json" <<'JSON'
{ "compilerOptions": { "target": "ES2022", "lib": ["ESNext", "DOM", "DOM.Iterable"], "strict": true, "module": "CommonJS", "esModuleInterop": true } }
JSON
