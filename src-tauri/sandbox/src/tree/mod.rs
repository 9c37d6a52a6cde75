//! A child with all its descendants, which end together.

#[cfg(unix)]
pub(crate) mod family;
#[cfg(unix)]
mod lifeline;
#[cfg(unix)]
mod supervisor;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::ffi::OsString;
#[cfg(unix)]
pub(crate) use std::os::fd::OwnedFd as Stream;
#[cfg(windows)]
pub(crate) use std::os::windows::io::OwnedHandle as Stream;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
#[cfg(unix)]
pub use unix::Tree;
#[cfg(windows)]
pub use windows::Tree;

use crate::confine::Jail;
use crate::environment::Variables;

/// Everything about a child but its standard streams. It holds secrets, so it is not `Debug`.
#[derive(Serialize, Deserialize)]
pub(crate) struct Plan {
    pub program: PathBuf,
    pub arguments: Vec<OsString>,
    pub variables: Variables,
    pub directory: PathBuf,
    pub jail: Option<Jail>,
}

impl Plan {
    fn command(&self) -> Result<std::process::Command, String> {
        let mut command = match &self.jail {
            Some(jail) => jail.wrap(&self.program, &self.directory).map_err(|error| self.failure(error))?,
            None => std::process::Command::new(&self.program),
        };
        command.args(&self.arguments).env_clear().envs(&self.variables).current_dir(&self.directory);
        Ok(command)
    }

    fn failure(&self, error: std::io::Error) -> String {
        let advice = match error.kind() {
            std::io::ErrorKind::ArgumentListTooLong => "Put the long text in a file.",
            std::io::ErrorKind::InvalidInput => "Remove NUL characters from its arguments and variables.",
            _ => "Check that it runs in a terminal.",
        };
        format!("{} could not be started: {error}. {advice}", self.program.display())
    }
}

/// Call this first in `main`. In a process that was started as a supervisor, it never returns.
pub fn supervise_if_asked() {
    #[cfg(unix)]
    if std::env::args_os().nth(1).is_some_and(|argument| argument == lifeline::FLAG) {
        std::process::exit(supervisor::supervise().is_err().into());
    }
}

pub(crate) fn no_pipe(error: std::io::Error) -> String {
    format!("A pipe could not be opened: {error}. Close some programs and try again.")
}
