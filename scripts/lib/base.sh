# shellcheck shell=bash
# What every script starts from. Written for bash 3.2, which is what macOS has.

cd "$(dirname "${BASH_SOURCE[0]}")/../.." || exit
export TARGET=${CARGO_TARGET_DIR:-$PWD/target}

# The exit status of a step that lacks a tool, as opposed to one that failed.
COULD_NOT_RUN=77

say() { printf '==> %s\n' "$*" >&2; }
have() { command -v "$1" >/dev/null; }
works() { "$@" >/dev/null 2>&1; }

# give_up WHAT ADVICE
give_up() {
  printf '\n!!! This needs %s.\n!!! %s\n\n' "$1" "$2" >&2
  exit "$COULD_NOT_RUN"
}

fingerprint() { find "$@" -type f -exec cksum {} + | sort | cksum; }

# unless_current STAMP FINGERPRINT COMMAND...: runs the command, unless it has succeeded for this fingerprint.
unless_current() {
  local stamp=$1 fingerprint=$2
  shift 2
  [[ -f $stamp && $(<"$stamp") == "$fingerprint" ]] && return
  rm -f "$stamp"
  "$@"
  echo "$fingerprint" >"$stamp"
}
