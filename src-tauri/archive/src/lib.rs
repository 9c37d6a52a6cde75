//! Threads as files.

mod inert;
mod markdown;

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use bobbin_domain::{Error, ErrorCode, Result, ThreadId};
use bobbin_store::{Detail, Store};

const PAGE: u32 = 1000;

fn unwritable(target: impl std::fmt::Display, error: &std::io::Error) -> Error {
    let advice =
        format!("The export cannot be written to {target}. Check the folder, its permissions and its free space.");
    // The error's own text names a temporary file that the user never sees.
    Error::new(ErrorCode::Storage, advice).with_detail(error.kind())
}

/// The file appears whole or not at all.
pub async fn export_markdown(store: &Store, threads: &[ThreadId], file: &Path) -> Result<()> {
    let failed = |error| unwritable(file.display(), &error);
    // Renaming would replace a device, a pipe or a link, instead of writing to it.
    if file.metadata().is_ok_and(|found| !found.is_file()) {
        return write_markdown(store, threads, &mut File::create(file).map_err(failed)?).await;
    }
    let target = file.canonicalize().or_else(|_| std::path::absolute(file)).map_err(failed)?;
    let mut draft = tempfile::NamedTempFile::new_in(target.with_file_name("")).map_err(failed)?;
    write_markdown(store, threads, draft.as_file_mut()).await?;
    draft.as_file().sync_all().map_err(failed)?;
    draft.persist(target).map(drop).map_err(|error| failed(error.error))
}

/// A page at a time, so that neither memory nor a read transaction grows with the thread.
pub async fn write_markdown(store: &Store, threads: &[ThreadId], out: &mut (impl Write + Send)) -> Result<()> {
    let failed = |error| unwritable("its destination", &error);
    let mut out = BufWriter::new(out);
    for id in threads {
        let mut reader = store.read().await?;
        let (thread, length) = (reader.thread(id).await?, reader.length(id).await?);
        drop(reader);
        markdown::title(&mut out, &thread).map_err(failed)?;
        for start in (0..length).step_by(PAGE as usize) {
            let messages = store.read().await?.messages(id, start..length.min(start + PAGE), Detail::Neutral).await?;
            for message in messages.iter().filter(|message| message.counts()) {
                let mut files = markdown::Files::new();
                for hash in message.files() {
                    let bytes = store.read().await?.file(&hash).await?;
                    files.insert(hash, bytes);
                }
                markdown::message(&mut out, message, &files).map_err(failed)?;
            }
        }
    }
    out.flush().map_err(failed)
}

/// A file name for a thread's export that every system accepts.
pub fn file_name(title: &str) -> String {
    let words = title.split(|c: char| c.is_whitespace() || c.is_control() || r#"/\:*?"<>|…"#.contains(c));
    let name = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    match name[..name.floor_char_boundary(120)].trim_matches(['.', ' ']) {
        "" => "Thread.md".into(),
        name => format!("{name}.md"),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_title_cannot_steer_the_file_elsewhere() {
        assert_eq!(super::file_name("../../etc: what? 北京"), "etc what 北京.md");
        assert_eq!(super::file_name("???"), "Thread.md");
    }
}
