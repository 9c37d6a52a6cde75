use bobbin_domain::{Message, MessageStatus, Part, Thread, fenced};
use bobbin_render::safe_link;

use super::inert::{escaped, inert};
use super::{Page, Style};

pub struct Markdown;

fn picture(page: &mut Page, media_type: &str, hash: &str) {
    page.add("![Image](<");
    page.add_data_url(media_type, hash);
    page.add(">)\n\n");
}

impl Style for Markdown {
    fn title(page: &mut Page, thread: &Thread, _: usize) {
        page.add(format!("# {}\n\n", escaped(&thread.title)));
    }

    fn message(page: &mut Page, message: &Message, _: bool) {
        let time = message.created_at.local("%Y-%m-%d %H:%M");
        page.add(match &message.author {
            Some(author) if author.model.is_empty() => format!("## {}\n\n*{time}*\n\n", escaped(&author.agent)),
            Some(author) => format!("## {}\n\n*{time} · {}*\n\n", escaped(&author.agent), escaped(&author.model)),
            None => format!("## You\n\n*{time}*\n\n"),
        });
        message.parts.iter().for_each(|one| part(page, one));
        if message.status != MessageStatus::Completed {
            page.add("*This answer was not finished.*\n\n");
        }
    }
}

fn part(page: &mut Page, part: &Part) {
    match part {
        Part::Text { text } => page.add(format!("{}\n\n", inert(text))),
        Part::Reasoning { text } => {
            page.add(format!("<details><summary>Reasoning</summary>\n\n{}\n\n</details>\n\n", inert(text)));
        }
        Part::ToolCall(call) => {
            let (arguments, output) = page.call(call);
            page.add(format!("**Tool:** {}\n\n", escaped(&call.name)));
            page.add(format!("{}\n\n{}\n\n", fenced("json", &arguments), fenced("text", &output)));
            call.result().pictures().for_each(|image| picture(page, &image.media_type, &image.file));
        }
        Part::HostedCall(call) => {
            let summary = escaped(call.summary.as_deref().unwrap_or_default());
            page.add(format!("**Tool:** {} {summary}\n\n", escaped(&call.name)));
        }
        Part::Image(image) => picture(page, &image.media_type, &image.file),
        Part::Sources { sources } => {
            page.add("Sources:\n\n");
            for source in sources.iter().filter(|source| safe_link(&source.url)) {
                let title = if source.title.is_empty() { &source.url } else { &source.title };
                page.add(format!("- [{}](<{}>)\n", escaped(title), escaped(&source.url)));
            }
            page.add("\n");
        }
        Part::Attachment(attachment) => {
            page.add(format!("**Attached:** {}\n\n", escaped(&attachment.name)));
            match (&attachment.file, page.text_of(attachment)) {
                (_, Some(text)) => page.add(format!("{}\n\n", fenced("text", &text))),
                (Some(hash), _) if attachment.is_image() => picture(page, &attachment.media_type, hash),
                _ => {}
            }
        }
        Part::Guarded(mark) => page.add(format!("*{}*\n\n", escaped(&mark.sentence))),
        Part::Damaged => page.add("*This message is damaged and cannot be read.*\n\n"),
    }
}
