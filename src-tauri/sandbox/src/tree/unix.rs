//! Bobbin's side of a supervised child.

use std::io;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{ExitStatus, Stdio};

use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::net::UnixStream;

use super::lifeline::{self, Report};
use super::{Plan, Stream};

/// A child and its descendants. They all end when the child exits, when this is dropped, or when Bobbin dies.
#[derive(Debug)]
pub struct Tree {
    lifeline: Lines<BufReader<UnixStream>>,
    supervisor: tokio::process::Child,
    status: Option<ExitStatus>,
}

impl Tree {
    pub(crate) async fn start(plan: &Plan, streams: [Stream; 3]) -> Result<Self, String> {
        let mut cause = io::Error::from(io::ErrorKind::NotFound);
        for supervisor in supervisors() {
            match Self::ask(&supervisor, plan, &streams).await {
                Ok((_, Report::Failed(reason))) => return Err(reason),
                Ok((tree, _)) => return Ok(tree),
                Err(error) => cause = error,
            }
        }
        Err(format!("Bobbin could not start the process that watches over programs: {cause}. Restart Bobbin."))
    }

    async fn ask(supervisor: &Path, plan: &Plan, streams: &[Stream; 3]) -> io::Result<(Self, Report)> {
        let (ours, theirs) = std::os::unix::net::UnixStream::pair()?;
        lifeline::send_streams(&ours, streams)?;
        ours.set_nonblocking(true)?;
        let supervisor = tokio::process::Command::new(supervisor)
            .arg(lifeline::FLAG)
            .env_clear()
            // An AppImage finds its libraries through this.
            .envs(std::env::vars_os().filter(|(name, _)| name == "LD_LIBRARY_PATH"))
            .stdin(Stream::from(theirs))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        let mut socket = UnixStream::from_std(ours)?;
        socket.write_all(&lifeline::line(plan)?).await?;
        let mut tree = Self { lifeline: BufReader::new(socket).lines(), supervisor, status: None };
        let report = tree.next_report().await?;
        Ok((tree, report))
    }

    async fn next_report(&mut self) -> io::Result<Report> {
        let line = self.lifeline.next_line().await?.ok_or(io::ErrorKind::UnexpectedEof)?;
        Ok(serde_json::from_str(&line)?)
    }

    /// Waits until the child has exited and its descendants are gone. It may be cancelled and called again.
    pub async fn wait(&mut self) -> io::Result<ExitStatus> {
        if self.status.is_none()
            && let Ok(Report::Ended(status)) = self.next_report().await
        {
            self.status = Some(ExitStatus::from_raw(status));
        }
        // A supervisor that was killed reports nothing, and its own status is the best account.
        let supervisor = self.supervisor.wait().await?;
        Ok(*self.status.get_or_insert(supervisor))
    }

    /// Ends the tree as dropping it would, and waits until it is gone.
    pub async fn end(&mut self) -> io::Result<ExitStatus> {
        // This fails only when the supervisor has left already.
        let _ = self.lifeline.get_mut().get_mut().shutdown().await;
        self.wait().await
    }
}

/// The programs that can supervise, best first.
fn supervisors() -> impl Iterator<Item = PathBuf> {
    let ours = std::env::current_exe().ok();
    // The desktop program takes 70 ms to load WebKit.
    let sibling = ours.as_ref().filter(|ours| ours.ends_with("bobbin-desktop")).map(|it| it.with_file_name("bobbin"));
    // This link still works after an upgrade has replaced the file.
    let ours = if cfg!(target_os = "linux") { Some("/proc/self/exe".into()) } else { ours };
    sibling.into_iter().chain(ours)
}
