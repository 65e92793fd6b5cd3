#!/usr/bin/env bash
# ESLint 9.17.0 (MIT). CommonJS JavaScript with classes and loose JSDoc. Usage: js-eslint.sh DEST
set -euo pipefail
mkdir -p "${1:?usage: js-eslint.sh DEST}"; dest=$(cd "$1" && pwd)
tmp=$(mktemp -d); trap 'rm -rf "$tmp"' EXIT; cd "$tmp"

tar xzf "$(npm pack --silent eslint@9.17.0)"
cp -R package/{lib,conf,package.json,LICENSE} "$dest/"
cat > "$dest/tsconfig.json" <<'JSON'
{ "compilerOptions": { "target": "ES2022", "lib": ["ESNext", "DOM", "DOM.Iterable"], "strict": true, "module": "CommonJS", "esModuleInterop": true } }
JSON
