#!/usr/bin/env bash
# Svelte 5.16.0 (MIT). ES modules typed by JSDoc and declaration files. Usage: js-svelte.sh DEST
set -euo pipefail
mkdir -p "${1:?usage: js-svelte.sh DEST}"; dest=$(cd "$1" && pwd)
tmp=$(mktemp -d); trap 'rm -rf "$tmp"' EXIT; cd "$tmp"

tar xzf "$(npm pack --silent svelte@5.16.0)"
cp -R package/{src,package.json,LICENSE.md} "$dest/"
cat > "$dest/tsconfig.json" <<'JSON'
{ "compilerOptions": { "target": "ES2022", "lib": ["ESNext", "DOM", "DOM.Iterable"], "strict": true, "module": "ESNext", "moduleResolution": "Bundler" } }
JSON
