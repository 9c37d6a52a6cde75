//! Where programs are looked for.

use std::env;
use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tokio::sync::OnceCell;

use crate::tree::Plan;
use crate::{environment, output};

const LOGIN_LIMIT: Duration = Duration::from_secs(5);

/// The folders of a child's PATH.
pub async fn folders() -> Vec<PathBuf> {
    // A terminal's shell has read the user's profile for us. A launcher has not.
    let from_a_terminal = io::stdin().is_terminal() || io::stderr().is_terminal();
    if from_a_terminal { ours() } else { with_login().await }
}

/// The program that `command` names, and the PATH to run it with: `npx` has to find `node` in its turn.
pub async fn find(command: &str, given: Option<OsString>, directory: &Path) -> Result<(PathBuf, OsString), String> {
    let look = |search: OsString| which::which_in(command, Some(&search), directory).ok().map(|it| (it, search));
    let found = match given {
        Some(search) => look(search),
        None => match look(join(folders().await)) {
            None => look(join(with_login().await)),
            found => found,
        },
    };
    found.ok_or_else(|| missing(command))
}

/// Relative folders are left out, so that a file in the thread's folder cannot pose as a program.
pub fn join(folders: Vec<PathBuf>) -> OsString {
    let usable = folders.into_iter().filter(|folder| folder.is_absolute() && env::join_paths([folder]).is_ok());
    env::join_paths(usable).unwrap_or_default()
}

/// A working directory, without symbolic links where a sandbox may have to name it.
pub fn folder(path: &Path) -> Result<PathBuf, String> {
    // Many Windows programs refuse the `\\?\` form of a canonical path.
    let resolved = if cfg!(windows) { std::path::absolute(path) } else { path.canonicalize() };
    let advice = || format!("The folder {} is not there. Create it, or choose another.", path.display());
    resolved.ok().filter(|folder| folder.is_dir()).ok_or_else(advice)
}

fn missing(command: &str) -> String {
    let advice = match command {
        "node" | "npm" | "npx" => "Install Node.js, or give the program's full path.",
        "uv" | "uvx" => "Install uv, or give the program's full path.",
        "python" | "python3" => "Install Python 3, and put it on the PATH.",
        _ if command.contains(['/', '\\']) => "Check the path, and that the file may be executed.",
        _ if command.contains(' ') => "Give the program alone, and its arguments separately.",
        _ => "Install it, or give its full path.",
    };
    format!("The program \"{command}\" was not found. {advice}")
}

fn ours() -> Vec<PathBuf> {
    env::split_paths(&env::var_os("PATH").unwrap_or_else(|| "/usr/bin:/bin".into())).collect()
}

async fn with_login() -> Vec<PathBuf> {
    static LOGIN: OnceCell<Option<String>> = OnceCell::const_new();
    let mut folders = ours();
    for folder in LOGIN.get_or_init(ask_login_shell).await.iter().flat_map(env::split_paths) {
        if !folders.contains(&folder) {
            folders.push(folder);
        }
    }
    folders
}

async fn ask_login_shell() -> Option<String> {
    let shell = env::var_os("SHELL").filter(|_| cfg!(unix))?;
    let mut variables = environment::unconfined();
    variables.insert("PATH".into(), join(ours()));
    // Interactive, because nvm sets itself up in .bashrc. `env` prints the same under every shell, even fish.
    let arguments = ["-i", "-l", "-c", "echo; /usr/bin/env"].map(Into::into).into();
    let plan = Plan { program: shell.into(), arguments, variables, directory: env::home_dir()?, jail: None };
    let (_, printed) = output::collect(plan, LOGIN_LIMIT).await.ok()?;
    printed.lines().rev().find_map(|line| line.strip_prefix("PATH=")).map(str::to_owned)
}
