//! A thread as one Markdown document that loads nothing when it is viewed.

use std::collections::HashMap;
use std::io::{Result, Write};

use base64::Engine;
use bobbin_domain::{Image, Message, MessageStatus, Part, Thread};
use bobbin_render::safe_link;

use crate::inert::{escaped, fenced, inert};

pub fn title(out: &mut impl Write, thread: &Thread) -> Result<()> {
    writeln!(out, "# {}\n", escaped(&thread.title))
}

pub type Files = HashMap<String, Vec<u8>>;

fn picture(out: &mut impl Write, image: &Image, files: &Files) -> Result<()> {
    let data = base64::engine::general_purpose::STANDARD.encode(&files[&image.file]);
    writeln!(out, "![Image](<data:{};base64,{data}>)\n", escaped(&image.media_type))
}

/// `files` has the bytes of all the message's files, by their hashes.
pub fn message(out: &mut impl Write, message: &Message, files: &Files) -> Result<()> {
    let time = message.created_at.local("%Y-%m-%d %H:%M");
    match &message.author {
        Some(author) => writeln!(out, "## {}\n\n*{time} · {}*\n", escaped(&author.agent), escaped(&author.model))?,
        None => writeln!(out, "## You\n\n*{time}*\n")?,
    }
    for part in &message.parts {
        match part {
            Part::Text { text } => writeln!(out, "{}\n", inert(text))?,
            Part::Reasoning { text } => {
                writeln!(out, "<details><summary>Reasoning</summary>\n\n{}\n\n</details>\n", inert(text))?;
            }
            Part::ToolCall(call) => {
                writeln!(out, "**Tool:** {}\n", escaped(&call.name))?;
                let arguments = call.parsed_arguments().map_or(call.arguments.clone(), |value| value.to_string());
                let result = call.result();
                let whole = result.whole.as_ref().map(|hash| String::from_utf8_lossy(&files[hash]));
                let output = whole.unwrap_or(result.output.as_str().into());
                writeln!(out, "{}\n\n{}\n", fenced("json", &arguments), fenced("text", &output))?;
                result.pictures().try_for_each(|image| picture(out, image, files))?;
            }
            Part::HostedCall(call) => {
                let summary = escaped(call.summary.as_deref().unwrap_or_default());
                writeln!(out, "**Tool:** {} {summary}\n", escaped(&call.name))?;
            }
            Part::Image(image) => picture(out, image, files)?,
            Part::Sources { sources } => {
                writeln!(out, "Sources:\n")?;
                for source in sources.iter().filter(|source| safe_link(&source.url)) {
                    let title = if source.title.is_empty() { &source.url } else { &source.title };
                    writeln!(out, "- [{}](<{}>)", escaped(title), escaped(&source.url))?;
                }
                writeln!(out)?;
            }
            Part::Attachment(attachment) => {
                writeln!(out, "**Attached:** {}\n\n{}\n", escaped(&attachment.name), fenced("text", &attachment.text))?;
            }
            Part::Damaged => writeln!(out, "*This message is damaged and cannot be read.*\n")?,
        }
    }
    if message.status != MessageStatus::Completed {
        writeln!(out, "*This answer was not finished.*\n")?;
    }
    Ok(())
}
