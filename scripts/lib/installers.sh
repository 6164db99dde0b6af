# shellcheck shell=bash
# The ways to get a tool. Each one fails at once where its package manager is missing, and never asks anything.

# from_conda FOLDER PACKAGE...
from_conda() {
  local prefix=$TOOLS/$1 conda
  shift
  conda=$(command -v micromamba || command -v mamba || command -v conda) || return
  say "Installing $* from conda-forge"
  rm -rf "$prefix"
  "$conda" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@" >&2 && return
  rm -rf "$prefix"
  return 1
}

# from_cargo FOLDER CRATE OPTION...
from_cargo() {
  local prefix=$TOOLS/$1
  shift
  say "Compiling $1, which takes a minute or two"
  # These tools run for moments, so optimizing them would cost more time than it saves.
  cargo install --quiet --debug --config profile.dev.debug=false --root "$prefix" "$@"
}

# from_npm FOLDER PACKAGE
from_npm() {
  say "Installing $2 from npm"
  npm install --global --no-audit --no-fund --loglevel=error --prefix "$TOOLS/$1" "$2" >&2
}

from_apt() {
  have apt-get || return
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get --quiet=2 --yes -o DPkg::Lock::Timeout=120)
  if [[ $EUID != 0 ]]; then
    sudo -n true 2>/dev/null || return
    apt=(sudo -n "${apt[@]}")
  fi
  say "Installing $* with apt-get"
  "${apt[@]}" update
  "${apt[@]}" install --no-install-recommends "$@" >/dev/null
}

from_brew() {
  have brew || return
  say "Installing $* with Homebrew"
  brew install "$@" >&2
}

# from_browser_makers BROWSER COMMAND: needs no root, but on Linux the browser needs a desktop's libraries.
from_browser_makers() {
  need_npm_packages .
  say "Downloading $1"
  local found
  found=$(npx --no -- browsers install "$1@stable" --path "$TOOLS/browsers" | tail -n 1) || return
  mkdir -p "$TOOLS/browsers/bin"
  # The line is "name@version path". On macOS, a browser started through a link cannot find its own files.
  printf '#!/usr/bin/env bash\nexec %q "$@"\n' "${found#* }" >"$TOOLS/browsers/bin/$2"
  chmod +x "$TOOLS/browsers/bin/$2"
}

from_redis_source() (
  have curl && have make || return
  say "Compiling Redis $REDIS_VERSION, which takes a few minutes"
  folder=$(mktemp -d)
  trap 'rm -rf "$folder"' EXIT
  curl -fsSL "https://download.redis.io/releases/redis-$REDIS_VERSION.tar.gz" | tar -xz -C "$folder" &&
    make -s -j4 -C "$folder/redis-$REDIS_VERSION/src" PREFIX="$TOOLS/redis-$REDIS_VERSION" install >&2
)

# GOPATH is where Debian puts Go libraries, so one that is fetched by hand goes into the same layout.
from_go_modules() {
  say "Downloading $1"
  GOMODCACHE=$TOOLS/go-modules GOFLAGS=-modcacherw go mod download "$1@$2" || return
  mkdir -p "$(dirname "$TOOLS/go-path/src/$1")"
  cp -R "$TOOLS/go-modules/$1@$2" "$TOOLS/go-path/src/$1"
}

from_pip() {
  python3 -m pip --version >/dev/null 2>&1 || return
  say "Installing $2 with pip"
  python3 -m pip install --quiet --disable-pip-version-check --target "$TOOLS/$1" "$2"
}
