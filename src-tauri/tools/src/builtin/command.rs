use std::path::PathBuf;
use std::time::Duration;

use bobbin_domain::{Approval, Grant, Offer, Preview, Proposal, ProposalId};
use bobbin_sandbox::{Blocked, Command, Confinement, Ended, OUTPUT_LIMIT, check_package, confinement};
use bobbin_sandbox::{install_packages, looks_blocked};
use serde_json::json;

use super::{BuiltIn, Group, property};
use crate::call::{PARTLY_UNDOABLE, UNDOABLE};
use crate::{Access, Line, Output, Plan, Request, Scene};

const USUAL_SECONDS: usize = 120;
const MOST_SECONDS: usize = 3600;
/// In the Python environment: the requirements that the user has approved, and that are there.
const INSTALLED: &str = "bobbin-installed.txt";

pub static RUN_COMMAND: BuiltIn = BuiltIn {
    name: "run_command",
    group: Group::Commands,
    title: "Run",
    done: "Ran",
    subject: "command",
    default_approval: Approval::Ask,
    access: Access::Command,
    description: if cfg!(windows) {
        "Runs a PowerShell command in the conversation's folder, and returns its output. Use it to compute, also with \
         python. The user sees the files and images that it saves there."
    } else {
        "Runs a bash command in the conversation's folder, and returns its output. Use it to compute, also with \
         python3. The user sees the files and images that it saves there. It is in a sandbox: it can write only in \
         that folder and in $TMPDIR, and has no network."
    },
    required: &["command"],
    properties: || {
        let packages = "Python packages to install first, such as pandas. Do not run pip.";
        json!({
            "command": property("string", "The command. Those of one turn run at the same time, so join steps that depend on each other with &&."),
            "python_packages": { "type": "array", "items": { "type": "string" }, "maxItems": 50, "description": packages },
            "timeout_seconds": property("integer", "120 unless you give more, up to 3600."),
            "network": property("boolean", "Ask the user for the network."),
            "outside_sandbox": property("boolean", "Ask the user to run it outside, after the sandbox blocked it."),
        })
    },
    plan: |request| Box::pin(plan(request)),
};

struct Job {
    line: String,
    /// Those that are not installed yet.
    packages: Vec<String>,
    network: bool,
    confined: bool,
    seconds: usize,
}

fn python(scene: &Scene) -> PathBuf {
    scene.data.join("python")
}

fn installed(scene: &Scene) -> String {
    std::fs::read_to_string(python(scene).join(INSTALLED)).unwrap_or_default()
}

async fn plan(request: Request) -> Result<Plan, String> {
    let has_sandbox = confinement().await != Confinement::None;
    let has_network = request.scene.grants.contains(&Grant::Network);
    let mut job = Job::read(&request, has_sandbox)?;
    job.network |= has_network;
    // Packages are left out: another call may have installed some meanwhile, and none can be added.
    let seal = json!([job.confined, job.network]).to_string();
    let is_routine = job.confined && job.packages.is_empty();
    if request.was_approved(&seal) || is_routine && request.may(&Grant::Commands) && (has_network || !job.network) {
        return Ok(Plan::run(async move |line| request.scene.watching(job.run(&request.scene, line)).await));
    }
    let lasting = request.scene.in_folder(|scene, folder| Ok(scene.undo().foresee(&folder))).await?;
    let undo = if job.confined && lasting.is_none() { UNDOABLE } else { PARTLY_UNDOABLE };
    let offer = match job.network {
        true => Offer::of("commands with network", [Grant::Commands, Grant::Network]),
        false => Offer::of("commands", [Grant::Commands]),
    };
    Ok(Plan::ask(Proposal {
        id: ProposalId::generate(),
        action: if job.confined { "run a command" } else { "run a command unconfined" }.into(),
        subject: String::new(),
        cautions: job.cautions(has_sandbox).into_iter().chain(lasting).collect(),
        preview: Preview::Text { text: job.line },
        undo: Some(undo.into()),
        offers: Vec::from_iter(is_routine.then_some(offer)),
        seal,
    }))
}

