//! Prints how long an empty command takes, in the sandbox and outside. `BOBBIN_SANDBOX` chooses the mechanism.

use std::error::Error;
use std::time::{Duration, Instant};

use bobbin_sandbox::{Command, confinement};

const ROUNDS: usize = 200;

fn main() -> Result<(), Box<dyn Error>> {
    bobbin_sandbox::supervise_if_asked();
    tokio::runtime::Runtime::new()?.block_on(measure())
}

async fn measure() -> Result<(), Box<dyn Error>> {
    let (folder, data) = (tempfile::tempdir()?, tempfile::tempdir()?);
    for confined in [true, false] {
        let command = Command {
            line: "true".into(),
            folder: folder.path().into(),
            scratch: data.path().join("scratch"),
            data: data.path().into(),
            python: data.path().join("python"),
            network: false,
            confined,
            time_limit: Duration::from_secs(10),
        };
        let mut times = Vec::new();
        for _ in 0..ROUNDS {
            let start = Instant::now();
            assert!(command.clone().run(|_| {}).await?.succeeded());
            times.push(start.elapsed());
        }
        times.sort();
        let place = if confined { format!("{:?}", confinement().await) } else { "Outside".into() };
        println!("{place}: median {:.1?}, p95 {:.1?}", times[ROUNDS / 2], times[ROUNDS * 95 / 100]);
    }
    Ok(())
}
