use std::process::Stdio;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use bobbin_domain::{Question, Response, Result};
use bobbin_mcp::{BoxFuture, Caller, Host, Limits, Link, Output, Server, Tool};
use secrecy::SecretString;
use serde_json::{Map, Value};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};
use url::Url;

pub const SCRIPTED: &str = "tests/mcp/server.js";
pub const SECRET: &str = "sk-very-secret";

pub fn node(arguments: &[impl AsRef<std::ffi::OsStr>]) -> Command {
    let mut node = Command::new("node");
    node.args(arguments).current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../..")).env("SECRET", SECRET);
    node.stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true);
    node
}

/// A server on loopback, which lasts as long as its `Child`.
pub async fn listen(node: &mut Command) -> (Url, Child) {
    let mut child = node.spawn().unwrap();
    let url = BufReader::new(child.stdout.as_mut().unwrap()).lines().next_line().await.unwrap().unwrap();
    (url.parse().unwrap(), child)
}

#[derive(Default)]
pub struct Computer {
    pub arguments: Vec<String>,
    pub url: Option<Url>,
    pub headers: Vec<(String, SecretString)>,
    pub keyring: Arc<Mutex<Option<SecretString>>>,
    pub starts: AtomicUsize,
    pub announced: Mutex<Vec<Tool>>,
    /// Each running program holds a clone.
    pub programs: Arc<()>,
}

impl Computer {
    pub fn running(arguments: &[&str]) -> Arc<Self> {
        Arc::new(Self { arguments: arguments.iter().map(ToString::to_string).collect(), ..Self::default() })
    }

    pub fn reaching(url: &Url) -> Arc<Self> {
        Arc::new(Self { url: Some(url.clone()), ..Self::default() })
    }

    pub fn server(self: &Arc<Self>) -> Server {
        self.server_with(Limits::default())
    }

    pub fn server_with(self: &Arc<Self>, limits: Limits) -> Server {
        Server::with_limits("Test", self.clone(), Arc::default(), limits)
    }

    pub fn starts(&self) -> usize {
        self.starts.load(Ordering::Relaxed)
    }

    pub fn programs(&self) -> usize {
        Arc::strong_count(&self.programs) - 1
    }
}

impl Host for Computer {
    fn connect(&self) -> BoxFuture<'_, Result<Link>> {
        Box::pin(async {
            self.starts.fetch_add(1, Ordering::Relaxed);
            if let Some(url) = self.url.clone() {
                return Ok(Link::Http { url, headers: self.headers.clone() });
            }
            assert_eq!(self.programs(), 0, "the last program still runs");
            let mut child = node(&self.arguments).stderr(Stdio::piped()).spawn().unwrap();
            Ok(Link::Pipes {
                stdin: child.stdin.take().unwrap(),
                stdout: child.stdout.take().unwrap(),
                stderr: child.stderr.take().unwrap(),
                guard: Box::new((child, self.programs.clone())),
            })
        })
    }

    fn secrets(&self) -> Vec<SecretString> {
        vec![SECRET.into()]
    }

    fn load_sign_in(&self) -> BoxFuture<'_, Result<Option<SecretString>>> {
        Box::pin(async { Ok(self.keyring.lock().unwrap().clone()) })
    }

    fn save_sign_in(&self, sign_in: Option<SecretString>) -> BoxFuture<'_, Result<()>> {
        *self.keyring.lock().unwrap() = sign_in;
        Box::pin(async { Ok(()) })
    }

    fn tools_changed(&self, tools: &[Tool]) {
        *self.announced.lock().unwrap() = tools.to_vec();
    }

    fn status_changed(&self) {}
}

/// Fills in every form with `values`, after thinking for a while.
#[derive(Default)]
pub struct User {
    pub values: Map<String, Value>,
    pub thinks_for: Duration,
    pub progress: Mutex<Vec<String>>,
    pub questions: Mutex<Vec<Question>>,
}

impl Caller for User {
    fn progress(&self, text: String) {
        self.progress.lock().unwrap().push(text);
    }

    fn ask(&self, question: Question) -> BoxFuture<'_, Response> {
        self.questions.lock().unwrap().push(question);
        Box::pin(async {
            tokio::time::sleep(self.thinks_for).await;
            Response::Accept { values: self.values.clone() }
        })
    }
}

pub fn object(value: Value) -> Map<String, Value> {
    value.as_object().cloned().unwrap_or_default()
}

pub async fn call(server: &Server, tool: &str, arguments: Value) -> Result<Output> {
    server.call(tool, object(arguments), Arc::new(User::default())).await
}

pub async fn text(server: &Server, tool: &str) -> String {
    call(server, tool, Value::Null).await.unwrap().text
}

pub async fn until(mut holds: impl AsyncFnMut() -> bool) {
    let wait = async {
        while !holds().await {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    };
    tokio::time::timeout(Duration::from_secs(20), wait).await.expect("it never came true");
}

/// Runs `test` on the scripted server in each lifecycle, over each transport.
pub async fn in_every_way(flags: &[&str], limits: Limits, test: impl AsyncFn(Server, Arc<Computer>)) {
    let ways = [(false, false), (false, true), (true, false), (true, true)].map(async |(earlier, http)| {
        let mut arguments = [&[SCRIPTED], flags].concat();
        arguments.extend(earlier.then_some("--earlier"));
        let listening = if http { Some(listen(node(&arguments).arg("--http")).await) } else { None };
        let computer = listening.as_ref().map_or_else(|| Computer::running(&arguments), |it| Computer::reaching(&it.0));
        test(computer.server_with(limits), computer).await;
    });
    futures_util::future::join_all(ways).await;
}
