#!/usr/bin/env bash
# Fastify 5.2.0 (MIT). CommonJS with prototypes and object literals. Usage: js-fastify.sh DEST
set -euo pipefail
mkdir -p "${1:?usage: js-fastify.sh DEST}"; dest=$(cd "$1" && pwd)
tmp=$(mktemp -d); trap 'rm -rf "$tmp"' EXIT; cd "$tmp"

tar xzf "$(npm pack --silent fastify@5.2.0)"
cp -R package/{lib,fastify.js,package.json,LICENSE} "$dest/"
cat > "$dest/tsconfig.json" <<'JSON'
{ "compilerOptions": { "target": "ES2022", "lib": ["ESNext", "DOM", "DOM.Iterable"], "strict": true, "module": "CommonJS", "esModuleInterop": true } }
JSON
