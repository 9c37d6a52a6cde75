//! Numbers and failures as people read them.

use std::io::{self, ErrorKind};

pub fn count(number: usize, one: &str, many: &str) -> String {
    format!("{number} {}", if number == 1 { one } else { many })
}

/// A name on one line, so that it cannot pass for several entries or matches.
pub fn one_line(name: &str) -> String {
    name.replace('\n', "\\n").replace('\r', "\\r")
}

pub fn failure(path: &str, error: &io::Error) -> String {
    match error.kind() {
        ErrorKind::NotFound => format!("{path} does not exist. List the folder to see what does."),
        ErrorKind::IsADirectory => format!("{path} is a folder. Name a file in it."),
        ErrorKind::NotADirectory => format!("{path} treats a file as a folder. Check the path."),
        ErrorKind::PermissionDenied => format!("The system denies access to {path}. Check its permissions."),
        ErrorKind::StorageFull => format!("The disk is full, so {path} was not written. Make room and try again."),
        _ => format!("{path} cannot be used: {error}."),
    }
}
