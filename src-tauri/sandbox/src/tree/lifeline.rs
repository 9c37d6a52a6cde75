//! The socket between Bobbin and a supervisor.
//!
//! Bobbin sends the child's standard streams and a plan, and the supervisor answers with reports, one a line.
//! The kernel closes Bobbin's end however Bobbin dies, which is the order to end the tree. `PDEATHSIG` would not do:
//! it follows the spawning thread, and reaches one process.

use std::io::{self, BufRead, BufReader, IoSlice, IoSliceMut, Write};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;

use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer, SendAncillaryMessage, SendFlags,
};
use serde::{Deserialize, Serialize};

use super::Plan;

/// With the version, so that a program of another release declines to be our supervisor.
pub const FLAG: &str = concat!("--supervise-", env!("CARGO_PKG_VERSION"));

const ROOM: usize = rustix::cmsg_space!(ScmRights(3));

#[derive(Serialize, Deserialize)]
pub enum Report {
    Started,
    Failed(String),
    /// The whole tree is gone, and this was the child's wait status.
    Ended(i32),
}

pub fn line(message: &impl Serialize) -> io::Result<Vec<u8>> {
    Ok([serde_json::to_vec(message)?, b"\n".to_vec()].concat())
}

pub fn report(mut socket: &UnixStream, report: &Report) -> io::Result<()> {
    socket.write_all(&line(report)?)
}

pub fn send_streams(socket: &UnixStream, streams: &[OwnedFd; 3]) -> io::Result<()> {
    let streams = streams.each_ref().map(AsFd::as_fd);
    let mut room = [MaybeUninit::uninit(); ROOM];
    let mut control = SendAncillaryBuffer::new(&mut room);
    control.push(SendAncillaryMessage::ScmRights(&streams));
    rustix::net::sendmsg(socket, &[IoSlice::new(&[0])], &mut control, SendFlags::empty())?;
    Ok(())
}

pub fn receive(socket: &UnixStream) -> io::Result<(Plan, [OwnedFd; 3])> {
    let mut room = [MaybeUninit::uninit(); ROOM];
    let mut control = RecvAncillaryBuffer::new(&mut room);
    rustix::net::recvmsg(socket, &mut [IoSliceMut::new(&mut [0])], &mut control, RecvFlags::empty())?;
    let Some(RecvAncillaryMessage::ScmRights(streams)) = control.drain().next() else {
        return Err(io::ErrorKind::InvalidData.into());
    };
    let streams = streams.collect::<Vec<_>>().try_into().map_err(|_| io::ErrorKind::InvalidData)?;
    let mut plan = String::new();
    BufReader::new(socket).read_line(&mut plan)?;
    Ok((serde_json::from_str(&plan)?, streams))
}
