//! The part of a page that a reader came for, as Markdown. When in doubt it keeps: a model can skip a menu, but
//! cannot know what it was not shown.

use dom_query::{Document, Matcher, NodeRef, Selection};
use dom_smoothie::{Config, Readability};
use htmd::HtmlToMarkdown;
use htmd::options::{BulletListMarker, Options};
use url::Url;

use crate::content::Content;
use crate::dom::one_line;

const NEVER_TEXT: &str = "svg, canvas, iframe, object, embed, audio, video, select, input, datalist, link, meta";
const FURNITURE: &str = "nav, dialog, [hidden]:not([hidden=until-found], [role=tabpanel]), [role=navigation], \
    [role=banner], [role=contentinfo], [role=search], [role=dialog], button:not([aria-expanded]), \
    :is(header, footer, aside):not(main *, article *, section *, [role=main] *)";
const LONGEST_TITLE: usize = 200;
/// With fewer characters than this, a part of a page is not its content.
const LITTLE: usize = 100;
/// Above this, looking for an article takes seconds.
const MOST_NODES_SCORED: usize = 50_000;

pub fn convert(document: &Document, url: &Url) -> Result<Content, String> {
    let base = document.select_single("base[href]").attr("href").and_then(|href| url.join(&href).ok());
    document.select(NEVER_TEXT).remove();
    let title = ["title", "h1"].into_iter().map(|tag| one_line(&document.select_single(tag).text(), LONGEST_TITLE));
    let title = title.into_iter().find(|title| !title.is_empty());
    settle_links(document, base.as_ref().unwrap_or(url));
    head_tables(document);
    let options = Options {
        bullet_list_marker: BulletListMarker::Dash,
        ul_bullet_spacing: 1,
        ol_number_spacing: 1,
        pad_table_cells: false,
        bare_pre_as_code_block: true,
        ..Options::default()
    };
    let converter =
        HtmlToMarkdown::builder().options(options).scripting_enabled(false).skip_tags(vec!["title"]).build();
    let markdown = converter.convert(main_content(document).as_str());
    Ok(Content { title, markdown: markdown.map_err(|error| format!("The page cannot be read ({error})."))? })
}

fn main_content(whole: &Document) -> String {
    let page = whole.clone();
    page.select(FURNITURE).remove();
    let (body, main) = (page.select_single("body"), page.select("main, [role=main]"));
    let whole = whole.select_single("body");
    if length(&body) == 0 || (length(&body) < LITTLE && length(&whole) > 10 * LITTLE) {
        return whole.html().to_string();
    }
    if main.length() == 1 && length(&main) >= LITTLE.min(length(&body)) {
        return main.html().to_string();
    }
    article(&page).unwrap_or_else(|| body.html().to_string())
}

/// For a page that does not mark its content. None unless it has most of the text and all tables and code.
fn article(page: &Document) -> Option<String> {
    if page.tree.len() > MOST_NODES_SCORED {
        return None;
    }
    // Classes name the language of code.
    let config = Config { keep_classes: true, disable_json_ld: true, ..Config::default() };
    let mut reader = Readability::with_document(page.clone(), None, Some(config)).ok()?;
    let html = reader.is_probably_readable().then(|| reader.parse().ok())??.content;
    let article = Document::from(html.clone());
    let keeps = |what| article.select(what).length() >= page.select(what).length();
    let is_most = length(&article.select("body")) * 3 >= length(&page.select("body")) * 2;
    (is_most && keeps("pre") && keeps("th")).then(|| html.to_string())
}

fn length(part: &Selection) -> usize {
    part.text().chars().filter(|c| !c.is_whitespace()).count()
}

/// Makes links absolute, and drops those that lead nowhere else or would fill the text with data.
fn settle_links(document: &Document, base: &Url) {
    let target = |node: &NodeRef, attribute| {
        let written = node.attr(attribute).filter(|written| !written.starts_with('#'))?;
        base.join(&written).ok().filter(|url| matches!(url.scheme(), "http" | "https" | "mailto"))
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
fn head_tables(document: &Document) {
    let Ok(exempt) = Matcher::new("th, thead, table, pre, ul, ol, h1, h2, h3") else { return };
    for table in document.select("table").iter().filter(|table| !table.select_single_matcher(&exempt).exists()) {
        let cells = table.select_single("tr").select("td");
        if cells.length() > 1 {
            cells.rename("th");
        }
    }
}
