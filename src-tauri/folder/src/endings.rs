//! A model writes LF. These put its text into a file whose lines may end in CRLF, or in both.

use similar::DiffTag;

use crate::diff;

pub fn to_lf(text: &str) -> String {
    text.replace("\r\n", "\n")
}

/// `text` with the ending that most lines of `file` have.
fn like(file: &str, text: &str) -> String {
    let (all, crlf) = (file.matches('\n').count(), file.matches("\r\n").count());
    match all {
        0 => text.to_owned(),
        _ if crlf * 2 > all => to_lf(text).replace('\n', "\r\n"),
        _ => to_lf(text),
    }
}

/// `text` as the new content of `file`, whose untouched lines keep their endings.
pub fn rewrite(file: &str, text: &str) -> String {
    let text = like(file, text);
    if !file.contains('\n') || like(file, file) == file {
        return text;
    }
    let (old, new) = (diff::lines(file), diff::lines(&text));
    let bare = |lines: &[&str]| lines.iter().map(|line| to_lf(line)).collect::<Vec<_>>();
    let pieces = diff::compare(&bare(&old), &bare(&new)).into_iter().flat_map(|step| match step.as_tag_tuple() {
        (DiffTag::Equal, kept, _) => &old[kept],
        (_, _, added) => &new[added],
    });
    pieces.copied().collect()
}

/// `file` with each `old` replaced, whatever the endings of either. All else stays to the byte.
pub fn replace(file: &str, old: &str, new: &str) -> String {
    let (old, new) = (to_lf(old), like(file, new));
    // Where each CRLF is once the returns before it are gone.
    let returns: Vec<_> = file.match_indices("\r\n").enumerate().map(|(before, (at, _))| at - before).collect();
    let in_file = |at| at + returns.partition_point(|&dropped| dropped < at);
    let (mut result, mut copied) = (String::new(), 0);
    for (at, _) in to_lf(file).match_indices(&old) {
        result += &file[copied..in_file(at)];
        result += &rewrite_like(&file[in_file(at)..in_file(at + old.len())], &new);
        copied = in_file(at + old.len());
    }
    result + &file[copied..]
}

/// Lines that a model quotes only to find the place are untouched too.
fn rewrite_like(matched: &str, new: &str) -> String {
    if matched.contains('\n') { rewrite(matched, new) } else { new.to_owned() }
}
