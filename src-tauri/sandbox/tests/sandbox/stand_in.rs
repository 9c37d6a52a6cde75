//! Bobbin's part, in a process of its own: each test has its own environment and user, and may kill it.

use std::io::{Read, Write};
use std::path::Path;
use std::time::Duration;

use bobbin_sandbox::{Command, Program, confinement, install_packages};
use serde::{Deserialize, Serialize};

pub const FLAG: &str = "--stand-in";

#[derive(Serialize, Deserialize)]
pub enum Job {
    Command { line: String, network: bool, confined: bool, time_limit: Duration },
    Program { command: String, arguments: Vec<String> },
    Install(Vec<String>),
    Probe,
}

/// Prints the job's output, and its outcome on standard error. A byte on standard input drops the job.
pub fn play_if_asked() {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [flag, job] = &arguments[..] else { return };
    if flag != FLAG {
        return;
    }
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let (stop, stopped) = tokio::sync::oneshot::channel();
    std::thread::spawn(|| std::io::stdin().read_exact(&mut [0]).map(|()| stop.send(())));
    runtime.block_on(async {
        // Spawned, which also shows that the futures are `Send`.
        let job = tokio::spawn(play(serde_json::from_str(job).unwrap()));
        let abort = job.abort_handle();
        tokio::select! {
            outcome = job => eprint!("{}", outcome.unwrap().unwrap_or_else(|error| error)),
            Ok(()) = stopped => {
                abort.abort();
                std::future::pending().await
            }
        }
    });
    std::process::exit(0);
}

async fn play(job: Job) -> Result<String, String> {
    let data = Path::new(&std::env::var("DATA").unwrap()).to_owned();
    let (folder, scratch, python) =
        (std::env::var("FOLDER").unwrap().into(), data.join("scratch"), data.join("python"));
    let print = |text: &str| {
        print!("{text}");
        std::io::stdout().flush().unwrap();
    };
    Ok(match job {
        Job::Command { line, network, confined, time_limit } => {
            let command =
                Command { line, folder, scratch, data, python, attachments: None, network, confined, time_limit };
            format!("{:?}", command.run(print).await?)
        }
        Job::Program { command, arguments } => {
            let variables = vec![("GIVEN".into(), "given-secret".into())];
            let mut child = Program { command, arguments, variables, directory: folder }.spawn().await?;
            tokio::io::copy(&mut &b"input\n"[..], &mut child.stdin).await.ok();
            let mut lines = tokio::io::AsyncBufReadExt::lines(tokio::io::BufReader::new(child.stdout));
            while let Some(line) = lines.next_line().await.unwrap() {
                print(&(line + "\n"));
            }
            child.tree.wait().await.unwrap().to_string()
        }
        Job::Install(packages) => format!("{:?}", install_packages(&python, &packages, print).await?),
        Job::Probe => format!("{:?}", confinement().await),
    })
}
