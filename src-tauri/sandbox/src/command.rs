//! A shell command that a model wrote.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::confine::{Access, Confinement, Jail, View, confinement};
use crate::output::{self, Ended};
use crate::scratch::Scratch;
use crate::tree::Plan;
use crate::{environment, path, python, toolchains};

/// Nobody is at a terminal or a screen, and output is read as it comes.
const UNATTENDED: [(&str, &str); 7] = [
    ("GIT_TERMINAL_PROMPT", "0"),
    ("MPLBACKEND", "Agg"),
    ("NO_COLOR", "1"),
    ("PAGER", "cat"),
    ("PYTHONUNBUFFERED", "1"),
    ("PYTHONUTF8", "1"),
    ("TERM", "dumb"),
];

#[derive(Clone, Debug)]
pub struct Command {
    pub line: String,
    /// The working directory, and the only place of the user's that can be written.
    pub folder: PathBuf,
    /// The thread's private directory for a home, temporary files and caches. It is created here.
    pub scratch: PathBuf,
    /// Bobbin's home. It is unreadable, but for the other paths, which may lie inside it.
    pub data: PathBuf,
    /// The reusable Python environment, which may not exist: read-only, and first on the PATH.
    pub python: PathBuf,
    /// A read-only folder that `$ATTACHMENTS` names.
    pub attachments: Option<PathBuf>,
    pub network: bool,
    /// False when the user has agreed to run it outside. Where there is no sandbox, true is an error.
    pub confined: bool,
    pub time_limit: Duration,
}

impl Command {
    /// Streams both outputs, in order. Dropping the future ends the command and all that it started.
    pub async fn run(self, output: impl FnMut(&str) + Send) -> Result<Ended, String> {
        let python = std::path::absolute(&self.python).unwrap_or_default();
        let search = [vec![python::programs(&python)], path::folders().await].concat();
        let (program, arguments) = shell(&self.line);
        let directory = path::folder(&self.folder)?;
        let mut plan = Plan { program, arguments, variables: environment::unconfined(), directory, jail: None };
        if self.confined {
            self.confine(&mut plan, &search).await?;
        }
        plan.variables.extend(UNATTENDED.map(|(name, value)| (name.into(), value.into())));
        plan.variables.insert("PATH".into(), path::join(search));
        plan.variables.extend(self.attachments.map(|folder| ("ATTACHMENTS".into(), folder.into())));
        if python.is_dir() {
            plan.variables.insert("VIRTUAL_ENV".into(), python.into());
        }
        output::stream(plan, self.time_limit, output).await
    }

    async fn confine(&self, plan: &mut Plan, search: &[PathBuf]) -> Result<(), String> {
        let confinement = confinement().await;
        if confinement == Confinement::None {
            return Err("This computer has no sandbox. Ask to run the command outside one.".into());
        }
        let scratch = Scratch::open(&self.scratch).await?;
        self.check_folder(&plan.directory)?;

        let mut view = View::of_the_system(&self.data);
        toolchains::show(&mut view, search);
        view.add(&self.python, Access::Read);
        self.attachments.iter().for_each(|folder| view.add(folder, Access::Read));
        view.add(&self.folder, Access::Write);
        view.guard_repository(&plan.directory);
        scratch.show(&mut view);

        plan.variables = environment::confined(self.network);
        plan.variables.extend(scratch.variables(self.network));
        plan.jail = Some(Jail::new(confinement, view, self.network));
        Ok(())
    }

    fn check_folder(&self, folder: &Path) -> Result<(), String> {
        let holds = |place: &Path| place.canonicalize().is_ok_and(|place| place.starts_with(folder));
        if holds(&self.data) || std::env::home_dir().is_some_and(|home| holds(&home)) {
            return Err(format!("{} holds your home folder or Bobbin's data. Choose a smaller one.", folder.display()));
        }
        Ok(())
    }
}

/// Not the user's own shell: models write for bash.
pub(crate) fn shell(line: &str) -> (PathBuf, Vec<OsString>) {
    if cfg!(windows) {
        let program = which::which("powershell").unwrap_or_else(|_| "powershell.exe".into());
        return (program, ["-NoProfile", "-NonInteractive", "-Command", line].map(Into::into).into());
    }
    let program = if Path::new("/bin/bash").exists() { "/bin/bash" } else { "/bin/sh" };
    (program.into(), ["-c", "--", line].map(Into::into).into())
}
