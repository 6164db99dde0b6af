# shellcheck shell=bash
# Each `need_` function finds a tool, or installs it, or ends the script by saying what to get.
# Sourcing this file puts the installed tools on PATH. Written for bash 3.2, which is what macOS has.

source "$(dirname "${BASH_SOURCE[0]}")/base.sh"

WASM=wasm32-unknown-unknown
# The command-line tool refuses a module that was made with any other version of the crate.
BINDGEN_VERSION=$(sed -n '/^name = "wasm-bindgen"$/{n;s/.*"\(.*\)"/\1/p;}' Cargo.lock)

TOOLS=${XDG_CACHE_HOME:-$HOME/.cache}/resplay
for folder in browsers binaryen "wasm-bindgen-$BINDGEN_VERSION" scripts/environments/*.yml; do
  PATH=$TOOLS/$(basename "$folder" .yml)/bin:$PATH
done

# from_conda NAME: installs scripts/environments/NAME.yml.
from_conda() {
  local conda
  conda=$(command -v micromamba || command -v mamba || command -v conda) || return
  say "Installing $1 from conda-forge"
  rm -rf "${TOOLS:?}/$1"
  "$conda" env create --yes --quiet --prefix "$TOOLS/$1" --file "scripts/environments/$1.yml" >&2 && hash -r
}

# from_apt PACKAGE...: only for root, as in a container.
from_apt() {
  [[ $EUID == 0 ]] && have apt-get || return
  say "Installing $* with apt-get"
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get --quiet=2 --yes -o DPkg::Lock::Timeout=120)
  "${apt[@]}" update
  "${apt[@]}" install --no-install-recommends "$@" >/dev/null
}

# from_browser_makers BROWSER COMMAND: needs no root, but on Linux the browser needs a desktop's libraries.
from_browser_makers() {
  need_npm_packages .
  say "Downloading $1"
  local found
  found=$(npx --no -- browsers install "$1@stable" --path "$TOOLS/browsers" --format '{{path}}') || return
  mkdir -p "$TOOLS/browsers/bin"
  # On macOS, a browser started through a link cannot find its own files.
  printf '#!/usr/bin/env bash\nexec %q "$@"\n' "$found" >"$TOOLS/browsers/bin/$2"
  chmod +x "$TOOLS/browsers/bin/$2" && hash -r && works "$2" --version
}

# The versions are those that Vite runs on.
need_node() {
  local major minor
  IFS=v. read -r _ major minor _ <<<"$(node --version 2>/dev/null)"
  have npm && ((major == 20 && minor >= 19 || major == 22 && minor >= 12 || major > 22)) && return
  give_up 'Node 20.19, or 22.12 or later' 'Get it, with npm, from https://nodejs.org.'
}

# need_npm_packages FOLDER
need_npm_packages() {
  need_node
  unless_current "$1/node_modules/.stamp" "$(fingerprint "$1/package-lock.json")" npm_ci "$1"
}

npm_ci() {
  say "Installing the npm packages of $1/package.json"
  # As `prepare`, this inherits the options of the npm that runs it.
  (cd "$1" && npm ci --include=dev --no-global --no-dry-run --ignore-scripts --no-audit --no-fund --loglevel=error >&2) ||
    give_up 'its npm packages' "Run 'npm ci --ignore-scripts' in $1 once npm can reach its registry."
}

# need_python_packages FOLDER: makes `python3` one that has FOLDER/requirements.txt.
need_python_packages() {
  local venv=$TOOLS/python/$1
  unless_current "$venv/.stamp" "$(fingerprint "$1/requirements.txt") $(python3 --version)" make_venv "$venv" "$1"
  PATH=$venv/bin:$PATH
}

make_venv() {
  say "Installing $2/requirements.txt"
  { python3 -m venv --clear "$1" && "$1/bin/pip" install --quiet --requirement "$2/requirements.txt"; } ||
    give_up 'its Python packages' 'Get Python 3.10 or later, with venv. On Debian: apt-get install python3-venv'
}

# need_go_modules FOLDER
need_go_modules() {
  (cd "$1" && go mod download) || give_up "the Go modules of $1/go.mod" 'Get Go from https://go.dev/dl.'
}

# need_java_packages FOLDER: fetches the jars of FOLDER/pom.xml, and lists them in FOLDER/target/classpath.
need_java_packages() {
  { works javac -version && have mvn; } || from_apt default-jdk-headless maven ||
    give_up 'a JDK, 17 or later, and Maven' "Put 'javac' and 'mvn' on PATH. On Debian: apt-get install default-jdk-headless maven"
  unless_current "$1/target/.stamp" "$(fingerprint "$1/pom.xml")" maven_classpath "$1"
}

maven_classpath() {
  say "Installing the Java packages of $1/pom.xml"
  mvn --batch-mode --quiet --file "$1/pom.xml" dependency:build-classpath >&2 ||
    give_up 'its Java packages' "Run 'mvn dependency:build-classpath' in $1 once Maven can reach its registry."
}

has_rust() {
  [[ $(rustc --version 2>/dev/null | cut -d. -f2) -ge 95 && -d $(rustc --print sysroot)/lib/rustlib/$WASM ]] &&
    works cargo clippy --version && works cargo fmt --version
}

# rustup reads what to install from rust-toolchain.toml.
need_rust() {
  has_rust || { have rustup && rustup toolchain install --no-self-update && has_rust; } || from_conda rust-1.96.0 ||
    give_up "Rust 1.95 or later, with clippy, rustfmt and the target $WASM" 'Get rustup 1.28 or later from https://rustup.rs.'
}

need_wasm_bindgen() {
  [[ $(wasm-bindgen --version 2>/dev/null) == "wasm-bindgen $BINDGEN_VERSION" ]] && return
  say 'Compiling wasm-bindgen-cli, which takes a minute or two'
  # It runs for moments, so optimizing it would cost more time than it saves.
  cargo install --quiet --debug --config profile.dev.debug=false --root "$TOOLS/wasm-bindgen-$BINDGEN_VERSION" \
    wasm-bindgen-cli --version "$BINDGEN_VERSION" --no-default-features ||
    give_up wasm-bindgen "Run: cargo install wasm-bindgen-cli --version $BINDGEN_VERSION"
  hash -r
}

# npm has a slower wasm-opt, which runs wherever Node does.
need_wasm_opt() {
  [[ $(wasm-opt --version 2>/dev/null | cut -d' ' -f3) -ge 121 ]] || from_conda wasm-tools ||
    { npm install --global --no-audit --no-fund --loglevel=error --prefix "$TOOLS/binaryen" binaryen@121.0.0 >&2 && hash -r; } ||
    give_up wasm-opt 'Get Binaryen 121 or later, or build with --quick.'
}

OR_MICROMAMBA='Or install micromamba (on macOS: brew install micromamba), and this script fetches it.'

need_redis() {
  [[ $(redis-server --version 2>/dev/null) == *' v=8.8.'* ]] && have redis-cli && return
  from_conda redis-8.8.0 || give_up 'Redis 8.8' "Put its redis-server and redis-cli on PATH. $OR_MICROMAMBA"
}

need_mdbook() {
  [[ $(mdbook --version 2>/dev/null) == *' v0.5.'* ]] || from_conda mdbook-0.5.2 ||
    give_up 'mdBook 0.5' "Run 'cargo install mdbook --version 0.5.2'. $OR_MICROMAMBA"
}

need_quarto() {
  local scripts=$TOOLS/quarto-1.9.38/etc/conda/activate.d
  [[ -d $scripts ]] || { [[ $(quarto --version 2>/dev/null) == 1.9.* ]] && have pandoc && return; } ||
    from_conda quarto-1.9.38 ||
    give_up 'Quarto 1.9 and Pandoc' "Get them from https://quarto.org and https://pandoc.org. $OR_MICROMAMBA"
  # conda-forge's Quarto finds its parts through the variables that activating its environment would set.
  # shellcheck source=/dev/null
  source "$scripts/quarto.sh"
}

need_wasm_pack() {
  have wasm-pack || from_conda wasm-tools || give_up wasm-pack "Run 'cargo install wasm-pack'. $OR_MICROMAMBA"
}

need_geckodriver() {
  have geckodriver || from_conda wasm-tools || give_up geckodriver "Run 'cargo install geckodriver'. $OR_MICROMAMBA"
}

need_shellcheck() {
  have shellcheck || from_conda shellcheck || give_up ShellCheck "Get it from https://www.shellcheck.net. $OR_MICROMAMBA"
}

need_chromium() {
  works chromium --version && works chromedriver --version && return
  from_apt chromium chromium-driver ||
    { from_browser_makers chrome chromium && from_browser_makers chromedriver chromedriver; } ||
    give_up Chromium "Put 'chromium' and its 'chromedriver' on PATH. On Debian: apt-get install chromium chromium-driver"
}

need_firefox() {
  works firefox-esr --version || works firefox --version || from_apt firefox-esr || from_browser_makers firefox firefox ||
    give_up Firefox "Put 'firefox' or 'firefox-esr' on PATH. On Debian: apt-get install firefox-esr"
}

need_webkit() {
  have WebKitWebDriver && have Xvfb && return
  from_apt webkit2gtk-driver xvfb ||
    give_up WebKit "Put WebKitGTK's 'WebKitWebDriver' and 'Xvfb' on PATH. On Debian: apt-get install webkit2gtk-driver xvfb"
}
