//! The window's own colours and Markdown styles, without a script.

use bobbin_domain::{Attachment, Author, Message, MessageStatus, Part, Role, Thread, safe_file_name, word};
use bobbin_render::safe_link;
use html_escape::encode_quoted_attribute as text;

use super::{Page, Style};

const TOKENS: &str = include_str!("../../../../ui/style/tokens.css");
const MARKDOWN: &str = include_str!("../../../../ui/markdown/markdown.css");
const LAYOUT: &str = include_str!("../../../../ui/style/export.css");
const DARK: &str = r#":root[data-theme="dark"]"#;
const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'";

pub struct Html;

/// The window sets its theme by script. Here the reader's system does.
fn with_system_theme(css: &str) -> String {
    let mut rules = css.split(DARK);
    let start = rules.next().unwrap_or_default().to_owned();
    rules.fold(start, |css, rule| css + "@media (prefers-color-scheme: dark) { :root" + &rule.replacen('}', "}}", 1))
}

impl Style for Html {
    fn start(page: &mut Page, threads: &[Thread]) {
        let title = if let [only] = threads { only.title.clone() } else { format!("{} threads", threads.len()) };
        page.add(format!(
            "<!doctype html>\n<html><head><meta charset=\"utf-8\">\n\
             <meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\">\n\
             <meta http-equiv=\"x-dns-prefetch-control\" content=\"off\"><meta name=\"referrer\" content=\"no-referrer\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <title>{}</title>\n<style>\n{}</style></head><body><main>\n",
            text(&title),
            with_system_theme(&[TOKENS, MARKDOWN, LAYOUT].concat()),
        ));
        if threads.len() > 1 {
            page.add(format!("<h1>{title}</h1><nav><ol>\n"));
            for (place, thread) in threads.iter().enumerate() {
                page.add(format!("<li><a href=\"#thread-{place}\" dir=\"auto\">{}</a></li>\n", text(&thread.title)));
            }
            page.add("</ol></nav>\n");
        }
    }

    fn title(page: &mut Page, thread: &Thread, place: usize) {
        page.add(format!("<h1 id=\"thread-{place}\" dir=\"auto\">{}</h1>\n", text(&thread.title)));
    }

    fn message(page: &mut Page, message: &Message, continues: bool) {
        let time = message.created_at.local("%Y-%m-%d %H:%M");
        page.add(format!("<article class=\"{}\">", word(&message.role)));
        match &message.author {
            Some(_) if continues => {}
            Some(Author { agent, colour, model, .. }) => {
                let initial: String = agent.chars().take(1).flat_map(char::to_uppercase).collect();
                page.add(format!(
                    "<header><i style=\"background: var(--{})\">{}</i><b dir=\"auto\">{}</b> {} <time>{time}</time></header>",
                    word(colour), text(&initial), text(agent), text(model),
                ));
            }
            None => page.add(format!("<time>{time}</time>")),
        }
        page.add("<div>");
        message.parts.iter().for_each(|one| part(page, one, message.role));
        if message.status != MessageStatus::Completed {
            page.add("<p class=\"note\">This answer was not finished.</p>");
        }
        page.add("</div></article>\n");
    }

    fn end(page: &mut Page) {
        page.add("</main></body></html>\n");
    }
}

fn markdown(source: &str) -> String {
    format!("<div class=\"markdown\">{}</div>", bobbin_render::html(source))
}

fn picture(page: &mut Page, media_type: &str, hash: &str) {
    page.add("<img alt=\"Image\" src=\"");
    page.add_data_url(media_type, hash);
    page.add("\">");
}

fn attached(page: &mut Page, attachment: &Attachment) {
    let name = text(&attachment.name);
    match (&attachment.file, page.text_of(attachment)) {
        (_, Some(all)) => {
            page.add(format!("<details><summary>Attached: {name}</summary><pre>{}</pre></details>", text(&all)))
        }
        (Some(hash), _) if attachment.is_image() => picture(page, &attachment.media_type, hash),
        (Some(hash), _) => {
            page.add(format!("<p><a download=\"{}\" href=\"", text(&safe_file_name(&attachment.name))));
            page.add_data_url("application/octet-stream", hash);
            page.add(format!("\">Attached: {name}</a></p>"));
        }
        (None, _) => page.add(format!("<p class=\"note\">Attached: {name}</p>")),
    }
}

fn part(page: &mut Page, part: &Part, role: Role) {
    match part {
        Part::Text { text: words } if role == Role::User => {
            page.add(format!("<p class=\"plain\" dir=\"auto\">{}</p>", text(words)))
        }
        Part::Text { text } => page.add(markdown(text)),
        Part::Reasoning { text } => {
            page.add(format!("<details><summary>Reasoning</summary>{}</details>", markdown(text)))
        }
        Part::ToolCall(call) => {
            let (arguments, output) = page.call(call);
            page.add(format!(
                "<details class=\"tool\"><summary>{}</summary><pre>{}</pre><pre>{}</pre></details>",
                text(&call.name),
                text(&arguments),
                text(&output),
            ));
            call.result().pictures().for_each(|image| picture(page, &image.media_type, &image.file));
        }
        Part::HostedCall(call) => {
            let summary = call.summary.as_deref().unwrap_or_default();
            page.add(format!("<p class=\"tool\">{} {}</p>", text(&call.name), text(summary)));
        }
        Part::Image(image) => picture(page, &image.media_type, &image.file),
        Part::Sources { sources } => {
            for source in sources.iter().filter(|source| safe_link(&source.url)) {
                let title = if source.title.is_empty() { &source.url } else { &source.title };
                page.add(format!(
                    "<a class=\"source\" href=\"{}\" dir=\"auto\">{}</a> ",
                    text(&source.url),
                    text(title)
                ));
            }
        }
        Part::Attachment(attachment) => attached(page, attachment),
        Part::Guarded(mark) => page.add(format!("<p class=\"note\">{}</p>", text(&mark.sentence))),
        Part::Damaged => page.add("<p class=\"note\">This message is damaged and cannot be read.</p>"),
    }
}
