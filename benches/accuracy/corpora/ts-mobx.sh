#!/usr/bin/env bash
# MobX 6.13.5 (MIT). Classes and functions behind one cyclic barrel. Usage: ts-mobx.sh DEST
set -euo pipefail
mkdir -p "${1:?usage: ts-mobx.sh DEST}"; dest=$(cd "$1" && pwd)
tmp=$(mktemp -d); trap 'rm -rf "$tmp"' EXIT; cd "$tmp"

tar xzf "$(npm pack --silent mobx@6.13.5)"
cp -R package/{src,package.json,LICENSE} "$dest/"
cat > "$dest/tsconfig.json" <<'JSON'
{ "compilerOptions": { "target": "ES2022", "lib": ["ESNext", "DOM", "DOM.Iterable"], "strict": true, "module": "ESNext", "moduleResolution": "Bundler" } }
JSON
