//! Those that a user can meet are listed in docs/importing.md.

pub const MB: u64 = 1 << 20;
pub const UPLOAD: u64 = 100 * MB;
pub const UPLOADS_OF_A_MESSAGE: u64 = 500 * MB;
/// One message as JSON. It has room for the largest upload in Base64.
pub const VALUE: u64 = 150 * MB;
pub const NESTING: usize = 100;
pub const MESSAGES: usize = 10_000_000;
/// How much of a conversation waits in memory. The rest waits on disk.
pub const HELD: u64 = 4 * MB;
/// How many steps fold into one answer.
pub const STEPS: u16 = 1000;
/// How many entries that are no conversation may come before the first that is one.
pub const STRANGERS: usize = 1000;

pub const FILES: usize = 500_000;
pub const INNER_ZIPS: usize = 200;
pub const ZIP_NESTING: usize = 2;
/// Real exports shrink about tenfold.
pub const RATIO: u64 = 500;
/// Up to this size anything may be unpacked, whatever its ratio.
pub const HARMLESS: u64 = 256 * MB;
pub const ENTRY: u64 = 64 * 1024 * MB;
pub const TOTAL: u64 = 256 * 1024 * MB;

/// How many documents of a branch can still be edited, and how large each may be.
pub const DOCUMENTS: usize = 64;
pub const DOCUMENT: usize = 512 * 1024;
