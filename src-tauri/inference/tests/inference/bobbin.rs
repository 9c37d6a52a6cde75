//! The tests' side of the stand-in.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

use super::stand_in::FLAG;

pub struct Bobbin {
    process: Child,
    answers: BufReader<ChildStdout>,
}

impl Bobbin {
    pub fn start(folder: &Path, variables: &[(&str, &str)]) -> Self {
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.arg(FLAG).arg(folder).env_remove("BOBBIN_MODEL_IDLE_SECONDS").envs(variables.iter().copied());
        // Tests run side by side, and threads that wait for each other crawl on a busy machine.
        command.env("BOBBIN_MODEL_THREADS", "1");
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Self { answers: BufReader::new(process.stdout.take().unwrap()), process }
    }

    fn ask(&mut self, command: &str) -> Value {
        writeln!(self.process.stdin.as_ref().unwrap(), "{command}").unwrap();
        let mut line = String::new();
        self.answers.read_line(&mut line).unwrap();
        serde_json::from_str(&line).unwrap()
    }

    #[track_caller]
    pub fn does(&mut self, command: &str) -> Value {
        let answer = self.ask(command);
        assert!(answer.get("error").is_none(), "{command}: {answer}");
        answer
    }

    #[track_caller]
    pub fn refuses(&mut self, command: &str, words: &str) {
        let answer = self.ask(command);
        assert!(answer["error"]["message"].as_str().is_some_and(|text| text.contains(words)), "{command}: {answer}");
    }

    #[cfg(target_os = "linux")]
    pub fn child(&self) -> sysinfo::Pid {
        let system = sysinfo::System::new_all().unwrap();
        let ours = Some(sysinfo::Pid::from_u32(self.process.id()));
        *system.processes().iter().find(|(_, it)| it.parent() == ours && it.thread_kind().is_none()).unwrap().0
    }
}

/// With SIGKILL, so it has no chance to tidy up.
impl Drop for Bobbin {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

#[track_caller]
pub fn until(holds: impl Fn() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(60), "it never came to pass");
        std::thread::sleep(Duration::from_millis(20));
    }
}
