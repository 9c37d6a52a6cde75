//! Results go to standard output, and all else to standard error. Text from outside never steers a terminal.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{ErrorKind, IsTerminal, Write, stderr, stdout};

use bobbin_domain::{Error, ErrorCode, Result, Secret, SecretPlace, Spend};
use serde::Serialize;

pub fn without_controls(text: &str) -> Cow<'_, str> {
    let steers = |c: char| c.is_control() && c != '\n' && c != '\t';
    if text.contains(steers) { text.replace("\r\n", "\n").replace(steers, "\u{fffd}").into() } else { text.into() }
}

pub fn bytes(bytes: &[u8]) -> Result<()> {
    let mut out = stdout().lock();
    out.write_all(bytes).and_then(|()| out.flush()).map_err(|error| match error.kind() {
        ErrorKind::BrokenPipe => {
            Error::new(ErrorCode::Storage, "The program that was reading the output has closed it.")
        }
        _ => Error::new(ErrorCode::Storage, "The output cannot be written.").with_detail(error),
    })
}

/// Exactly the text in a pipe or a file; without control characters in a terminal.
pub fn text(text: &str) -> Result<()> {
    if stdout().is_terminal() { bytes(without_controls(text).as_bytes()) } else { bytes(text.as_bytes()) }
}

pub fn line(line: impl Display) -> Result<()> {
    text(&format!("{line}\n"))
}

pub fn json(value: &impl Serialize) -> Result<()> {
    line(serde_json::to_string(value).expect("Bobbin's types are JSON"))
}

pub fn note(note: impl Display) {
    aside(&format!("{note}\n"), false);
}

/// `faint` only shows in a terminal that wants colour.
pub fn aside(text: &str, faint: bool) {
    let faint = faint && stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    let (on, off) = if faint { ("\x1b[2m", "\x1b[0m") } else { ("", "") };
    // There is nowhere left to report that standard error is closed.
    let _ = stderr().write_all(format!("{on}{}{off}", without_controls(text)).as_bytes());
}

/// Rows in aligned columns, or a note if there are none.
pub fn table<const N: usize>(rows: impl IntoIterator<Item = [String; N]>, if_empty: &str) -> Result<()> {
    let rows: Vec<_> = rows.into_iter().collect();
    if rows.is_empty() {
        note(if_empty);
    }
    let widths: [usize; N] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
    let aligned = |row: &[String; N]| {
        let cells: Vec<_> =
            row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}", width = width.min(60))).collect();
        format!("{}\n", cells.join("  ").trim_end())
    };
    text(&rows.iter().map(aligned).collect::<String>())
}

/// Labelled values, leaving out those that are not set.
pub fn fields<'a>(fields: impl IntoIterator<Item = (&'a str, Option<String>)>) -> Result<()> {
    let set =
        |(label, value): (&str, Option<String>)| Some([format!("{label}:"), value.filter(|value| !value.is_empty())?]);
    table(fields.into_iter().filter_map(set), "")
}

pub fn spend(spend: &Spend) -> String {
    let tokens =
        spend.usage.map_or("tokens unknown".into(), |usage| format!("{} tokens in, {} out", usage.input, usage.output));
    match (spend.cost, spend.unpriced_calls) {
        (None, 0) if spend.usage.is_none_or(|usage| usage.input == 0) => "nothing".into(),
        (None, _) => format!("{tokens}, cost unknown"),
        (Some(cost), 0) => format!("{tokens}, ${cost:.4}"),
        (Some(cost), _) => format!("{tokens}, at least ${cost:.4}"),
    }
}

/// Where a secret is kept.
pub fn place(secret: &Secret) -> String {
    match &secret.place {
        SecretPlace::Keyring { .. } => "in the keyring".into(),
        SecretPlace::Environment { variable } => format!("from ${variable}"),
        SecretPlace::Memory { .. } => "in a window's memory, until that quits".into(),
    }
}
