# shellcheck shell=bash
# Finds the tools that the scripts need.

cd "$(dirname "${BASH_SOURCE[0]}")/../.." || exit
TOOLS=${XDG_CACHE_HOME:-$HOME/.cache}/resplay
TARGET=${CARGO_TARGET_DIR:-target}
PATH=$TOOLS/rust-1.96.0/bin:$TOOLS/wasm-tools/bin:$TOOLS/wasm-bindgen-0.2.130/bin:$PATH

say() { printf '==> %s\n' "$*" >&2; }

# Runs a command unless it has already succeeded for this fingerprint.
unless_current() {
  local stamp=$1 fingerprint=$2
  shift 2
  [[ -f $stamp && $(<"$stamp") == "$fingerprint" ]] && return
  rm -f "$stamp"
  "$@"
  echo "$fingerprint" >"$stamp"
}

fingerprint() { find "$@" -type f -exec cksum {} + | sort | cksum; }

need_npm_packages() {
  unless_current node_modules/.stamp "$(fingerprint package-lock.json)" npm ci --no-audit --no-fund --loglevel=error
}
