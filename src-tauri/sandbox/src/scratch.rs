//! The home folder that a thread's commands have in place of the user's.
//!
//! Commands can write in its three parts but not beside them, so they cannot swap a part for a link. And Bobbin
//! writes in a part only before any command has seen it, so it follows no link that one left.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use crate::confine::{Access, View};
use crate::environment::Variables;
use crate::{Program, output, toolchains};

const HOME: &str = "home";
const TEMPORARY: &str = "tmp";
/// A Cargo home that reads the crates which the user has downloaded, and so can download none itself.
const BORROWED_CARGO: &str = "cargo";
/// In the home.
const PYTHON_START_UP: &str = ".python-start-up";

pub struct Scratch(PathBuf);

impl Scratch {
    pub async fn open(path: &Path) -> Result<Self, String> {
        let advice = |error| format!("{} could not be prepared: {error}. Check the disk's free space.", path.display());
        let scratch = Self(fs::create_dir_all(path).and_then(|()| path.canonicalize()).map_err(advice)?);
        if !scratch.0.join(HOME).exists() {
            scratch.furnish(&git_identity(&scratch.0).await).map_err(advice)?;
        }
        Ok(scratch)
    }

    pub fn show(&self, view: &mut View) {
        for part in [HOME, TEMPORARY, BORROWED_CARGO] {
            view.add(self.0.join(part), Access::Write);
        }
    }

    pub fn variables(&self, network: bool) -> Variables {
        let own_cargo = self.0.join(HOME).join(".cargo");
        // Once a command has downloaded the project's crates, they are the ones that the next needs.
        let cargo =
            if network || own_cargo.join("registry").exists() { own_cargo } else { self.0.join(BORROWED_CARGO) };
        Variables::from([
            ("HOME".into(), self.0.join(HOME).into()),
            ("TMPDIR".into(), self.0.join(TEMPORARY).into()),
            ("PYTHONPATH".into(), self.0.join(HOME).join(PYTHON_START_UP).into()),
            ("CARGO_HOME".into(), cargo.into()),
            ("CARGO_NET_OFFLINE".into(), (!network).to_string().into()),
        ])
    }

    fn furnish(&self, git_identity: &str) -> io::Result<()> {
        let draft = tempfile::tempdir_in(&self.0)?;
        let [home, temporary, cargo] = [HOME, TEMPORARY, BORROWED_CARGO].map(|part| draft.path().join(part));
        for folder in [&home.join(PYTHON_START_UP), &temporary, &cargo.join("registry")] {
            fs::create_dir_all(folder)?;
        }
        fs::write(home.join(".gitconfig"), git_identity)?;
        fs::write(home.join(PYTHON_START_UP).join("sitecustomize.py"), include_str!("python/sitecustomize.py"))?;
        for (name, original) in toolchains::harmless_settings() {
            let copy = home.join(name);
            fs::create_dir_all(copy.parent().unwrap_or(&home))?;
            fs::copy(&original, copy)?;
            if let Some(name) = name.strip_prefix(".cargo/") {
                fs::copy(&original, cargo.join(name))?;
            }
        }
        #[cfg(unix)]
        for part in ["registry/index", "registry/cache"] {
            if let Some(original) = toolchains::cargo_home().and_then(|it| it.join(part).canonicalize().ok()) {
                std::os::unix::fs::symlink(original, cargo.join(part))?;
            }
        }
        // The home goes last, as the sign that all is there. A command that started with us may have been first.
        [TEMPORARY, BORROWED_CARGO, HOME].into_iter().try_for_each(|part| {
            let place = self.0.join(part);
            let publish = || if place.exists() { Ok(()) } else { fs::rename(draft.path().join(part), &place) };
            publish().or_else(|error| if place.exists() { Ok(()) } else { Err(error) })
        })
    }
}

/// The user's name and address as Git settings, so that commits work. The rest of their settings may hold tokens.
async fn git_identity(directory: &Path) -> String {
    let printed = async {
        // On a Mac without Git, merely running `git` opens an installer.
        let home = std::env::home_dir()?;
        [".gitconfig", ".config/git/config"].into_iter().find(|name| home.join(name).exists())?;
        let arguments = ["config", "--global", "--includes", "--get-regexp", r"^user\.(name|email)$"];
        let arguments = arguments.map(Into::into).into();
        let git = Program { command: "git".into(), arguments, variables: Vec::new(), directory: directory.into() };
        Some(output::collect(git.plan().await.ok()?, Duration::from_secs(5)).await.ok()?.1)
    };
    let printed = printed.await.unwrap_or_default();
    let settings = printed.lines().filter_map(|line| line.strip_prefix("user.")?.split_once(' '));
    let quoted = |value: &str| value.replace('\\', r"\\").replace('"', r#"\""#);
    settings.map(|(key, value)| format!("[user]\n\t{key} = \"{}\"\n", quoted(value))).collect()
}
