#!/usr/bin/env bash
# Builds ark's packages, installs each outside the checkout, and tries it.
# Needs git, cargo, npm, and python3 with venv. The wheel and the npm tarball are left in dist/.
#
# Usage: packaging/try.sh [--debug]
set -euo pipefail

case "$*" in
  '') profile=release ;;
  --debug) profile=dev ;;
  *) echo "usage: $0 [--debug]" >&2; exit 2 ;;
esac

checkout=$(git -C "$(dirname "$0")" rev-parse --show-toplevel)
if [[ -n $(git -C "$checkout" status --porcelain) ]]; then
  echo "commit or stash your changes first: the packages must hold the last commit" >&2
  exit 2
fi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# One target folder serves both builds, so that they reuse each other's work and that of `cargo build --release`.
# The npm tarball holds the wheel's binary.
mkdir -p "${CARGO_TARGET_DIR:=$checkout/target}"
CARGO_TARGET_DIR=$(cd "$CARGO_TARGET_DIR" && pwd)
export CARGO_TARGET_DIR

# expect WHAT TEXT PART: fails unless the text holds the part.
expect() {
  if [[ $2 != *"$3"* ]]; then
    printf '%s: expected %s in:\n%s\n' "$1" "$3" "$2" >&2
    exit 1
  fi
  echo "  ok: $1"
}

# Prints the server's answers to an initialize and a tools/list request.
handshake() {
  local answer
  mkfifo requests answers
  "$1" mcp-server <requests >answers &
  exec 3>requests 4<answers
  echo '{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"try","version":"0"}}}' >&3
  read -r -t 60 answer <&4 && echo "$answer"
  echo '{"jsonrpc":"2.0","method":"notifications/initialized"}' >&3
  echo '{"jsonrpc":"2.0","id":2,"method":"tools/list"}' >&3
  read -r -t 60 answer <&4 && echo "$answer"
  exec 3>&-
  wait $!
}

# try NAME BINARY: runs the binary on a fresh copy of the example project, with an empty cache.
try() (
  echo "Trying the $1 install"
  cp -R "$checkout/vocab-examples/shop" "$work/shop-$1"
  cd "$work/shop-$1"
  export ARK_CACHE_DIR=$work/cache-$1
  expect 'a query' "$("$2" query 'callers(Order.total)' 2>&1)" CheckoutService.checkout
  expect 'ark check' "$("$2" check 2>&1 && echo 'exit 0')" 'exit 0'
  answers=$(handshake "$2")
  expect 'the MCP handshake' "$answers" '"serverInfo"'
  expect 'the MCP tool list' "$answers" '"name":"find_symbol"'
)

mkdir "$work/dist"
cd "$work"

python3 -m venv python
python/bin/pip install --quiet --disable-pip-version-check 'maturin>=1.9,<2'
(cd "$checkout" && "$work/python/bin/maturin" build --profile "$profile" --out "$work/dist")
python/bin/pip install --quiet --disable-pip-version-check --no-index "$work"/dist/*.whl
try wheel "$work/python/bin/ark"

# npm links the binary itself, so no Node process starts before it.
cp -R "$checkout/packaging/npm" npm-package
mkdir npm-package/bin
cp python/bin/ark npm-package/bin/
cp "$checkout/README.md" "$checkout/LICENSE" npm-package/
(
  cd npm-package
  version=$(bin/ark --version)
  npm pkg set "version=${version##* }" "os[0]=$(node -p process.platform)" "cpu[0]=$(node -p process.arch)"
  npm pack --loglevel warn --pack-destination "$work/dist"
)
npm install --global --offline --no-audit --no-fund --prefix "$work/npm" "$work"/dist/*.tgz
try npm "$work/npm/bin/ark"

commit=$(git -C "$checkout" rev-parse HEAD)
cargo install --locked --profile "$profile" --git "file://$checkout" --rev "$commit" --root "$work/cargo" ark
try cargo "$work/cargo/bin/ark"

mkdir -p "$checkout/dist"
cp dist/* "$checkout/dist/"
echo "All three work. The packages are in $checkout/dist:"
ls dist
