#!/usr/bin/env bash
# TanStack Table 8.20.5 (MIT). Generic interfaces. Usage: ts-table.sh DEST
set -euo pipefail
mkdir -p "${1:?usage: ts-table.sh DEST}"; dest=$(cd "$1" && pwd)
tmp=$(mktemp -d); trap 'rm -rf "$tmp"' EXIT; cd "$tmp"

tar xzf "$(npm pack --silent @tanstack/table-core@8.20.5)"
cp -R package/{src,package.json,LICENSE} "$dest/"
cat > "$dest/tsconfig.json" <<'JSON'
{ "compilerOptions": { "target": "ES2022", "lib": ["ESNext", "DOM", "DOM.Iterable"], "strict": true, "module": "ESNext", "moduleResolution": "Bundler" } }
JSON
