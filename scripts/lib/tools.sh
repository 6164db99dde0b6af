# shellcheck shell=bash
# Each `need_` function finds a tool, or installs it, or ends the script by saying what to get.
# Sourcing this file puts the installed tools on PATH, and moves to the project's root.

source "$(dirname "${BASH_SOURCE[0]}")/base.sh"
source scripts/lib/installers.sh

RUST_VERSION=1.96.0
OLDEST_RUST_MINOR=95
REDIS_VERSION=8.8.0
REDIS_PY_VERSION=8.2.1
MDBOOK_VERSION=0.5.2
MKDOCS_MATERIAL_VERSION=9.8.3
BINARYEN_VERSION=121
WASM=wasm32-unknown-unknown
# The command-line tool refuses a module that was made with any other version of the crate.
BINDGEN_VERSION=$(sed -n '/^name = "wasm-bindgen"$/{n;s/.*"\(.*\)"/\1/p;}' Cargo.lock)

TOOLS=${XDG_CACHE_HOME:-$HOME/.cache}/resplay
for folder in go python shellcheck browsers "redis-$REDIS_VERSION" "wasm-bindgen-$BINDGEN_VERSION" \
  "mdbook-$MDBOOK_VERSION" binaryen cargo-tools wasm-tools "rust-$RUST_VERSION"; do
  PATH=$TOOLS/$folder/bin:$PATH
done

# ensure CHECK WHAT ADVICE INSTALLER...: tries each installer, a line of shell, until the check passes.
ensure() {
  local check=$1 what=$2 advice=$3 installer
  shift 3
  eval "$check" >/dev/null 2>&1 && return
  for installer in "$@"; do
    eval "$installer" || continue
    hash -r
    eval "$check" >/dev/null 2>&1 && return
  done
  give_up "$what" "$advice"
}

# need_npm_packages FOLDER
need_npm_packages() {
  local folder=$1
  ensure 'have npm && node -e "process.exit(+(parseInt(process.versions.node) < 20))"' \
    Node 'Get Node 20 or later, with npm, from https://nodejs.org.'
  unless_current "$folder/node_modules/.stamp" "$(fingerprint "$folder/package-lock.json")" npm_ci "$folder"
}

npm_ci() {
  say "Installing the npm packages of $1/package.json"
  # As `prepare`, this inherits the options of the npm that runs it.
  (cd "$1" && npm ci --include=dev --no-global --no-dry-run --ignore-scripts --no-audit --no-fund --loglevel=error >&2) ||
    give_up 'the npm packages' "Run 'npm ci' in $1 once npm can reach its registry."
}

rust_is_recent() { [[ $(rustc --version | cut -d. -f2) -ge $OLDEST_RUST_MINOR ]]; }
rust_is_ready() { rust_is_recent && [[ -d $(rustc --print sysroot)/lib/rustlib/$WASM ]]; }

add_wasm_target() {
  have rustup && rust_is_recent || return
  say "Adding Rust's wasm target with rustup"
  rustup target add "$WASM"
}

# Leaves the user's default toolchain as it is.
use_our_toolchain() {
  have rustup && ! rust_is_recent || return
  say "Using Rust $RUST_VERSION through rustup, because the default toolchain is too old"
  rustup run "$RUST_VERSION" true 2>/dev/null || rustup toolchain install "$RUST_VERSION" --no-self-update || return
  export RUSTUP_TOOLCHAIN=$RUST_VERSION
  rust_is_ready || add_wasm_target
}

need_rust() {
  ensure rust_is_ready "Rust's wasm target" \
    "Get Rust 1.$OLDEST_RUST_MINOR or later from https://rustup.rs, then run: rustup target add $WASM" \
    add_wasm_target use_our_toolchain \
    "from_conda rust-$RUST_VERSION rust=$RUST_VERSION rust-std-$WASM=$RUST_VERSION"
}

need_rust_linters() {
  need_rust
  ensure 'cargo fmt --version && cargo clippy --version' 'rustfmt and clippy' \
    'Run: rustup component add rustfmt clippy' 'rustup component add rustfmt clippy'
}

