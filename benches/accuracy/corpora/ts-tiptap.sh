#!/usr/bin/env bash
# Tiptap 2.11.0 (MIT). Destructured callbacks and module augmentation. Usage: ts-tiptap.sh DEST
set -euo pipefail
mkdir -p "${1:?usage: ts-tiptap.sh DEST}"; dest=$(cd "$1" && pwd)
tmp=$(mktemp -d); trap 'rm -rf "$tmp"' EXIT; cd "$tmp"

tar xzf "$(npm pack --silent @tiptap/core@2.11.0)"
cp -R package/{src,package.json} "$dest/"
cat > "$dest/tsconfig.json" <<'JSON'
{ "compilerOptions": { "target": "ES2022", "lib": ["ESNext", "DOM", "DOM.Iterable"], "strict": true, "module": "ESNext", "moduleResolution": "Bundler" } }
JSON
