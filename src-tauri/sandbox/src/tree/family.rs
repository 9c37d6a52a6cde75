//! Finding the supervisor's descendants.

use std::io;

use rustix::process::{self, Pid, Signal};

/// Sends `signal` to each descendant of this process but `spared`. `child` leads a process group.
pub fn signal(child: Pid, signal: Signal, spared: Option<Pid>) {
    for pid in descendants().into_iter().filter(|pid| Some(*pid) != spared) {
        // It may have exited since it was listed.
        let _ = process::kill_process(pid, signal);
    }
    // Where orphans go to init, their group is all that still ties them to us.
    if !cfg!(target_os = "linux") {
        let _ = process::kill_process_group(child, signal);
    }
}

/// Whether the tree is empty, given that this process has no children left.
pub fn is_gone(child: Pid) -> bool {
    cfg!(target_os = "linux") || process::test_kill_process_group(child).is_err()
}

/// Has orphans come to this process and not to init, so that neither `setsid` nor a double fork leaves the tree.
pub fn adopt_orphans() -> io::Result<()> {
    #[cfg(target_os = "linux")]
    {
        process::set_child_subreaper(Some(process::getpid()))?;
        // Under Bobbin's name, `killall -9 bobbin` would leave nobody to clear up.
        rustix::thread::set_name(c"tree-supervisor")?;
    }
    Ok(())
}

#[cfg(target_os = "linux")]
pub fn descendants() -> Vec<Pid> {
    let entries = std::fs::read_dir("/proc").into_iter().flatten().flatten();
    let everyone = entries.filter_map(|entry| parse(entry.file_name().to_str()?));
    everyone.filter(|pid| descends(*pid, parent)).collect()
}

#[cfg(target_os = "linux")]
pub fn parent(pid: Pid) -> Option<Pid> {
    let stat = std::fs::read(format!("/proc/{}/stat", pid.as_raw_nonzero())).ok()?;
    // "pid (name) state parent ...", where the name may hold any bytes.
    parse(String::from_utf8_lossy(&stat).rsplit_once(')')?.1.split_whitespace().nth(1)?)
}

#[cfg(not(target_os = "linux"))]
pub fn descendants() -> Vec<Pid> {
    let listing = std::process::Command::new("/bin/ps")
        .args(["-A", "-o", "pid=", "-o", "ppid="])
        .stdout(std::process::Stdio::piped())
        .spawn();
    // It is not waited for here: the supervisor reaps every child.
    let table = listing.ok().and_then(|ps| io::read_to_string(ps.stdout?).ok()).unwrap_or_default();
    let rows = table.lines().map(|row| row.split_whitespace().map(parse));
    let parents: std::collections::HashMap<_, _> = rows.filter_map(|mut row| row.next()?.zip(row.next()?)).collect();
    parents.keys().copied().filter(|pid| descends(*pid, |pid| parents.get(&pid).copied())).collect()
}

pub fn descends(pid: Pid, parent: impl Fn(Pid) -> Option<Pid>) -> bool {
    let us = process::getpid();
    std::iter::successors(parent(pid), |pid| parent(*pid)).any(|ancestor| ancestor == us)
}

fn parse(number: &str) -> Option<Pid> {
    Pid::from_raw(number.parse().ok()?)
}
