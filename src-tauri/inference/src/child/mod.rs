//! The child process, and the lines of JSON that it and Bobbin exchange over its standard streams.
//!
//! The kernel closes the child's input however Bobbin dies, which is the order to end.

mod preparation;
mod runner;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::Stdio;
use std::time::SystemTime;

use bobbin_domain::{Error, ErrorCode, Result};
pub use preparation::{Facts, prepare};
pub use runner::{Endpoint, Runner};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::process::{ChildStdin, ChildStdout, Command};

/// With the version, so that a program of another release declines.
const SERVE: &str = concat!("--serve-model-", env!("CARGO_PKG_VERSION"));
const PREPARE: &str = concat!("--prepare-model-", env!("CARGO_PKG_VERSION"));
pub const IDLE_VARIABLE: &str = "BOBBIN_MODEL_IDLE_SECONDS";

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Model {
    pub name: String,
    pub file: PathBuf,
    /// So that a replaced file is loaded anew.
    pub changed: SystemTime,
    pub window: usize,
}

/// Lets whoever has the key use the model. It holds a secret, so it is not `Debug`.
#[derive(Serialize, Deserialize)]
pub struct Admission {
    pub number: u64,
    pub key: String,
    pub model: Model,
}

#[derive(Serialize, Deserialize)]
pub struct Admitted {
    pub number: u64,
    pub port: u16,
}

/// Call this first in `main`. In a process that was started as the model's, it never returns.
pub fn serve_if_asked() {
    let outcome = match std::env::args_os().nth(1) {
        Some(flag) if flag == SERVE => crate::server::run(),
        Some(flag) if flag == PREPARE => preparation::run(),
        _ => return,
    };
    std::process::exit(outcome.is_err().into());
}

/// In the child: the next line from Bobbin. It ends the process if there will be none.
pub fn next_order<T: DeserializeOwned>() -> T {
    let order = io::stdin().lines().next().and_then(|line| serde_json::from_str(&line.ok()?).ok());
    order.unwrap_or_else(|| std::process::exit(0))
}

/// In the child: a line to Bobbin. If that is gone, [`next_order`] is about to notice.
pub fn report(message: &impl Serialize) {
    let _ = serde_json::to_string(message).map(|line| writeln!(io::stdout(), "{line}"));
}

/// Dropping it ends the process.
struct Child {
    process: tokio::process::Child,
    input: ChildStdin,
    output: Lines<BufReader<ChildStdout>>,
}

impl Child {
    fn start(flag: &str) -> Result<Self> {
        // This link still works after an upgrade has replaced the file.
        let program = if cfg!(target_os = "linux") { Ok("/proc/self/exe".into()) } else { std::env::current_exe() };
        let mut command = Command::new(program.map_err(cannot_start)?);
        command.arg(flag).env_clear().kill_on_drop(true);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        command.envs(std::env::var_os("BOBBIN_MODEL_THREADS").map(|count| ("RAYON_NUM_THREADS", count)));
        command.envs(std::env::var_os(IDLE_VARIABLE).map(|seconds| (IDLE_VARIABLE, seconds)));
        // Ctrl+C in a terminal stops an answer, and should not unload the model.
        #[cfg(unix)]
        command.process_group(0).arg0("bobbin");
        #[cfg(windows)]
        {
            const CREATE_NO_WINDOW: u32 = 0x0800_0000;
            // Sockets do not work without the variable.
            command
                .creation_flags(CREATE_NO_WINDOW)
                .envs(std::env::var_os("SystemRoot").map(|root| ("SystemRoot", root)));
        }
        let mut process = command.spawn().map_err(cannot_start)?;
        let (input, output) = process.stdin.take().zip(process.stdout.take()).expect("both streams are piped");
        Ok(Self { process, input, output: BufReader::new(output).lines() })
    }

    async fn tell(&mut self, order: &impl Serialize) -> io::Result<()> {
        self.input.write_all((serde_json::to_string(order)? + "\n").as_bytes()).await
    }

    async fn hear<T: DeserializeOwned>(&mut self) -> io::Result<T> {
        Ok(serde_json::from_str(&self.output.next_line().await?.ok_or(io::ErrorKind::UnexpectedEof)?)?)
    }
}

fn cannot_start(cause: impl ToString) -> Error {
    let advice = "The built-in model's process cannot be started. Close some programs, or restart Bobbin.";
    Error::new(ErrorCode::Internal, advice).with_detail(cause)
}
