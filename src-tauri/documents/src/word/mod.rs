//! A Word document as Markdown-like text.

mod body;
mod lists;
mod styles;

use std::io::{Cursor, Read};

use bobbin_domain::counted;
use encoding_rs::UTF_8;
use roxmltree::Node;
use zip::ZipArchive;
use zip::result::ZipError;

use crate::{Document, damaged, kind};

/// Several times the markup of a document with 5,000 pages.
const PART_BYTES: u64 = 300 << 20;

pub fn read(bytes: &[u8]) -> Result<Document, String> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(broken)?;
    let main = kind::word_body(&archive).ok_or_else(|| broken(()))?;
    let mut load = |name: &str| part(&mut archive, name);
    let (main, styles, numbering) = (load(&main)?, load("word/styles.xml")?, load("word/numbering.xml")?);
    let notes = [load("word/footnotes.xml")?, load("word/endnotes.xml")?];
    let parse = |xml| roxmltree::Document::parse(xml).map_err(broken);
    let (main, styles, numbering) = (parse(&main)?, parse(&styles)?, parse(&numbering)?);
    let notes = [parse(&notes[0])?, parse(&notes[1])?];

    let mut writer =
        body::Writer::new(styles::Styles::of(styles.root_element()), lists::Lists::of(numbering.root_element()));
    let text = writer.document(main.root_element(), notes.each_ref().map(|notes| notes.root_element()));
    if text.is_empty() {
        return Err("has no text. If it holds scans or pictures, use them as images.".into());
    }
    let words = text.split_whitespace().filter(|word| word.contains(char::is_alphanumeric)).count();
    Ok(Document::plain(text, counted(words, "word")))
}

fn broken<E>(_: E) -> String {
    damaged("Word document")
}

/// A part that the document lacks is read as an empty one.
fn part(archive: &mut ZipArchive<Cursor<&[u8]>>, name: &str) -> Result<String, String> {
    let entry = match archive.by_name(name) {
        Err(ZipError::FileNotFound) => return Ok("<none/>".into()),
        entry => entry.map_err(broken)?,
    };
    if entry.size() > PART_BYTES {
        return Err(format!("unpacks to more than {} MB. Split it into smaller files.", PART_BYTES >> 20));
    }
    let mut bytes = Vec::new();
    entry.take(PART_BYTES).read_to_end(&mut bytes).map_err(broken)?;
    Ok(UTF_8.decode(&bytes).0.into_owned())
}

// Names are matched without their namespace, which differs between Word's strict and usual formats.

fn children<'a>(node: Node<'a, 'a>, name: &str) -> impl Iterator<Item = Node<'a, 'a>> {
    node.children().filter(move |child| child.tag_name().name() == name)
}

fn child<'a>(node: Node<'a, 'a>, path: &[&str]) -> Option<Node<'a, 'a>> {
    path.iter().try_fold(node, |node, name| children(node, name).next())
}

fn attribute<'a>(node: Node<'a, 'a>, name: &str) -> Option<&'a str> {
    node.attributes().find(|attribute| attribute.name() == name).map(|attribute| attribute.value())
}

fn value<'a>(node: Node<'a, 'a>, path: &[&str]) -> Option<&'a str> {
    attribute(child(node, path)?, "val")
}
