//! The walk is our own because `ignore`'s opens paths by name, which a swapped link could lead out of the folder.

use std::io::{self, Read};
use std::path::Path;
use std::time::{Duration, Instant};

use cap_fs_ext::DirExt;
use cap_std::fs::{Dir, File};
use grep_matcher::Matcher;
use grep_regex::{RegexMatcher, RegexMatcherBuilder};
use grep_searcher::{BinaryDetection, Searcher, SearcherBuilder, sinks};
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use unicode_normalization::UnicodeNormalization;

use crate::folder::{is_regenerated, join};
use crate::{Folder, Reading, disk, text, words};

const MOST_MATCHES: usize = 200;
const MOST_CHARACTERS: usize = 24_000;
/// So that one log cannot crowd out every other file.
const MOST_IN_A_FILE: usize = 20;
const EXCERPT_BYTES: usize = 240;
const LONGEST_LINE: usize = 1 << 25;
const MOST_RULE_BYTES: u64 = 1 << 20;
const MOST_LEVELS: usize = 100;
const TIME_LIMIT: Duration = Duration::from_secs(20);

struct Search {
    matcher: RegexMatcher,
    searcher: Searcher,
    /// Of each folder on the way here, the innermost last.
    rules: Vec<Gitignore>,
    deadline: Instant,
    text: String,
    matches: usize,
    is_cut: bool,
    unread: usize,
}

impl Folder {
    /// Lines and file names that match. Case counts only in a regular expression that has a capital.
    pub fn search(&self, query: &str, path: Option<&str>, is_regex: bool) -> Result<Reading, String> {
        let name = self.resolve(path.unwrap_or("."))?;
        let mut search = Search::new(query, is_regex)?;
        let failed = |error| words::failure(&name, &error);
        if self.dir.metadata(&name).map_err(failed)?.is_dir() {
            let above = Path::new(&name).ancestors().skip(1).map(|above| above.to_string_lossy());
            let above = above.filter_map(|above| Some(rules(&self.dir.open_dir(format!("./{above}")).ok()?, &above)));
            search.rules = above.collect();
            search.rules.reverse();
            // A folder that was asked for by name is searched, whatever the rules above say of it.
            search.rules.retain(|rules| !rules.matched_path_or_any_parents(&name, true).is_ignore());
            search.folder(&self.dir.open_dir(&name).map_err(failed)?, &name).map_err(failed)?;
        } else {
            search.file(disk::open_file(&self.dir, &name).map_err(failed)?, &name, MOST_MATCHES).map_err(failed)?;
        }
        Ok(search.into_reading())
    }
}

impl Search {
    fn new(query: &str, is_regex: bool) -> Result<Self, String> {
        let query = query.trim_end_matches(['\r', '\n']);
        if query.is_empty() || query.contains('\n') {
            return Err("The query must be one line of text, and not empty.".into());
        }
        let mut matcher = RegexMatcherBuilder::new();
        matcher.fixed_strings(!is_regex).case_insensitive(!is_regex).case_smart(is_regex).multi_line(true).crlf(true);
        let mut spellings = vec![query.to_owned()];
        if !is_regex && !query.is_ascii() {
            // macOS writes é as e and an accent, above all in file names.
            spellings.extend([query.nfc().collect(), query.nfd().collect::<String>()]);
        }
        let matcher =
            matcher.build_many(&spellings).map_err(|error| format!("The regular expression is not valid: {error}"))?;
        let searcher = SearcherBuilder::new()
            .line_terminator(grep_matcher::LineTerminator::crlf())
            .binary_detection(BinaryDetection::quit(0))
            .heap_limit(Some(LONGEST_LINE))
            .bom_sniffing(false)
            .build();
        let deadline = Instant::now() + TIME_LIMIT;
        Ok(Self {
            matcher,
            searcher,
            deadline,
            rules: vec![],
            text: String::new(),
            matches: 0,
            is_cut: false,
            unread: 0,
        })
    }

