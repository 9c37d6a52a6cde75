//! From the bytes of an answer to text for a model.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use mime::Mime;
use url::Url;

use crate::transfer::Body;
use crate::{dom, markdown};

/// How far into a page its `<meta>` may name the charset.
const HEAD: usize = 1 << 13;
/// How much the slow detector sees, from the first byte that is not ASCII.
const SAMPLE: usize = 1 << 16;

/// What the server says of its answer.
#[derive(Clone, Copy, Default)]
pub struct Label {
    /// None if it does not know.
    is_html: Option<bool>,
    charset: Option<&'static Encoding>,
}

pub struct Content {
    pub title: Option<String>,
    pub markdown: String,
}

impl Label {
    pub fn may_be_document(self) -> bool {
        self.is_html.is_none()
    }

    /// Fails for a type that Bobbin cannot read, before it is downloaded.
    pub fn read(content_type: Option<&str>) -> Result<Self, String> {
        let Some(kind) = content_type.and_then(media_type) else { return Ok(Self::default()) };
        let is_html = match (kind.type_().as_str(), kind.suffix().unwrap_or(kind.subtype()).as_str()) {
            _ if matches!(kind.subtype().as_str(), "html" | "xhtml") => Some(true),
            (_, "octet-stream" | "pdf" | "x-pdf" | "msword") | ("image", "png" | "jpeg" | "gif" | "webp" | "bmp") => {
                None
            }
            (_, subtype)
                if ["vnd.openxmlformats", "vnd.ms-excel", "vnd.oasis"]
                    .iter()
                    .any(|office| subtype.starts_with(office)) =>
            {
                None
            }
            ("text", _) | (_, "json" | "xml" | "yaml") => Some(false),
            (_, "javascript" | "x-javascript" | "x-ndjson" | "jsonl" | "x-yaml" | "toml" | "csv" | "sql" | "x-sh") => {
                Some(false)
            }
            _ => return Err(not_text(kind.essence_str())),
        };
        Ok(Self { is_html, charset: charset(&kind) })
    }
}

impl Content {
    /// Blocks.
    pub fn read(body: &Body, label: Label, url: &Url) -> Result<Self, String> {
        let bytes = &body.bytes[..];
        let head = Encoding::decode(UTF_8, &bytes[..bytes.len().min(HEAD)]).0.trim_start().to_ascii_lowercase();
        let is_html = label.is_html.unwrap_or_else(|| head.starts_with("<!doctype html") || head.starts_with("<html"));
        let declared = label.charset.or_else(|| is_html.then(|| meta_charset(&head)).flatten());
        // A byte order mark overrules both.
        let (text, ..) = declared.unwrap_or_else(|| guess(bytes)).decode(bytes);
        if !is_html && (text.contains('\0') || text.starts_with("%PDF-")) {
            return Err(not_text("a binary file"));
        }
        let (mut content, is_cut) = if is_html {
            let (document, is_cut) = dom::parse(&text);
            (markdown::convert(&document, url)?, is_cut)
        } else {
            (Self { title: None, markdown: text.into_owned() }, false)
        };
        if content.markdown.trim().is_empty() {
            let why = if is_html { " It may need JavaScript, which is not run." } else { "" };
            content.markdown = format!("[The page has no text.{why}]");
        }
        if is_cut || body.is_cut {
            content.markdown += "\n\n[The page is too large or too deeply nested, so only its start was read.]";
        }
        Ok(content)
    }
}

fn not_text(what: &str) -> String {
    format!("That is {what}, which cannot be read as text. Look for a web page of it, or download it with a command.")
}

/// A faulty parameter does not cost the type.
fn media_type(text: &str) -> Option<Mime> {
    text.parse().ok().or_else(|| text.split([';', ',']).next()?.trim().parse().ok())
}

fn charset(kind: &Mime) -> Option<&'static Encoding> {
    Encoding::for_label_no_replacement(kind.get_param(mime::CHARSET)?.as_str().as_bytes())
}

fn meta_charset(head: &str) -> Option<&'static Encoding> {
    let (document, _) = dom::parse(head);
    let found = document.select("meta[charset], meta[http-equiv=content-type]").iter().find_map(|meta| {
        match meta.attr("charset") {
            Some(name) => Encoding::for_label_no_replacement(name.as_bytes()),
            None => charset(&media_type(&meta.attr("content")?)?),
        }
    });
    // A page whose `<meta>` could be read as ASCII is not UTF-16, whatever it says.
    found.map(Encoding::output_encoding)
}

fn guess(bytes: &[u8]) -> &'static Encoding {
    match str::from_utf8(bytes) {
        Err(error) if error.error_len().is_some() => {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(&bytes[..bytes.len().min(error.valid_up_to() + SAMPLE)], false);
            detector.guess(None, Utf8Detection::Deny)
        }
        _ => UTF_8,
    }
}
