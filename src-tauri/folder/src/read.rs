use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use bobbin_domain::size_in_words;

use crate::{Folder, Reading, text, words};

const PAGE_CHARACTERS: usize = 24_000;
/// Counting the lines of a larger file would make its first page slow.
const COUNTED_BYTES: u64 = 100_000_000;

#[derive(Default)]
struct Page {
    text: String,
    lines: usize,
    /// Its only line is longer than a page.
    is_cut: bool,
    has_more: bool,
    total: Option<usize>,
}

impl Folder {
    /// A page of a text file: at most `limit` lines from line `offset`, which counts from 1.
    pub fn read(&self, path: &str, offset: Option<usize>, limit: Option<usize>) -> Result<Reading, String> {
        let (name, file) = self.file(path)?;
        let failed = |error| words::failure(&name, &error);
        let size = file.metadata().map_err(failed)?.len();
        let text = text::stream(file).map_err(failed)?.ok_or_else(|| not_text(&name, size))?;
        page(&name, BufReader::new(text), offset, limit, size <= COUNTED_BYTES)
    }

    /// Up to the first `most` bytes of a file.
    pub fn start(&self, path: &str, most: u64) -> Result<Vec<u8>, String> {
        let (mut bytes, (name, file)) = (Vec::new(), self.file(path)?);
        file.take(most).read_to_end(&mut bytes).map(|_| bytes).map_err(|error| words::failure(&name, &error))
    }
}

/// As [`Folder::read`], of text that was got out of a document.
pub fn page_of(name: &str, text: &str, offset: Option<usize>, limit: Option<usize>) -> Result<Reading, String> {
    page(name, text.as_bytes(), offset, limit, true)
}

fn page(
    name: &str,
    text: impl BufRead,
    offset: Option<usize>,
    limit: Option<usize>,
    count_all: bool,
) -> Result<Reading, String> {
    let first = offset.unwrap_or(1).max(1);
    let limit = limit.filter(|limit| *limit > 0).unwrap_or(usize::MAX);
    let page = Page::read(text, first, limit, count_all).map_err(|error| words::failure(name, &error))?;
    match (page.lines, page.total.unwrap_or(0)) {
        (0, 0) => Ok(Reading { text: format!("[{name} is empty.]"), note: "empty".into() }),
        (0, total) => Err(format!("{name} has only {}. Use a smaller offset.", words::count(total, "line", "lines"))),
        _ => Ok(page.into_reading(first)),
    }
}

impl Page {
    fn read(mut source: impl BufRead, first: usize, limit: usize, count_all: bool) -> io::Result<Self> {
        let mut seen = skip_lines(&mut source, first - 1)?;
        let (mut page, mut room) = (Self::default(), PAGE_CHARACTERS);
        while let Some(line) = next_line(&mut source)? {
            seen += 1;
            let length = line.chars().count();
            if page.lines == limit || (length > room && page.lines > 0) {
                page.has_more = true;
                break;
            }
            page.text.extend(line.chars().take(room));
            page.lines += 1;
            page.is_cut = length > room;
            room = room.saturating_sub(length);
        }
        if count_all || !page.has_more {
            page.total = Some(seen + skip_lines(&mut source, usize::MAX)?);
        }
        Ok(page)
    }

    fn into_reading(self, first: usize) -> Reading {
        let Self { mut text, lines, is_cut, has_more, total } = self;
        let next = first + lines;
        let range = format!("{first}–{}{}", next - 1, total.map(|total| format!(" of {total}")).unwrap_or_default());
        if is_cut {
            text += &format!("\n[Line {first} is cut at {PAGE_CHARACTERS} characters. Use a command for the rest.]\n");
        }
        if has_more {
            text += &format!("[Lines {range}. Read on with offset {next}.]");
        }
        let note = if total == Some(lines) { words::count(lines, "line", "lines") } else { format!("lines {range}") };
        Reading { text, note }
    }
}

/// The next line, ending in LF if it has an ending. Of an enormous one, only enough to overfill a page.
fn next_line(source: &mut impl BufRead) -> io::Result<Option<String>> {
    let mut line = Vec::new();
    source.take((PAGE_CHARACTERS as u64 + 2) * 4).read_until(b'\n', &mut line)?;
    if line.ends_with(b"\r\n") {
        line.remove(line.len() - 2);
    } else if !line.ends_with(b"\n") {
        source.skip_until(b'\n')?;
    }
    Ok((!line.is_empty()).then(|| String::from_utf8_lossy(&line).into_owned()))
}

fn skip_lines(source: &mut impl BufRead, most: usize) -> io::Result<usize> {
    let mut skipped = 0;
    while skipped < most && source.skip_until(b'\n')? > 0 {
        skipped += 1;
    }
    Ok(skipped)
}

fn not_text(name: &str, size: u64) -> String {
    let extension = Path::new(name).extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let (what, how) = match extension.as_str() {
        "zip" | "gz" | "tgz" | "tar" | "7z" => ("an archive", ", such as unzip or tar"),
        "csv" | "tsv" | "txt" => ("binary, or UTF-16 without a byte order mark", ", such as iconv"),
        _ => ("a binary file", ""),
    };
    format!("{name} ({}) cannot be read as text: it is {what}. Use a command{how}.", size_in_words(size))
}
