//! A child in a job object, which Windows empties when its last handle closes, also after a crash.

use std::io;
use std::process::ExitStatus;

use win32job::{ExtendedLimitInfo, Job};

use super::{Plan, Stream};

/// A console of its own, unseen, so that Ctrl-C in Bobbin's does not reach the child.
const CREATE_NO_WINDOW: u32 = 0x0800_0000;

/// A child and its descendants. They all end when the child exits, when this is dropped, or when Bobbin dies.
#[derive(Debug)]
pub struct Tree {
    child: tokio::process::Child,
    job: Option<Job>,
}

impl Tree {
    pub(crate) async fn start(plan: &Plan, [stdin, stdout, stderr]: [Stream; 3]) -> Result<Self, String> {
        let mut command = tokio::process::Command::from(plan.command()?);
        command.stdin(stdin).stdout(stdout).stderr(stderr).creation_flags(CREATE_NO_WINDOW).kill_on_drop(true);
        Self::in_a_job(command).map_err(|error| plan.failure(error))
    }

    fn in_a_job(mut command: tokio::process::Command) -> io::Result<Self> {
        let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?;
        let child = command.spawn()?;
        if let Some(handle) = child.raw_handle() {
            job.assign_process(handle as isize)?;
        }
        Ok(Self { child, job: Some(job) })
    }

    /// Waits until the child has exited, and ends its descendants. It may be cancelled and called again.
    pub async fn wait(&mut self) -> io::Result<ExitStatus> {
        let status = self.child.wait().await;
        drop(self.job.take());
        status
    }

    /// Ends the tree as dropping it would, and waits until the child is gone.
    pub async fn end(&mut self) -> io::Result<ExitStatus> {
        drop(self.job.take());
        self.child.wait().await
    }
}
