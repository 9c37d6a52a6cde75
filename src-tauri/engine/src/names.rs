//! Finding things by the names that users give them.

use bobbin_domain::{Error, ErrorCode, Result, same_name};

/// The one with that name, in any letter case.
pub(crate) fn find_named<T>(what: &str, name: &str, mut all: Vec<T>, name_of: fn(&T) -> &str) -> Result<T> {
    match all.iter().position(|one| same_name(name_of(one), name)) {
        Some(index) => Ok(all.swap_remove(index)),
        None => Err(unknown_name(what, name, all.iter().map(name_of))),
    }
}

/// An error for a name that nothing has, which lists the names there are.
pub(crate) fn unknown_name<'a>(what: &str, name: &str, known: impl Iterator<Item = &'a str>) -> Error {
    let hint = match known.collect::<Vec<_>>().join(", ") {
        names if names.is_empty() => "There are none yet; add one first.".to_owned(),
        names => format!("Choose one of: {names}."),
    };
    Error::new(ErrorCode::NotFound, format!("There is no {what} named {name}. {hint}"))
}

pub(crate) fn name_taken(what: &str, name: &str) -> Error {
    Error::new(ErrorCode::NameTaken, format!("There already is {what} named {name}. Choose another name."))
}