need_wasm_bindgen() {
  ensure "wasm-bindgen --version | grep -Fx 'wasm-bindgen $BINDGEN_VERSION'" wasm-bindgen \
    "Run: cargo install wasm-bindgen-cli --version $BINDGEN_VERSION" \
    "from_cargo wasm-bindgen-$BINDGEN_VERSION wasm-bindgen-cli --version $BINDGEN_VERSION --no-default-features"
}

wasm_tools_from_conda() { from_conda wasm-tools "binaryen=$BINARYEN_VERSION" wasm-pack geckodriver; }
wasm_opt_is_recent() { [[ $(wasm-opt --version | cut -d' ' -f3) -ge $BINARYEN_VERSION ]]; }

need_wasm_opt() {
  ensure wasm_opt_is_recent wasm-opt "Get Binaryen $BINARYEN_VERSION or later, or build with --quick." \
    wasm_tools_from_conda "from_npm binaryen binaryen@$BINARYEN_VERSION"
}

need_wasm_pack() {
  ensure 'have wasm-pack' wasm-pack 'Run: cargo install wasm-pack' \
    wasm_tools_from_conda 'from_cargo cargo-tools wasm-pack'
}

need_chromium() {
  ensure 'chromium --version && chromedriver --version' Chromium \
    "Put 'chromium' and its 'chromedriver' on PATH. On Debian: apt-get install chromium chromium-driver" \
    'from_apt chromium chromium-driver' \
    'from_browser_makers chrome chromium && from_browser_makers chromedriver chromedriver'
}

need_firefox() {
  ensure 'firefox-esr --version || firefox --version' Firefox \
    "Put 'firefox' or 'firefox-esr' on PATH. On Debian: apt-get install firefox-esr" \
    'from_apt firefox-esr' 'from_browser_makers firefox firefox'
}

need_geckodriver() {
  ensure 'have geckodriver' geckodriver 'Run: cargo install geckodriver' \
    wasm_tools_from_conda 'from_cargo cargo-tools geckodriver'
}

need_redis() {
  ensure "redis-server --version | grep -F 'v=${REDIS_VERSION%.*}.' && have redis-cli" "Redis $REDIS_VERSION" \
    "Put its redis-server and redis-cli on PATH, or install micromamba and try again." \
    "from_conda redis-$REDIS_VERSION redis-server=$REDIS_VERSION" from_redis_source
}

need_shellcheck() {
  ensure 'have shellcheck' ShellCheck 'Get it from https://www.shellcheck.net.' \
    'from_apt shellcheck' 'from_brew shellcheck' 'from_conda shellcheck shellcheck'
}

# need_python_package FOLDER PACKAGE VERSION
need_python_package() {
  local pip="from_pip $1-$3 $2==$3"
  export PYTHONPATH=$TOOLS/$1-$3
  ensure "python3 -c 'from importlib.metadata import version; assert version(\"$2\") == \"$3\"'" "$1" \
    'Get Python 3.10 or later, with pip.' \
    "$pip" "from_apt python3-pip && $pip" "from_conda python python pip && hash -r && $pip"
}

need_redis_py() { need_python_package redis-py redis "$REDIS_PY_VERSION"; }
need_mkdocs_material() { need_python_package mkdocs-material mkdocs-material "$MKDOCS_MATERIAL_VERSION"; }

need_mdbook() {
  ensure "mdbook --version | grep -F 'v${MDBOOK_VERSION%.*}.'" mdBook \
    "Run: cargo install mdbook --version $MDBOOK_VERSION" \
    "from_conda mdbook-$MDBOOK_VERSION mdbook=$MDBOOK_VERSION" \
    "from_cargo mdbook-$MDBOOK_VERSION mdbook --version $MDBOOK_VERSION"
}

need_redigo() {
  local module=github.com/gomodule/redigo
  export GOPATH=$TOOLS/go-path:/usr/share/gocode
  ensure 'go version' Go 'Get it from https://go.dev/dl.' \
    'from_apt golang-go' 'from_brew go' 'from_conda go go-nocgo'
  ensure "GO111MODULE=off go list $module/redis" redigo \
    'On Debian: apt-get install golang-github-gomodule-redigo-dev' \
    'from_apt golang-github-gomodule-redigo-dev' "from_go_modules $module v1.8.3"
}
