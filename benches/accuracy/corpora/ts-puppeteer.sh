#!/usr/bin/env bash
# Puppeteer 23.11.1 (Apache-2.0). Abstract classes, private names and events. Usage: ts-puppeteer.sh DEST
set -euo pipefail
mkdir -p "${1:?usage: ts-puppeteer.sh DEST}"; dest=$(cd "$1" && pwd)
tmp=$(mktemp -d); trap 'rm -rf "$tmp"' EXIT; cd "$tmp"

tar xzf "$(npm pack --silent puppeteer-core@23.11.1)"
cp -R package/{src,package.json} "$dest/"
cat > "$dest/tsconfig.json" <<'JSON'
{ "compilerOptions": { "target": "ES2022", "lib": ["ESNext", "DOM", "DOM.Iterable"], "strict": true, "module": "ESNext", "moduleResolution": "Bundler" } }
JSON
