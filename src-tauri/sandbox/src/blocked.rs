//! Guessing from a failed command's output that the sandbox stood in its way.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blocked {
    Network,
    Files,
}

const NETWORK: &[&str] = &[
    "could not resolve",
    "couldn't resolve",
    "couldn't connect to server",
    "eai_again",
    "enetunreach",
    "enotfound",
    "connect eperm",
    "dial tcp",
    "failed to establish a new connection",
    "failed to lookup address",
    "name or service not known",
    "network is unreachable",
    "nodename nor servname",
    "offline mode",
    "--offline",
    "temporary failure in name resolution",
    "unable to resolve host",
    "urlopen error",
];
const FILES: &[&str] =
    &["permission denied", "read-only file system", "operation not permitted", "eacces", "erofs", "resource busy"];

/// The reason for a failure is printed last.
const TAIL: usize = 16 << 10;

/// A hint, for a command that failed: the same words can have other causes.
pub fn looks_blocked(output: &str) -> Option<Blocked> {
    let tail = output[output.floor_char_boundary(output.len().saturating_sub(TAIL))..].to_ascii_lowercase();
    // As whole words, or Python's `FileNotFoundError` would pass for Node's `ENOTFOUND`.
    let has = |sign: &&str| tail.match_indices(sign).any(|(at, _)| !tail[..at].ends_with(char::is_alphanumeric));
    // The network first, because a refused socket is often "not permitted" as well.
    [(NETWORK, Blocked::Network), (FILES, Blocked::Files)]
        .into_iter()
        .find_map(|(signs, blocked)| signs.iter().any(has).then_some(blocked))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_complaints_are_told_apart() {
        assert_eq!(looks_blocked("curl: (6) Could not resolve host: a.test"), Some(Blocked::Network));
        assert_eq!(looks_blocked("<urlopen error [Errno 1] Operation not permitted>"), Some(Blocked::Network));
        assert_eq!(looks_blocked("touch: cannot touch '/a': Read-only file system"), Some(Blocked::Files));
        assert_eq!(looks_blocked("ModuleNotFoundError: No module named 'pandas'"), None);
        assert_eq!(looks_blocked(&format!("Permission denied {}", "語".repeat(TAIL))), None);
    }
}