    fn folder(&mut self, dir: &Dir, path: &str) -> io::Result<()> {
        let entries = dir.entries()?.map(|entry| entry.and_then(|entry| Ok((entry.file_name(), entry.file_type()?))));
        let mut entries = entries.collect::<io::Result<Vec<_>>>()?;
        entries.sort_by(|(a, _), (b, _)| a.cmp(b));
        self.rules.push(rules(dir, path));
        for (name, kind) in entries {
            if self.is_cut || Instant::now() > self.deadline {
                break;
            }
            let shown = name.to_string_lossy();
            let path = join(path, &shown);
            if name == ".git" || self.ignores(&path, kind.is_dir()) {
                continue;
            }
            if self.matcher.is_match(shown.as_bytes()) == Ok(true) {
                self.found(&format!("{path}{} (the name matches)", if kind.is_dir() { "/" } else { "" }));
            }
            let outcome = if kind.is_file() {
                disk::open_file(dir, &name).and_then(|file| self.file(file, &path, MOST_IN_A_FILE))
            } else if !kind.is_dir() {
                Ok(())
            } else if self.rules.len() > MOST_LEVELS {
                Err(io::Error::other("too deep"))
            } else {
                let inner = dir.open_dir_nofollow(&name);
                inner.and_then(|inner| if is_regenerated(&name, &inner) { Ok(()) } else { self.folder(&inner, &path) })
            };
            self.unread += usize::from(outcome.is_err());
        }
        self.rules.pop();
        Ok(())
    }

    fn ignores(&self, path: &str, is_dir: bool) -> bool {
        let mut verdicts = self.rules.iter().rev().map(|rules| rules.matched(path, is_dir));
        verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
    }

    fn file(&mut self, file: File, path: &str, most: usize) -> io::Result<()> {
        let Some(text) = text::stream(Until(self.deadline, file))? else { return Ok(()) };
        let mut lines = Vec::new();
        let sink = sinks::Lossy(|number, line| {
            lines.push(format!("{path}:{number}: {}", excerpt(&self.matcher, line)));
            Ok(lines.len() <= most)
        });
        let outcome = self.searcher.search_reader(&self.matcher, text, sink);
        lines.iter().take(most).for_each(|line| self.found(line));
        if lines.len() > most && !self.is_cut {
            self.text += &format!("[{} has more matches.]\n", words::one_line(path));
        }
        outcome
    }

    fn found(&mut self, line: &str) {
        self.is_cut |= self.matches == MOST_MATCHES || self.text.len() > MOST_CHARACTERS;
        if !self.is_cut {
            self.matches += 1;
            self.text += &(words::one_line(line) + "\n");
        }
    }

    fn into_reading(mut self) -> Reading {
        if self.is_cut {
            self.text += "[There are more matches. Narrow the query or the path.]\n";
        } else if Instant::now() > self.deadline {
            self.text += "[The search ran out of time before the end. Narrow the path.]\n";
        } else if self.matches == 0 {
            self.text += "[No matches. Binary files, ignored files and generated folders were not searched.]\n";
        }
        if self.unread > 0 {
            self.text += &format!("[{} could not be read to the end.]", words::count(self.unread, "entry", "entries"));
        }
        let note = words::count(self.matches, "match", "matches");
        Reading { text: self.text.trim_end().into(), note: if self.is_cut { format!("over {note}") } else { note } }
    }
}

/// A reader that gives up at a deadline, for one file can outlast it.
struct Until(Instant, File);

impl Read for Until {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if Instant::now() > self.0 { Ok(0) } else { self.1.read(buffer) }
    }
}

fn rules(dir: &Dir, path: &str) -> Gitignore {
    let mut rules = GitignoreBuilder::new(if path.is_empty() || path == "." { ".".into() } else { format!("{path}/") });
    let mut bytes = Vec::new();
    // As in git, rules that cannot be read or understood ignore nothing.
    let _ = disk::open_file(dir, ".gitignore").and_then(|file| file.take(MOST_RULE_BYTES).read_to_end(&mut bytes));
    for line in text::decode(&bytes).iter().flat_map(|(text, _)| text.lines()) {
        let _ = rules.add_line(None, line);
    }
    rules.build().unwrap_or_else(|_| Gitignore::empty())
}

/// The line, or of a long one the part around its first match.
fn excerpt(matcher: &RegexMatcher, line: &str) -> String {
    let line = line.trim_end_matches(['\r', '\n']);
    let at = matcher.find(line.as_bytes()).ok().flatten().map_or(0, |found| found.start());
    let start = at.saturating_sub(EXCERPT_BYTES / 3).min(line.len().saturating_sub(EXCERPT_BYTES));
    let (start, end) = (line.floor_char_boundary(start), line.ceil_char_boundary(start + EXCERPT_BYTES));
    let mark = |is_cut| if is_cut { "…" } else { "" };
    format!("{}{}{}", mark(start > 0), &line[start..end], mark(end < line.len()))
}
