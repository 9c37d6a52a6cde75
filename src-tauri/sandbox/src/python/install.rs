//! Installing packages without trusting them.
//!
//! An installed package can run code whenever the environment's Python starts. So the user's own Python downloads
//! wheels, with the network and the index's credentials, and the environment's Python unpacks them, with neither.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{check_package, index, programs};
use crate::confine::{Access, Confinement, Jail, View, confinement};
use crate::environment::{self, Variables};
use crate::output::{self, Ended};
use crate::tree::Plan;
use crate::{Program, path, toolchains};

/// For each step.
const TIME_LIMIT: Duration = Duration::from_secs(15 * 60);

/// Installs into the environment `python`, which is created if need be. Callers take turns, also across processes.
pub async fn install_packages(
    python: &Path,
    packages: &[String],
    mut output: impl FnMut(&str) + Send,
) -> Result<Ended, String> {
    if packages.is_empty() {
        return Err("No package was named. Name at least one.".into());
    }
    packages.iter().try_for_each(|package| check_package(package))?;
    let advice = |error| format!("{} could not be prepared: {error}. Check the disk's free space.", python.display());
    let installation = Installation::begin(python).await.map_err(advice)?;

    let index = index::variables(&installation.prepare(&["pip", "config", "list"]).await?);
    if !installation.interpreter().exists() {
        // The packages that the user has, pip among them, do not vanish when the first is added here.
        let place = installation.environment.to_string_lossy();
        installation.prepare(&["venv", "--clear", "--without-pip", "--system-site-packages", &place]).await?;
    }
    let ended = output::stream(installation.download(packages, index).await?, TIME_LIMIT, &mut output).await?;
    if !ended.succeeded() {
        return Ok(ended);
    }
    output::stream(installation.unpack(packages).await?, TIME_LIMIT, output).await
}

struct Installation {
    environment: PathBuf,
    /// Emptied for each installation, so that nothing a package leaves is there for the next download.
    workspace: PathBuf,
    _turn: File,
}

impl Installation {
    async fn begin(python: &Path) -> io::Result<Self> {
        let environment = std::path::absolute(python)?.components().collect::<PathBuf>();
        fs::create_dir_all(environment.parent().unwrap_or(&environment))?;
        let turn = File::create(environment.with_added_extension("lock"))?;
        // Polled, so that a caller who is cancelled leaves no thread waiting.
        while let Err(error) = turn.try_lock() {
            match error {
                TryLockError::WouldBlock => tokio::time::sleep(Duration::from_millis(100)).await,
                TryLockError::Error(error) => return Err(error),
            }
        }
        let workspace = environment.with_added_extension("downloads");
        let _ = fs::remove_dir_all(&workspace);
        fs::create_dir(&workspace)?;
        Ok(Self { environment, workspace, _turn: turn })
    }

    fn interpreter(&self) -> PathBuf {
        programs(&self.environment).join("python").with_extension(std::env::consts::EXE_EXTENSION)
    }

    /// The user's own Python, unconfined, running a module.
    async fn module(&self, words: &[&str]) -> Result<Plan, String> {
        let command = if cfg!(windows) { "python" } else { "python3" }.into();
        let arguments = ["-I", "-u", "-m"].iter().chain(words).map(|word| word.to_string()).collect();
        Program { command, arguments, variables: Vec::new(), directory: self.workspace.clone() }.plan().await
    }

    async fn prepare(&self, words: &[&str]) -> Result<String, String> {
        match output::collect(self.module(words).await?, TIME_LIMIT).await? {
            (Ended::Exited(0), printed) => Ok(printed),
            (_, printed) => Err(format!(
                "Python's {} failed. Install Python 3 with pip (on Debian and Ubuntu, python3-pip). It said: {}",
                words[0],
                printed.trim()
            )),
        }
    }

    async fn download(&self, packages: &[String], mut index: Variables) -> Result<Plan, String> {
        let mut view = self.view().await;
        if let Some(logins) = std::env::home_dir().map(|home| home.join(".netrc")) {
            index.insert("NETRC".into(), logins.into());
        }
        index::files(&index).into_iter().for_each(|file| view.lend(file));
        // To build a package from source is to run its code.
        let mut plan = self.pip(&["download", "--only-binary=:all:", "--dest=."], packages, view, true).await?;
        plan.variables.extend(index);
        Ok(plan)
    }

    async fn unpack(&self, packages: &[String]) -> Result<Plan, String> {
        let mut view = self.view().await;
        view.add(&self.environment, Access::Write);
        let words = ["install", "--only-binary=:all:", "--no-index", "--find-links=.", "--no-warn-script-location"];
        Ok(Plan { program: self.interpreter(), ..self.pip(&words, packages, view, false).await? })
    }

    async fn view(&self) -> View {
        let mut view = View::of_the_system(self.environment.parent().unwrap_or(&self.environment));
        toolchains::show(&mut view, &path::folders().await);
        view.add(&self.workspace, Access::Write);
        view
    }

    async fn pip(&self, words: &[&str], packages: &[String], view: View, network: bool) -> Result<Plan, String> {
        let quietly = ["--disable-pip-version-check", "--no-cache-dir", "--no-input", "--progress-bar=off", "--"];
        let mut plan = self.module(&[&["pip"], words, &quietly].concat()).await?;
        plan.arguments.extend(packages.iter().map(Into::into));
        let confinement = confinement().await;
        if confinement != Confinement::None {
            plan.variables.retain(|name, _| name == "PATH");
            plan.variables.extend(environment::confined(network));
            plan.variables.extend(["HOME", "TMPDIR"].map(|name| (name.into(), plan.directory.clone().into())));
            plan.jail = Some(Jail::new(confinement, view, network));
        }
        Ok(plan)
    }
}

impl Drop for Installation {
    fn drop(&mut self) {
        // If this fails, the next installation tries again.
        let _ = fs::remove_dir_all(&self.workspace);
    }
}
