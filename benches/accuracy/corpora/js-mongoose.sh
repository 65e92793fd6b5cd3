#!/usr/bin/env bash
# Mongoose 8.9.5 (MIT). CommonJS JavaScript with prototypes and loose JSDoc. Usage: js-mongoose.sh DEST
set -euo pipefail
mkdir -p "${1:?usage: js-mongoose.sh DEST}"; dest=$(cd "$1" && pwd)
tmp=$(mktemp -d); trap 'rm -rf "$tmp"' EXIT; cd "$tmp"

tar xzf "$(npm pack --silent mongoose@8.9.5)"
cp -R package/{lib,index.js,package.json,LICENSE.md} "$dest/"
cat > "$dest/tsconfig.json" <<'JSON'
{ "compilerOptions": { "target": "ES2022", "lib": ["ESNext", "DOM", "DOM.Iterable"], "strict": true, "module": "CommonJS", "esModuleInterop": true } }
JSON