impl Job {
    fn read(request: &Request, has_sandbox: bool) -> Result<Self, String> {
        let line = request.text("command");
        if line.trim().is_empty() {
            return Err("The command is empty.".into());
        }
        let asked =
            request.arguments["python_packages"].as_array().into_iter().flatten().filter_map(|name| name.as_str());
        let mut packages: Vec<String> = asked.map(|name| name.trim().into()).collect();
        packages.iter().try_for_each(|package| check_package(package))?;
        if !packages.is_empty() {
            let installed = installed(&request.scene);
            packages.retain(|package| !installed.lines().any(|line| line == package));
        }
        Ok(Self {
            line,
            packages,
            network: request.flag("network"),
            confined: has_sandbox && !request.flag("outside_sandbox"),
            seconds: request.count("timeout_seconds").unwrap_or(USUAL_SECONDS).clamp(1, MOST_SECONDS),
        })
    }

    fn cautions(&self, has_sandbox: bool) -> Vec<String> {
        let reach = "It can read and change all that you can, and only changes in the thread's folder can be undone.";
        let mut cautions = Vec::from_iter(match (self.confined, has_sandbox) {
            (false, false) => Some(format!("This computer has no sandbox, so the command is unconfined. {reach}")),
            (false, true) => Some(format!("It runs outside the sandbox, this once. {reach}")),
            _ => self
                .network
                .then(|| "It gets the network, also your local one, and could send the folder's files out.".into()),
        });
        if !self.packages.is_empty() {
            let packages = self.packages.join(", ");
            cautions.push(format!("First these are downloaded into Bobbin's own Python environment: {packages}."));
        }
        cautions
    }

    async fn run(self, scene: &Scene, line: Line) -> Result<Output, String> {
        let mut text = String::new();
        let mut write = |more: &str| {
            text.push_str(more);
            line.write(more);
        };
        if !self.packages.is_empty() {
            let environment = python(scene);
            match line.stop.run_until_cancelled(install_packages(&environment, &self.packages, &mut write)).await {
                Some(Ok(ended)) if ended.succeeded() => {
                    let list = format!("{}{}\n", installed(scene), self.packages.join("\n"));
                    let _otherwise_the_user_is_asked_again = std::fs::write(environment.join(INSTALLED), list);
                }
                Some(Err(problem)) => return Err(problem),
                _ => return Err(format!("{text}\n[The packages were not installed, so the command did not run.]")),
            }
        }
        let command = Command {
            line: self.line.clone(),
            folder: scene.folder_path()?,
            scratch: scene.own.join("scratch"),
            data: scene.data.clone(),
            python: python(scene),
            attachments: Some(scene.private()).filter(|folder| folder.is_dir()),
            network: self.network,
            confined: self.confined,
            time_limit: Duration::from_secs(self.seconds as u64),
        };
        let ended = line.stop.run_until_cancelled(command.run(write)).await.transpose()?;
        let note = if self.confined { "sandboxed" } else { "unconfined" };
        let Some(ending) = self.ending(ended) else { return Ok(Output::noted(text, note)) };
        let hint = self.hint(&text).filter(|_| matches!(ended, Some(Ended::Exited(_)))).unwrap_or_default();
        let text = format!("{}\n[{ending}{hint}]", text.trim_end());
        Ok(Output { is_error: true, ..Output::noted(text.trim_start_matches('\n'), note) })
    }

    /// How it ended, unless that was well.
    fn ending(&self, ended: Option<Ended>) -> Option<String> {
        Some(match ended {
            Some(Ended::Exited(0)) => return None,
            Some(Ended::Exited(code)) => format!("The command failed with exit status {code}."),
            Some(Ended::Signalled(signal)) => format!("The command was ended by signal {signal}."),
            Some(Ended::TimedOut) => format!("The command timed out after {} seconds, and was stopped.", self.seconds),
            Some(Ended::OutputLimit) => format!("The command was stopped after {} MB of output.", OUTPUT_LIMIT >> 20),
            None => "The run ended, and the command was stopped before it had finished.".into(),
        })
    }

    fn hint(&self, output: &str) -> Option<&'static str> {
        if output.contains("ModuleNotFoundError") || output.contains("externally-managed-environment") {
            return Some(" To install Python packages, name them in python_packages.");
        }
        match looks_blocked(output).filter(|_| self.confined)? {
            Blocked::Network => (!self.network).then_some(" If it needs the network, call again with network: true."),
            Blocked::Files => Some(" If the sandbox is in its way, call again with outside_sandbox: true."),
        }
    }
}
