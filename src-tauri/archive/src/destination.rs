use std::fs::File;
use std::io::Write;
use std::path::Path;

use bobbin_domain::{Error, ErrorCode, Result};

fn unwritable(target: impl std::fmt::Display, error: &std::io::Error) -> Error {
    let advice =
        format!("The export cannot be written to {target}. Check the folder, its permissions and its free space.");
    // The error's own text names a temporary file that the user never sees.
    Error::new(ErrorCode::Storage, advice).with_detail(error.kind())
}

pub fn unwritten(error: impl Into<std::io::Error>) -> Error {
    unwritable("its destination", &error.into())
}

/// The file appears whole or not at all.
pub async fn into_file(file: &Path, write: impl AsyncFnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let failed = |error| unwritable(file.display(), &error);
    // Renaming would replace a device, a pipe or a link, instead of writing to it.
    if file.metadata().is_ok_and(|found| !found.is_file()) {
        return write(&mut File::create(file).map_err(failed)?).await;
    }
    let target = file.canonicalize().or_else(|_| std::path::absolute(file)).map_err(failed)?;
    let mut draft = tempfile::NamedTempFile::new_in(target.with_file_name("")).map_err(failed)?;
    write(draft.as_file_mut()).await?;
    draft.as_file().sync_all().map_err(failed)?;
    draft.persist(target).map(drop).map_err(|error| failed(error.error))
}
