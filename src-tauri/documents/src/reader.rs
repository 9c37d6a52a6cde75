//! The process that parses a file, so that a file which breaks its parser harms nothing else.
//!
//! Its input is the file's length and bytes, and then stays open for as long as the answer is wanted. Its output is an
//! [`Answer`] as a line of JSON, and then a picture's bytes.

use std::io::{self, BufWriter, Read, Write};
use std::process::Stdio;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::process::{Child, Command};
use tokio::sync::Semaphore;

use crate::{Content, Document, FILE_BYTES, off_thread, picture};

const FLAG: &str = "--bobbin-read-document";
const SECONDS: u64 = 60;
const MEMORY_BYTES: u64 = 2 << 30;
pub const OUTPUT_BYTES: usize = 100 << 20;

static TURNS: Semaphore = Semaphore::const_new(2);

#[derive(Serialize, Deserialize)]
enum Answer {
    Text(Document),
    Picture { note: String },
    Refused(String),
}

pub fn too_much_text() -> String {
    format!("holds more than {} MB of text. Split it into smaller files.", OUTPUT_BYTES >> 20)
}

pub async fn ask(bytes: &[u8]) -> Result<Content, String> {
    let _turn = TURNS.acquire().await;
    let child = start().map_err(|error| format!("could not be read, because the reader did not start: {error}."))?;
    let output = tokio::time::timeout(Duration::from_secs(SECONDS), exchange(child, bytes))
        .await
        .map_err(|_| format!("took more than {SECONDS} seconds to read. Split it into smaller files."))??;
    off_thread(move || {
        let (line, bytes) = output.split_at(output.iter().position(|byte| *byte == b'\n').ok_or_else(broke)? + 1);
        match serde_json::from_slice(line).map_err(|_| broke())? {
            Answer::Text(document) => Ok(Content::Text(document)),
            Answer::Picture { note } => Ok(picture::content(bytes.to_vec(), note)),
            Answer::Refused(cause) => Err(cause),
        }
    })
    .await
}

fn broke() -> String {
    format!("could not be read: it is damaged, or needs more than {} GB of memory.", MEMORY_BYTES >> 30)
}

fn start() -> io::Result<Child> {
    // This link still works after an upgrade has replaced the file.
    let program = if cfg!(target_os = "linux") { "/proc/self/exe".into() } else { std::env::current_exe()? };
    let mut command = Command::new(program);
    #[cfg(windows)]
    command.creation_flags(0x0800_0000); // CREATE_NO_WINDOW
    command
        .arg(FLAG)
        .env_clear()
        // An AppImage and Windows find their libraries through these.
        .envs(["LD_LIBRARY_PATH", "SystemRoot"].into_iter().filter_map(|name| Some((name, std::env::var_os(name)?))))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .kill_on_drop(true)
        .spawn()
}

async fn exchange(mut child: Child, bytes: &[u8]) -> Result<Vec<u8>, String> {
    let (mut stdin, stdout) = child.stdin.take().zip(child.stdout.take()).ok_or_else(broke)?;
    let mut output = Vec::new();
    let talk = async {
        stdin.write_u64(bytes.len() as u64).await?;
        stdin.write_all(bytes).await?;
        stdin.flush().await?;
        stdout.take(OUTPUT_BYTES as u64 + 1).read_to_end(&mut output).await
    };
    if talk.await.map_err(|_| broke())? > OUTPUT_BYTES {
        return Err(too_much_text());
    }
    if child.wait().await.is_ok_and(|status| status.success()) { Ok(output) } else { Err(broke()) }
}

/// Call this first in `main`. In a process that was started as a reader, it never returns.
pub fn serve_if_asked() {
    if std::env::args_os().nth(1).is_some_and(|argument| argument == FLAG) {
        std::process::exit(serve().is_err().into());
    }
}

fn serve() -> io::Result<()> {
    #[cfg(unix)]
    limit_self()?;
    let mut length = [0; 8];
    io::stdin().read_exact(&mut length)?;
    let mut bytes = vec![0; u64::from_be_bytes(length).min(FILE_BYTES) as usize];
    io::stdin().read_exact(&mut bytes)?;
    // The input closes when the parent ends, however it ends.
    std::thread::spawn(|| {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        std::process::exit(1)
    });
    let (answer, bytes) = match crate::parse(bytes) {
        Ok(Content::Text(document)) => (Answer::Text(document), Vec::new()),
        Ok(Content::Picture { bytes, note, .. }) => (Answer::Picture { note }, bytes),
        Err(cause) => (Answer::Refused(cause), Vec::new()),
    };
    let mut output = BufWriter::new(io::stdout().lock());
    serde_json::to_writer(&mut output, &answer)?;
    output.write_all(b"\n")?;
    output.write_all(&bytes)?;
    output.flush()
}

#[cfg(unix)]
fn limit_self() -> io::Result<()> {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

    let lower = |resource, most: u64| {
        let most = Some(getrlimit(resource).current.map_or(most, |current| current.min(most)));
        setrlimit(resource, Rlimit { current: most, maximum: most })
    };
    lower(Resource::Core, 0)?;
    // Not the address space, most of which the window's libraries take. macOS may refuse this limit.
    let memory = lower(Resource::Data, MEMORY_BYTES);
    if cfg!(target_os = "linux") {
        memory?;
    }
    // A crash collector ignores the limit on core dumps, and would keep a copy of the file.
    #[cfg(target_os = "linux")]
    rustix::process::set_dumpable_behavior(rustix::process::DumpableBehavior::NotDumpable)?;
    Ok(())
}
