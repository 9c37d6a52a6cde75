//! Threads for people to read: the branch on show, as one document that loads nothing.

mod html;
mod inert;
mod markdown;

use std::collections::HashMap;
use std::io::Write;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use bobbin_domain::{Attachment, Message, Result, Thread, ThreadId, ToolCall, limits};
use bobbin_store::{Detail, Store};

pub use self::html::Html;
pub use self::markdown::Markdown;
use crate::destination::unwritten;
use crate::{Tally, Transfer};

pub trait Style {
    fn start(_page: &mut Page, _threads: &[Thread]) {}
    /// `place` counts the threads.
    fn title(page: &mut Page, thread: &Thread, place: usize);
    /// `continues` if the message before is part of the same answer.
    fn message(page: &mut Page, message: &Message, continues: bool);
    fn end(_page: &mut Page) {}
}

/// A stretch of the document, with gaps where files go. Those are too large to hold.
#[derive(Default)]
pub struct Page {
    text: String,
    /// Where each goes in the text, as Base64, and its hash.
    files: Vec<(usize, String)>,
    /// The message's long outputs and short text files, by their hashes.
    texts: HashMap<String, String>,
}

impl Page {
    fn add(&mut self, text: impl AsRef<str>) {
        self.text += text.as_ref();
    }

    fn add_data_url(&mut self, media_type: &str, hash: &str) {
        let is_plain = media_type.bytes().all(|c| c.is_ascii_alphanumeric() || b"/+.-".contains(&c));
        self.add(format!("data:{};base64,", if is_plain { media_type } else { "application/octet-stream" }));
        self.files.push((self.text.len(), hash.into()));
    }

    /// The call's arguments and its whole output.
    fn call(&self, call: &ToolCall) -> (String, String) {
        let result = call.result();
        let output = result.whole.as_ref().and_then(|hash| self.texts.get(hash)).unwrap_or(&result.output);
        (call.parsed_arguments().map_or(call.arguments.clone(), |value| value.to_string()), output.clone())
    }

    fn text_of(&self, attachment: &Attachment) -> Option<String> {
        self.texts.get(attachment.file.as_ref()?).cloned()
    }

    async fn load_texts(&mut self, store: &Store, message: &Message) {
        let is_short_text =
            |file: &&Attachment| file.media_type.starts_with("text/") && file.bytes <= limits::INLINE_BYTES;
        let attached = message.attachments().filter(is_short_text).filter_map(|file| file.file.clone());
        self.texts.clear();
        for hash in message.tool_calls().filter_map(|call| call.result().whole.clone()).chain(attached) {
            let bytes = async { store.read().await?.file(&hash).await }.await;
            self.texts.extend(bytes.ok().and_then(|bytes| String::from_utf8(bytes).ok()).map(|text| (hash, text)));
        }
    }

    async fn pour(&mut self, transfer: &Transfer, out: &mut impl Write) -> Result<()> {
        let mut written = 0;
        for (at, hash) in self.files.drain(..) {
            out.write_all(&self.text.as_bytes()[written..at]).map_err(unwritten)?;
            written = at;
            transfer.each_piece(&hash, |piece| out.write_all(BASE64_STANDARD.encode(piece).as_bytes())).await?;
        }
        out.write_all(&self.text.as_bytes()[written..]).map_err(unwritten)?;
        self.text.clear();
        Ok(())
    }
}

/// A page at a time, so that neither memory nor a read transaction grows with a thread.
pub async fn write<S: Style>(transfer: &Transfer, ids: &[ThreadId], out: &mut impl Write) -> Result<()> {
    let (store, mut page, mut threads) = (&transfer.store, Page::default(), Vec::new());
    let mut tally = Tally::of(transfer, ids).await?;
    for id in ids {
        threads.push(store.read().await?.thread(id).await?);
    }
    S::start(&mut page, &threads);
    for (place, thread) in threads.iter().enumerate() {
        S::title(&mut page, thread, place);
        let (mut depths, mut last_answer) = (0..store.read().await?.length(thread.branch).await?, (None, None));
        while !depths.is_empty() {
            let messages = store.read().await?.next_messages(thread.branch, &mut depths, Detail::Neutral).await?;
            for message in messages.iter().filter(|message| message.counts()) {
                page.load_texts(store, message).await;
                let answer = (message.run_id.clone(), message.author.clone());
                S::message(&mut page, message, answer.0.is_some() && answer == last_answer);
                last_answer = answer;
                page.pour(transfer, out).await?;
            }
            tally.add(messages.len())?;
        }
    }
    S::end(&mut page);
    page.pour(transfer, out).await
}
