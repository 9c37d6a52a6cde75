//! Namespaces through `bwrap`: what a child may not see is not there.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::os::fd::{IntoRawFd, OwnedFd};
use std::path::Path;
use std::process::Command;

use rustix::fs::{MemfdFlags, memfd_create};
use rustix::io::{FdFlags, fcntl_setfd};

use super::{Access, Jail, pin, syscalls};

pub fn wrap(jail: &Jail, program: &Path, directory: &Path) -> io::Result<Command> {
    // Not from the child's PATH, where an installed package could offer its own.
    let system = "/usr/bin:/bin:/usr/local/bin:/run/current-system/sw/bin";
    let mut bwrap = Command::new(which::which_in("bwrap", Some(system), "/").map_err(io::Error::other)?);
    bwrap.args(["--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"]);
    if jail.network {
        bwrap.arg("--share-net");
    }
    bwrap.args(["--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"]);
    // The path of a Unix socket holds 107 bytes, and one in the scratch directory can be longer.
    bwrap.args(["--setenv", "TMPDIR", "/tmp"]);

    let mut empty = vec![Path::new("/")];
    for (place, access) in jail.view.places() {
        match access {
            Access::Read => bwrap.arg("--ro-bind-fd").arg(hand_over(pin(place)?)?),
            Access::Write => bwrap.arg("--bind-fd").arg(hand_over(pin(place)?)?),
            Access::Hidden if place.is_dir() => {
                empty.push(place);
                bwrap.arg("--tmpfs")
            }
            Access::Hidden => bwrap.arg("--ro-bind-data").arg(hand_over(in_memory(&[])?)?),
        }
        .arg(place);
    }
    for (name, place) in jail.view.missing_aliases() {
        bwrap.arg("--symlink").args([place, name]);
    }
    // Or a write to the user's home would seem to work, and be lost.
    for place in empty {
        bwrap.arg("--remount-ro").arg(place);
    }

    let filter = syscalls::for_bubblewrap(jail.network).map_err(io::Error::other)?;
    let encoded = filter.iter().map(|it| [&it.code.to_ne_bytes()[..], &[it.jt, it.jf], &it.k.to_ne_bytes()].concat());
    bwrap.arg("--seccomp").arg(hand_over(in_memory(&encoded.flatten().collect::<Vec<_>>())?)?);
    bwrap.arg("--chdir").arg(directory).arg("--").arg(program);
    Ok(bwrap)
}

fn in_memory(content: &[u8]) -> io::Result<OwnedFd> {
    let mut file = File::from(memfd_create("bwrap", MemfdFlags::CLOEXEC)?);
    file.write_all(content)?;
    file.rewind()?;
    Ok(file.into())
}

/// Leaves a descriptor open for `bwrap`, the supervisor's only child, which closes it after use.
fn hand_over(descriptor: OwnedFd) -> io::Result<String> {
    fcntl_setfd(&descriptor, FdFlags::empty())?;
    Ok(descriptor.into_raw_fd().to_string())
}
