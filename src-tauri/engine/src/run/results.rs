//! A tool's output as it is stored: the model's share in the message, and all that is large beside it.

use bobbin_domain::{Changes, Image, Outcome, Result, ThreadId, ToolResult, limits, trimmed};
use bobbin_store::Writer;
use bobbin_tools::Output;

/// Undo knows the rest.
const LISTED_CHANGES: usize = 40;

pub async fn keep(
    writer: &mut Writer,
    thread: &ThreadId,
    folder: &Option<String>,
    output: Output,
    duration_ms: u64,
) -> Result<ToolResult> {
    let Output { text, is_error, note, images, sources, changes: mut files, diff, pictures } = output;
    let (images, pictures) = (keep_images(writer, thread, images).await?, keep_images(writer, thread, pictures).await?);
    let count = files.len();
    files.truncate(LISTED_CHANGES);
    let changes = (count > 0).then(|| Changes { folder: folder.clone(), files, count, diff, pictures, undone: false });
    let outcome = if is_error { Outcome::Failed } else { Outcome::Succeeded };
    Ok(ToolResult { duration_ms, note, images, sources, changes, ..ToolResult::new(outcome, text) })
}

async fn keep_images(writer: &mut Writer, thread: &ThreadId, images: Vec<(String, Vec<u8>)>) -> Result<Vec<Image>> {
    let mut kept = Vec::new();
    for (media_type, bytes) in images {
        kept.push(Image { file: writer.save_file(thread, &bytes).await?, media_type });
    }
    Ok(kept)
}

pub async fn trim(writer: &mut Writer, thread: &ThreadId, result: &mut ToolResult) -> Result<()> {
    if result.whole.is_none()
        && let Some((most_bytes, _)) = result.output.char_indices().nth(limits::OUTPUT_CHARS)
    {
        result.whole = Some(writer.save_file(thread, result.output.as_bytes()).await?);
        result.output = trimmed(&result.output, most_bytes).into_owned();
    }
    Ok(())
}
