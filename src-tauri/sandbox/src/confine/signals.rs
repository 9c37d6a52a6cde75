//! Keeps a Landlocked child's signals inside its tree, which Landlock itself does only from ABI 6.
//!
//! To refuse `kill` would break `timeout` and Python's process pools, so the kernel asks the supervisor about each
//! call. The target is a number in a register, and the child cannot change it after it has been judged.

#![expect(unsafe_code, reason = "only bindings to the C library libseccomp wrap seccomp's notifications")]

use std::io;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd, RawFd};

use rustix::process::{Pid, getpgid};
use seccompiler::sock_filter;

use crate::tree::family;

/// Puts `filter` on this thread, and gives the descriptor on which the calls that it refers arrive.
pub fn intercept(filter: &[sock_filter]) -> io::Result<OwnedFd> {
    let program = libc::sock_fprog { len: filter.len() as u16, filter: filter.as_ptr().cast_mut().cast() };
    // The second flag keeps a signal from interrupting a call that is being judged.
    let flags = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER | libc::SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV;
    // SAFETY: `program` points to `len` instructions in the kernel's layout, which the kernel only copies.
    match unsafe { libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &raw const program) } {
        ..0 => Err(io::Error::last_os_error()),
        // SAFETY: the descriptor is new, so nothing else owns it.
        listener => Ok(unsafe { OwnedFd::from_raw_fd(listener as RawFd) }),
    }
}

/// Answers calls for as long as there is a process to make them.
pub fn judge(listener: &OwnedFd) -> io::Result<()> {
    while has_a_call(listener)? {
        // SAFETY: the structure holds only integers, and the kernel wants them zero.
        let mut call: libc::seccomp_notif = unsafe { std::mem::zeroed() };
        // SAFETY: this request fills one `seccomp_notif`.
        if unsafe { libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, &raw mut call) } < 0 {
            // The caller was interrupted, or we were.
            continue;
        }
        let (error, flags) = match refusal(call.data.args[0] as i32) {
            Some(error) => (-error, 0),
            None => (0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32),
        };
        let mut answer = libc::seccomp_notif_resp { id: call.id, val: 0, error, flags };
        // SAFETY: this request reads one `seccomp_notif_resp`. It fails only if the caller has died.
        unsafe { libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &raw mut answer) };
    }
    Ok(())
}

fn has_a_call(listener: &OwnedFd) -> io::Result<bool> {
    use rustix::event::{PollFd, PollFlags, poll};
    let mut watched = [PollFd::new(listener, PollFlags::IN)];
    rustix::io::retry_on_intr(|| poll(&mut watched, None))?;
    Ok(!watched[0].revents().contains(PollFlags::HUP))
}

/// The error for a signal to `target`, which is read as `kill` reads it.
fn refusal(target: i32) -> Option<i32> {
    let Some(pid) = target.checked_abs().and_then(Pid::from_raw) else {
        // Zero is the caller's own group.
        return (target != 0).then_some(libc::ESRCH);
    };
    let inside = match target {
        -1 => false,
        // A group cannot span sessions, so one member inside means that all are.
        ..0 => family::descendants().into_iter().any(|member| getpgid(Some(member)) == Ok(pid)),
        _ => family::descends(pid, family::parent),
    };
    // As in a PID namespace, what is outside does not exist.
    (!inside).then_some(libc::ESRCH)
}
