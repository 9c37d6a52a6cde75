//! The seccomp filters, which close what neither mounts nor Landlock's rules on files can.

use std::collections::BTreeMap;

use libc::{AF_INET, AF_INET6, AF_NETLINK, AF_UNIX, SOCK_DGRAM, SOCK_RAW};
use seccompiler::SeccompCmpOp::{self, Eq, MaskedEq, Ne};
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCondition, SeccompFilter, SeccompRule,
    sock_filter,
};

type Result<T> = std::result::Result<T, BackendError>;
/// A call matches when one of its rules does, or always when it has none.
type Calls = BTreeMap<libc::c_long, Vec<SeccompRule>>;

const INTERNET: [i32; 3] = [AF_INET, AF_INET6, AF_NETLINK];
const REFUSE: SeccompAction = SeccompAction::Errno(libc::EPERM as u32);

// From the kernel's headers: libc does not have them for every target.
const F_SETOWN_EX: i32 = 15;
const FIOSETOWN: i32 = 0x8901;
const SIOCSPGRP: i32 = 0x8902;
const SOCK_TYPE_MASK: u64 = 0xf;
const X32_SYSCALL_BIT: u32 = 0x4000_0000;

pub fn for_bubblewrap(network: bool) -> Result<BpfProgram> {
    // Abstract Unix sockets belong to the network namespace. In the host's are X11 and perhaps the session bus.
    let families = if network { INTERNET.to_vec() } else { [&INTERNET[..], &[AF_UNIX]].concat() };
    compile(always_refused(&families)?, REFUSE)
}

pub fn for_landlock(network: bool) -> Result<BpfProgram> {
    let mut calls = always_refused(if network { &INTERNET } else { &[] })?;
    // System V objects are shared with the desktop, and found by number.
    let shared = [
        libc::SYS_msgctl,
        libc::SYS_msgget,
        libc::SYS_msgrcv,
        libc::SYS_msgsnd,
        libc::SYS_semctl,
        libc::SYS_semget,
        libc::SYS_semop,
        libc::SYS_semtimedop,
        libc::SYS_shmat,
        libc::SYS_shmctl,
        libc::SYS_shmget,
    ];
    calls.extend(shared.map(|call| (call, Vec::new())));
    // Ways to send a signal that the supervisor could not judge.
    calls.insert(libc::SYS_pidfd_send_signal, Vec::new());
    calls.insert(libc::SYS_fcntl, one_of(1, Eq, &[libc::F_SETOWN, F_SETOWN_EX])?);
    calls.insert(libc::SYS_ioctl, one_of(1, Eq, &[FIOSETOWN, SIOCSPGRP])?);
    // From the supervisor's group, a signal to one's own group would reach it.
    calls.insert(libc::SYS_setpgid, one_of(1, Eq, &[std::process::id().cast_signed()])?);
    compile(calls, REFUSE)
}

/// Refers to the supervisor the calls that can end the process in their first argument.
pub fn aimed_at_a_process() -> Result<BpfProgram> {
    let signals =
        [libc::SYS_kill, libc::SYS_tkill, libc::SYS_tgkill, libc::SYS_rt_sigqueueinfo, libc::SYS_rt_tgsigqueueinfo];
    let mut calls = Calls::from(signals.map(|call| (call, Vec::new())));
    calls.insert(libc::SYS_prlimit64, one_of(0, Ne, &[0])?);
    // seccompiler has no action for this, so another stands in for it.
    let mut program = compile(calls, SeccompAction::Trace(0))?;
    for instruction in program.iter_mut().filter(|instruction| instruction.k == libc::SECCOMP_RET_TRACE) {
        instruction.k = libc::SECCOMP_RET_USER_NOTIF;
    }
    Ok(program)
}

fn always_refused(allowed_families: &[i32]) -> Result<Calls> {
    // io_uring opens sockets without a call that a filter sees. The others reach the kernel's keyring.
    let calls = [libc::SYS_io_uring_setup, libc::SYS_add_key, libc::SYS_keyctl, libc::SYS_request_key];
    let mut calls = Calls::from(calls.map(|call| (call, Vec::new())));

    let other_family = allowed_families.iter().map(|family| argument(0, Ne, *family)).collect::<Result<Vec<_>>>()?;
    let sockets = if other_family.is_empty() { Vec::new() } else { vec![SeccompRule::new(other_family)?] };
    calls.insert(libc::SYS_socket, sockets);

    let mut pairs = one_of(0, Ne, &[AF_UNIX])?;
    if !allowed_families.contains(&AF_UNIX) {
        // A pair of streams is a pipe, but one of a pair of datagram sockets can still send to any address.
        pairs.extend(one_of(1, MaskedEq(SOCK_TYPE_MASK), &[SOCK_DGRAM, SOCK_RAW])?);
    }
    calls.insert(libc::SYS_socketpair, pairs);
    Ok(calls)
}

fn argument(index: u8, comparison: SeccompCmpOp, value: i32) -> Result<SeccompCondition> {
    SeccompCondition::new(index, SeccompCmpArgLen::Dword, comparison, value.cast_unsigned().into())
}

fn one_of(index: u8, comparison: SeccompCmpOp, values: &[i32]) -> Result<Vec<SeccompRule>> {
    values.iter().map(|value| SeccompRule::new(vec![argument(index, comparison.clone(), *value)?])).collect()
}

fn compile(calls: Calls, action: SeccompAction) -> Result<BpfProgram> {
    let filter = SeccompFilter::new(calls, SeccompAction::Allow, action, std::env::consts::ARCH.try_into()?)?;
    // seccompiler turns other architectures away, but x32 passes for x86-64 and numbers its calls differently.
    let instruction = |code: u32, jf, k| sock_filter { code: code as u16, jt: 0, jf, k };
    let mut program = vec![
        instruction(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, 0, 0),
        instruction(libc::BPF_JMP | libc::BPF_JGE | libc::BPF_K, 1, X32_SYSCALL_BIT),
        instruction(libc::BPF_RET | libc::BPF_K, 0, REFUSE.into()),
    ];
    program.extend(BpfProgram::try_from(filter)?);
    Ok(program)
}
