//! The process between Bobbin and a child. It starts the child, and leaves last.

use std::io::{self, Read};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

use rustix::io::retry_on_intr;
use rustix::process::{self, Pid, Signal, WaitOptions};
use signal_hook::consts::{SIGHUP, SIGINT, SIGKILL, SIGTERM};
use signal_hook::iterator::Signals;

use super::lifeline::{self, Report};
use super::{Plan, family};
use crate::confine::Jail;

/// From SIGTERM to SIGKILL.
const GRACE: Duration = Duration::from_millis(500);
/// A process that is stuck in the kernel, or has become another user's, must not hold Bobbin up for ever.
const PATIENCE: Duration = Duration::from_secs(5);
const TICK: Duration = Duration::from_millis(10);

enum Event {
    Dismissed,
    ChildExited(i32),
    NoChildren,
}

pub fn supervise() -> io::Result<()> {
    // No controlling terminal: Ctrl-C does not come here, and a child cannot prompt or type there.
    process::setsid()?;
    family::adopt_orphans()?;
    let mut signals = Signals::new([SIGHUP, SIGINT, SIGTERM])?;
    let socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    let (plan, streams) = lifeline::receive(&socket)?;
    // What Bobbin inherited, or a C library left open, would be a way out of the sandbox.
    close_fds::set_fds_cloexec(3, &[]);
    let child = match start(&plan, streams) {
        Ok(child) => child,
        Err(reason) => return lifeline::report(&socket, &Report::Failed(reason)),
    };
    // If Bobbin is gone already, the read below says so.
    let _ = lifeline::report(&socket, &Report::Started);

    let (sender, events) = mpsc::channel();
    let (on_close, on_signal) = (sender.clone(), sender.clone());
    thread::spawn(move || {
        let _ = io::stdin().read_to_end(&mut Vec::new());
        on_close.send(Event::Dismissed)
    });
    thread::spawn(move || signals.forever().try_for_each(|_| on_signal.send(Event::Dismissed)));
    thread::spawn(move || reap(child, &sender));

    let status = outlive(child, plan.jail.as_ref().is_some_and(Jail::has_monitor), &events);
    lifeline::report(&socket, &Report::Ended(status))
}

fn start(plan: &Plan, [stdin, stdout, stderr]: [OwnedFd; 3]) -> Result<Pid, String> {
    let mut command = plan.command()?;
    command.stdin(stdin).stdout(stdout).stderr(stderr).process_group(0);
    let child = match &plan.jail {
        Some(jail) => jail.spawn(command),
        None => command.spawn(),
    };
    child.map(|child| Pid::from_child(&child)).map_err(|error| plan.failure(error))
}

fn reap(child: Pid, events: &Sender<Event>) -> Result<(), mpsc::SendError<Event>> {
    while let Ok(Some((pid, status))) = retry_on_intr(|| process::wait(WaitOptions::empty())) {
        if pid == child {
            events.send(Event::ChildExited(status.as_raw()))?;
        }
    }
    events.send(Event::NoChildren)
}

/// Waits for a reason to end the tree, ends it, and gives the child's wait status.
fn outlive(child: Pid, is_monitor: bool, events: &Receiver<Event>) -> i32 {
    let (mut status, mut childless) = (SIGKILL, false);
    if let Ok(Event::ChildExited(exited)) = events.recv() {
        status = exited;
        // Most children leave nothing behind, which spares a walk over every process.
        childless = matches!(events.recv_timeout(TICK), Ok(Event::NoChildren));
        if childless && family::is_gone(child) {
            return status;
        }
    }
    // A monitor would take the others with it at once, and cost them their grace.
    family::signal(child, Signal::TERM, is_monitor.then_some(child));
    let asked = Instant::now();
    while !(childless && family::is_gone(child)) && asked.elapsed() < PATIENCE {
        match events.recv_timeout(TICK) {
            Ok(Event::ChildExited(exited)) => status = exited,
            Ok(Event::NoChildren) => childless = true,
            // Again at each tick, because a process can fork between being listed and being killed.
            _ if asked.elapsed() > GRACE => family::signal(child, Signal::KILL, None),
            _ => {}
        }
    }
    status
}
