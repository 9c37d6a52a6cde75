//! Landlock, for where namespaces are blocked: the child shares our view of the system, and is refused.

use std::error::Error;
use std::path::Path;
use std::process::{Child, Command};
use std::{fs, io, thread};

use landlock::{
    ABI, Access as _, AccessFs, BitFlags, CompatLevel, Compatible, PathBeneath, Ruleset, RulesetAttr, RulesetCreated,
    RulesetCreatedAttr, make_bitflags,
};
use rustix::process::{DumpableBehavior, set_dumpable_behavior};
use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities};

use super::{Access, Jail, View, pin, signals, syscalls};

/// What Ubuntu 24.04 has. A newer kernel gets the same rules, so the tests show what every user has.
const PINNED: ABI = ABI::V4;

const DEVICES: [&str; 5] = ["/dev/full", "/dev/null", "/dev/random", "/dev/urandom", "/dev/zero"];

type Outcome<T> = Result<T, Box<dyn Error + Send + Sync>>;

pub fn spawn(jail: &Jail, mut command: Command) -> io::Result<Child> {
    // All the restrictions bind one thread and its children, so a thread takes them on and the supervisor stays free.
    // That thread shares our memory, so the child must not be able to trace it.
    set_dumpable_behavior(DumpableBehavior::NotDumpable)?;
    let confined = || {
        let listener = restrict(jail).map_err(io::Error::other)?;
        io::Result::Ok((command.spawn()?, listener))
    };
    let (child, listener) = thread::scope(|scope| scope.spawn(confined).join()).map_err(|_| io::ErrorKind::Other)??;
    thread::spawn(move || signals::judge(&listener));
    Ok(child)
}

fn restrict(jail: &Jail) -> Outcome<std::os::fd::OwnedFd> {
    // This also sets `no_new_privs`, so root does not get its capabilities back from `exec`.
    ruleset(&jail.view)?.restrict_self()?;
    let none = CapabilitySet::empty();
    set_capabilities(None, CapabilitySets { effective: none, permitted: none, inheritable: none })?;
    seccompiler::apply_filter(&syscalls::for_landlock(jail.network)?)?;
    Ok(signals::intercept(&syscalls::aimed_at_a_process()?)?)
}

fn ruleset(view: &View) -> Outcome<RulesetCreated> {
    let (read, all) = (AccessFs::from_read(PINNED), AccessFs::from_all(PINNED));
    let mut rules = Ruleset::default().set_compatibility(CompatLevel::HardRequirement).handle_access(all)?.create()?;
    let hidden: Vec<_> = view.places().filter(|(_, access)| *access == Access::Hidden).map(|(path, _)| path).collect();
    for (place, access) in view.places() {
        match access {
            Access::Read => allow(&mut rules, place, read, &hidden)?,
            Access::Write => allow(&mut rules, place, all, &[])?,
            Access::Hidden => {}
        }
    }
    // Landlock itself keeps the environment, memory and open files of outside processes closed.
    allow(&mut rules, Path::new("/proc"), read, &[])?;
    for device in DEVICES {
        allow(&mut rules, Path::new(device), all, &[])?;
    }
    // Python's multiprocessing keeps its semaphores here. It cannot be listed.
    let semaphores = make_bitflags!(AccessFs::{MakeReg | ReadFile | RemoveFile | Truncate | WriteFile});
    allow(&mut rules, Path::new("/dev/shm"), semaphores, &hidden)?;
    Ok(rules)
}

/// Landlock can only allow, so a place with something hidden in it is allowed piece by piece.
fn allow(rules: &mut RulesetCreated, place: &Path, rights: BitFlags<AccessFs>, hidden: &[&Path]) -> Outcome<()> {
    if hidden.contains(&place) {
        return Ok(());
    }
    if hidden.iter().any(|hidden| hidden.starts_with(place)) {
        let mut entries = fs::read_dir(place).into_iter().flatten().flatten();
        return entries.try_for_each(|entry| allow(rules, &entry.path(), rights, hidden));
    }
    // A link is judged by its target, and what cannot be opened stays forbidden.
    if let Ok(file) = pin(place).map(fs::File::from) {
        let rights = if file.metadata()?.is_dir() { rights } else { rights & AccessFs::from_file(PINNED) };
        rules.add_rule(PathBeneath::new(file, rights))?;
    }
    Ok(())
}
