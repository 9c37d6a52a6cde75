//! The parts of the user's home that hold compilers and interpreters, and no credentials.

use std::path::PathBuf;
use std::sync::LazyLock;
use std::{env, fs};

use regex_lite::Regex;

use crate::confine::{Access, View};
use crate::environment::Variables;

struct Toolchain {
    /// What moves it. A command has another home, so it is always told where the toolchain is.
    variable: &'static str,
    usual_place: &'static str,
    /// `.` is the whole.
    readable: &'static [&'static str],
}

const CARGO: Toolchain = Toolchain { variable: "CARGO_HOME", usual_place: ".cargo", readable: &["bin", "registry"] };

const TOOLCHAINS: [Toolchain; 10] = [
    CARGO,
    Toolchain { variable: "RUSTUP_HOME", usual_place: ".rustup", readable: &["."] },
    Toolchain { variable: "NVM_DIR", usual_place: ".nvm", readable: &["versions", "alias", "nvm.sh", "nvm-exec"] },
    Toolchain { variable: "FNM_DIR", usual_place: ".local/share/fnm", readable: &["node-versions", "aliases"] },
    Toolchain { variable: "VOLTA_HOME", usual_place: ".volta", readable: &["."] },
    Toolchain { variable: "PYENV_ROOT", usual_place: ".pyenv", readable: &["."] },
    Toolchain { variable: "UV_PYTHON_INSTALL_DIR", usual_place: ".local/share/uv/python", readable: &["."] },
    Toolchain { variable: "RBENV_ROOT", usual_place: ".rbenv", readable: &["."] },
    Toolchain { variable: "ASDF_DATA_DIR", usual_place: ".asdf", readable: &["."] },
    Toolchain { variable: "MISE_DATA_DIR", usual_place: ".local/share/mise", readable: &["installs", "shims"] },
];

/// Programs that run without being told where they are.
const PROGRAMS: &str = ".bun/bin .deno/bin .ghcup .juliaup .local/bin .local/pipx/venvs .local/share/pipx/venvs \
    .local/share/uv/tools .nix-profile .npm-global .sdkman/candidates anaconda3 go/bin miniconda3 miniforge3 sdk";

/// Settings that Node, Python and conda keep inside an installation, beside its `bin`.
const CREDENTIALS: [&str; 3] = ["etc/npmrc", "pip.conf", ".condarc"];

impl Toolchain {
    fn place(&self) -> Option<PathBuf> {
        let moved = env::var_os(self.variable).map(PathBuf::from).filter(|place| place.is_absolute());
        moved.or_else(|| Some(env::home_dir()?.join(self.usual_place))).filter(|place| place.is_dir())
    }
}

pub fn cargo_home() -> Option<PathBuf> {
    CARGO.place()
}

pub fn variables() -> Variables {
    TOOLCHAINS.iter().filter_map(|toolchain| Some((toolchain.variable.into(), toolchain.place()?.into()))).collect()
}

/// `search` is the command's PATH.
pub fn show(view: &mut View, search: &[PathBuf]) {
    let Some(home) = env::home_dir() else { return };
    for toolchain in &TOOLCHAINS {
        let Some(place) = toolchain.place() else { continue };
        toolchain.readable.iter().for_each(|part| view.lend(place.join(part)));
    }
    PROGRAMS.split_whitespace().for_each(|place| view.lend(home.join(place)));
    ["GOROOT", "JAVA_HOME"].into_iter().filter_map(env::var_os).for_each(|place| view.lend(place));
    // Cargo also looks for its settings above the project, and gives up if it sees them and cannot read them.
    harmless_settings().for_each(|(_, original)| view.lend(original));

    let versions = [home.join(".nvm/versions/node"), home.join(".pyenv/versions")];
    let installed = versions.iter().flat_map(fs::read_dir).flatten().flatten().map(|entry| entry.path());
    let in_use = search.iter().filter_map(|bin| bin.parent()).filter(|it| it.starts_with(&home)).map(PathBuf::from);
    for installation in installed.chain(in_use) {
        CREDENTIALS.iter().for_each(|name| view.add(installation.join(name), Access::Hidden));
    }
}

/// Files that choose versions and mirrors, each with its usual name in a home. One that may hold a secret is left out.
pub fn harmless_settings() -> impl Iterator<Item = (&'static str, PathBuf)> {
    let in_cargo = ["config.toml", "config"].map(|name| cargo_home().map(|cargo| cargo.join(name)));
    let in_cargo = [".cargo/config.toml", ".cargo/config"].into_iter().zip(in_cargo);
    let in_home = [".tool-versions", ".config/mise/config.toml"].map(|it| (it, env::home_dir().map(|at| at.join(it))));
    let found = in_cargo.chain(in_home).filter_map(|(name, original)| Some((name, original?)));
    found.filter(|(_, original)| fs::read_to_string(original).is_ok_and(|text| !may_hold_a_secret(&text)))
}

fn may_hold_a_secret(settings: &str) -> bool {
    static SIGNS: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?i)token|secret|passw|credential|auth|key|\benv\b|:\S*@").expect("it is valid"));
    SIGNS.is_match(settings)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn settings_are_harmless_until_they_could_hold_a_secret() {
        assert!(!may_hold_a_secret("[source.mirror]\nregistry = 'sparse+https://mirror.test/'\n[build]\njobs = 2"));
        for settings in ["[registry]\ntoken = 'a'", "[env]\nA = 'b'", "[http]\nproxy = 'me:word@proxy.test'"] {
            assert!(may_hold_a_secret(settings), "{settings}");
        }
    }
}
