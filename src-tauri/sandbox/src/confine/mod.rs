//! The sandbox: which mechanism this computer has, and how a child is put in it.

#[cfg(target_os = "linux")]
mod bubblewrap;
#[cfg(target_os = "linux")]
mod landlock;
mod seatbelt;
#[cfg(target_os = "linux")]
mod signals;
#[cfg(target_os = "linux")]
mod syscalls;
mod view;

use std::io;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tokio::sync::OnceCell;
pub(crate) use view::{Access, View};

use crate::tree::Plan;
use crate::{command, environment, output};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Confinement {
    Bubblewrap,
    Landlock,
    Seatbelt,
    None,
}

/// The best mechanism in which a command really ran, or the one that `BOBBIN_SANDBOX` names if it works.
pub async fn confinement() -> Confinement {
    static FOUND: OnceCell<Confinement> = OnceCell::const_new();
    let probe = || async {
        for candidate in candidates(std::env::var("BOBBIN_SANDBOX").ok().as_deref()) {
            if works(*candidate).await {
                return *candidate;
            }
        }
        Confinement::None
    };
    *FOUND.get_or_init(probe).await
}

fn candidates(forced: Option<&str>) -> &'static [Confinement] {
    match (std::env::consts::OS, forced) {
        (_, Some("none")) => &[],
        ("linux", Some("bubblewrap")) => &[Confinement::Bubblewrap],
        ("linux", Some("landlock")) => &[Confinement::Landlock],
        ("linux", _) => &[Confinement::Bubblewrap, Confinement::Landlock],
        ("macos", _) => &[Confinement::Seatbelt],
        _ => &[],
    }
}

/// Being installed says little: Ubuntu 24.04 has `bwrap`, and denies it user namespaces.
async fn works(confinement: Confinement) -> bool {
    let (program, arguments) = command::shell("exit 0");
    let jail = Some(Jail::new(confinement, View::of_the_system(Path::new("")), false));
    let plan = Plan { program, arguments, variables: environment::confined(false), directory: "/".into(), jail };
    output::collect(plan, Duration::from_secs(10)).await.is_ok_and(|(ended, _)| ended.succeeded())
}

/// What a confined child may reach, and the mechanism that holds it to that.
#[derive(Serialize, Deserialize)]
pub(crate) struct Jail {
    confinement: Confinement,
    view: View,
    network: bool,
}

impl Jail {
    pub fn new(confinement: Confinement, mut view: View, network: bool) -> Self {
        if network {
            environment::authorities().for_each(|certificates| view.lend(certificates));
        }
        Self { confinement, view, network }
    }

    /// Whether the child is a process that only watches the real one, as `bwrap` does.
    pub fn has_monitor(&self) -> bool {
        self.confinement == Confinement::Bubblewrap
    }

    /// The command that runs `program`, still without its arguments. It has to be started by [`Self::spawn`].
    pub fn wrap(&self, program: &Path, directory: &Path) -> io::Result<Command> {
        match self.confinement {
            #[cfg(target_os = "linux")]
            Confinement::Bubblewrap => bubblewrap::wrap(self, program, directory),
            #[cfg(target_os = "linux")]
            Confinement::Landlock => Ok(Command::new(program)),
            Confinement::Seatbelt => Ok(seatbelt::wrap(self, program)),
            _ => Err(io::Error::other(format!("there is no sandbox to put around {}", directory.display()))),
        }
    }

    #[cfg(unix)]
    pub fn spawn(&self, mut command: Command) -> io::Result<std::process::Child> {
        match self.confinement {
            #[cfg(target_os = "linux")]
            Confinement::Landlock => landlock::spawn(self, command),
            _ => command.spawn(),
        }
    }
}

/// Opens a path of a view. A link on the way is an error: a running command has put it there since the view was made.
#[cfg(target_os = "linux")]
fn pin(path: &Path) -> io::Result<std::os::fd::OwnedFd> {
    use rustix::fs::{CWD, Mode, OFlags, ResolveFlags, openat2};
    Ok(openat2(CWD, path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty(), ResolveFlags::NO_SYMLINKS)?)
}
