//! A made-up user: a home with secrets, Bobbin's data, and a thread's folder.

use std::ffi::OsStr;
use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use tempfile::TempDir;

use super::stand_in::{FLAG, Job};

pub const SECRET: &str = "made-up-secret";
const NOBODY: u32 = 65534;

/// Leaves a process in a session of its own that ignores SIGTERM and holds a lock, and says so.
pub const STRAY: &str = "(setsid flock held sh -c 'trap \"\" TERM; touch locked; sleep 60' &); \
    until [ -e locked ]; do sleep 0.01; done; echo ready";

#[derive(Clone, Copy)]
pub struct Setting {
    pub mechanism: &'static str,
    /// Whether root has become an ordinary user.
    pub demoted: bool,
}

pub struct World {
    pub setting: Setting,
    pub root: TempDir,
    pub home: PathBuf,
    pub data: PathBuf,
    pub folder: PathBuf,
    variables: Vec<(String, PathBuf)>,
}

#[derive(Debug)]
pub struct Ran {
    pub printed: String,
    pub outcome: String,
}

impl Ran {
    #[track_caller]
    pub fn success(self) -> String {
        assert_eq!(self.outcome, "Exited(0)", "{}", self.printed);
        self.printed
    }
}

pub fn command(line: &str, network: bool) -> Job {
    Job::Command { line: line.into(), network, confined: true, time_limit: Duration::from_secs(120) }
}

impl World {
    pub fn new(setting: Setting) -> Self {
        let root = tempfile::tempdir().unwrap();
        let home = root.path().join("home");
        let (data, folder) = (home.join("data"), home.join("my project"));
        let world = Self { setting, root, home, data, folder, variables: Vec::new() };
        world.write(world.home.join("diary"), SECRET);
        world.write(world.data.join("history"), SECRET);
        fs::create_dir(&world.folder).unwrap();
        world
    }

    /// Files are executable, so that any can be a script.
    pub fn write(&self, path: PathBuf, content: &str) {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
    }

    pub fn set(&mut self, name: &str, value: impl AsRef<OsStr>) {
        self.variables.push((name.into(), Path::new(&value).into()));
    }

    /// Starts `program` as the made-up user.
    pub fn as_the_user(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        if self.setting.demoted {
            Command::new("chown").arg("-R").arg(NOBODY.to_string()).arg(self.root.path()).status().unwrap();
            command.uid(NOBODY).gid(NOBODY);
        }
        command
    }

    pub fn start(&self, job: &Job) -> Child {
        // By this name, another user can run us from a folder that they cannot enter.
        self.as_the_user("/proc/self/exe")
            .args([FLAG, &serde_json::to_string(job).unwrap()])
            .env_clear()
            .envs([("PATH", "/usr/bin:/bin"), ("BOBBIN_SANDBOX", self.setting.mechanism), ("OPENAI_API_KEY", SECRET)])
            .envs([("HOME", &self.home), ("DATA", &self.data), ("FOLDER", &self.folder)])
            .envs(self.variables.clone())
            .current_dir("/")
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    }

    /// Starts a job, and waits for it to print "ready".
    pub fn start_until_ready(&self, job: &Job) -> Child {
        let mut bobbin = self.start(job);
        let mut line = String::new();
        BufReader::new(bobbin.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        assert_eq!(line, "ready\n");
        bobbin
    }

    pub fn finish(&self, job: &Job) -> Ran {
        let output = self.start(job).wait_with_output().unwrap();
        Ran { printed: String::from_utf8(output.stdout).unwrap(), outcome: String::from_utf8(output.stderr).unwrap() }
    }

    pub fn run(&self, line: &str) -> Ran {
        self.finish(&command(line, false))
    }

    pub fn stray_is_alive(&self) -> bool {
        fs::File::open(self.folder.join("held")).unwrap().try_lock().is_err()
    }

    #[track_caller]
    pub fn wait_for_the_stray_to_end(&self) {
        let ended = (0..2000).any(|_| {
            std::thread::sleep(Duration::from_millis(10));
            !self.stray_is_alive()
        });
        assert!(ended, "a process outlived its tree");
    }
}
