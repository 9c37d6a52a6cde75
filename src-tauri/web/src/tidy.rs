//! Links and tables in the form that makes good Markdown, of a size in keeping with the page's.

use dom_query::{Document, Matcher, NodeRef};
use url::Url;

/// A long base address is repeated in every link.
const MOST_LINK_BYTES: usize = 5_000_000;
/// Every row is padded to the widest.
const MOST_CELLS: usize = 1_000_000;

/// Makes links absolute, and drops those that lead nowhere else or would fill the text with data.
pub fn links(document: &Document, base: &Url) {
    let mut bytes = 0;
    let mut target = |node: &NodeRef, attribute| {
        let written = node.attr(attribute).filter(|written| !written.starts_with('#') && bytes < MOST_LINK_BYTES)?;
        let url = base.join(&written).ok()?;
        bytes += url.as_str().len();
        matches!(url.scheme(), "http" | "https" | "mailto").then_some(url)
    };
    for image in document.select("img").nodes() {
        image.remove_attr("title");
        match target(image, "src").filter(|_| !image.attr_or("alt", "").trim().is_empty()) {
            Some(url) => image.set_attr("src", url.as_str()),
            None => image.remove_from_parent(),
        }
    }
    for link in document.select("a").nodes() {
        let (url, text) = (target(link, "href"), link.text());
        link.remove_all_attrs();
        let is_blank = text.trim().is_empty() && link.find(&["img"]).is_empty();
        match url {
            Some(url) if !is_blank => link.set_attr("href", url.as_str()),
            // The mark beside a heading that links to it.
            _ if matches!(text.trim(), "¶" | "§" | "#") => link.remove_from_parent(),
            _ => link.rename("span"),
        }
    }
}

/// Markdown has no table without a header, so one of data gets its first row as that. One for layout stays as text.
pub fn tables(document: &Document) {
    let mut cells = 0_usize;
    for table in document.select("table").iter() {
        let rows = table.children().children();
        let width = rows.nodes().iter().map(|row| row.element_children().len()).max().unwrap_or(0);
        cells = cells.saturating_add(width.saturating_mul(rows.length()));
        if cells > MOST_CELLS {
            [rows.children(), rows, table.children(), table].iter().for_each(|part| part.rename("div"));
        }
    }
    let Ok(exempt) = Matcher::new("th, thead, table, pre, ul, ol, h1, h2, h3") else { return };
    for table in document.select("table").iter().filter(|table| !table.select_single_matcher(&exempt).exists()) {
        let cells = table.select_single("tr").select("td");
        if cells.length() > 1 {
            cells.rename("th");
        }
    }
}
