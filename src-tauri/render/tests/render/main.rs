//! One test binary, since each one costs a link.

mod dom;
mod excerpts;
mod hostile;
mod streaming;
mod whole;

#[track_caller]
fn assert_has(html: &str, part: &str) {
    assert!(html.contains(part), "{part:?} is missing from {html:?}");
}

#[track_caller]
fn assert_lacks(html: &str, part: &str) {
    assert!(!html.contains(part), "{part:?} should not be in {html:?}");
}
