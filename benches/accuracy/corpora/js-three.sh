#!/usr/bin/env bash
# three.js 0.170 (MIT). ES modules with classes and no types. Usage: js-three.sh DEST
set -euo pipefail
mkdir -p "${1:?usage: js-three.sh DEST}"; dest=$(cd "$1" && pwd)
tmp=$(mktemp -d); trap 'rm -rf "$tmp"' EXIT; cd "$tmp"

tar xzf "$(npm pack --silent three@0.170.0)"
cp -R package/{src,package.json,LICENSE} "$dest/"
cat > "$dest/tsconfig.json" <<'JSON'
{ "compilerOptions": { "target": "ES2022", "lib": ["ESNext", "DOM", "DOM.Iterable"], "strict": true, "module": "ESNext", "moduleResolution": "Bundler" } }
JSON
