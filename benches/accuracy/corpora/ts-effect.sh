#!/usr/bin/env bash
# Effect 3.19.0 (MIT). Very generic TypeScript, much of which the grammar rejects. Usage: ts-effect.sh DEST
set -euo pipefail
mkdir -p "${1:?usage: ts-effect.sh DEST}"; dest=$(cd "$1" && pwd)
tmp=$(mktemp -d); trap 'rm -rf "$tmp"' EXIT; cd "$tmp"

tar xzf "$(npm pack --silent effect@3.19.0)"
cp -R package/{src,package.json,LICENSE} "$dest/"
cat > "$dest/tsconfig.json" <<'JSON'
{ "compilerOptions": { "target": "ES2022", "lib": ["ESNext", "DOM", "DOM.Iterable"], "strict": true, "module": "ESNext", "moduleResolution": "Bundler" } }
JSON
