# shellcheck shell=bash
# What every script that builds Bobbin starts with. Source it from the repository's root.

source scripts/lib/system.sh

# shellcheck disable=SC2034 # For the scripts that source this.
CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/bobbin

# Takes the name to show, the program, the oldest version that will do, and where to get it.
require_version() {
  local found
  found=$("$2" --version 2>/dev/null | grep -oE '[0-9]+(\.[0-9]+)+' | head -n 1) || true
  if [[ -z $found ]] || ! printf '%s\n' "$3" "$found" | sort -CV; then
    fail "Bobbin needs $1 $3 or later, and this computer has ${found:-none}. $4"
  fi
}

# Makes sure that `cargo build` can succeed, and installs these groups of system packages too.
prepare_build() {
  require_version Rust cargo "$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)" \
    "Install it from https://rustup.rs, or run: rustup update"
  require_version Node.js node "$(sed -n 's/.*"node": ">=\(.*\)".*/\1/p' package.json)" \
    "Install it from https://nodejs.org."
  has npm || fail "Bobbin needs npm, which comes with Node.js from https://nodejs.org."
  if [[ $(uname) == Darwin ]] && ! xcode-select --print-path &>/dev/null; then
    fail "Bobbin needs Apple's command line tools. Install them with: xcode-select --install"
  fi
  install_packages build "$@" || exit 1

  # build.rs installs the npm packages and writes dist/, but cargo runs it only after a source has changed.
  [[ -d node_modules && -d dist ]] || touch vite.config.ts

  # Cargo's own configuration can move the folder, and the tests find the programs through this variable.
  CARGO_TARGET_DIR=$(cargo metadata --no-deps --format-version 1 |
    node -p 'JSON.parse(fs.readFileSync(0)).target_directory')
  export CARGO_TARGET_DIR
}
