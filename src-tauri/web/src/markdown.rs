//! The part of a page that a reader came for, as Markdown. When in doubt it keeps: a model can skip a menu, but
//! cannot know what it was not shown.

use dom_query::{Document, Selection};
use dom_smoothie::{Config, Readability};
use htmd::HtmlToMarkdown;
use htmd::element_handler::{Element, HandlerResult, Handlers};
use htmd::options::{BulletListMarker, Options};
use url::Url;

use crate::content::Content;
use crate::dom::one_line;
use crate::tidy;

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
    document.select("title").remove();
    tidy::links(document, base.as_ref().unwrap_or(url));
    tidy::tables(document);
    let options = Options {
        bullet_list_marker: BulletListMarker::Dash,
        ul_bullet_spacing: 1,
        ol_number_spacing: 1,
        pad_table_cells: false,
        bare_pre_as_code_block: true,
        ..Options::default()
    };
    let converter =
        HtmlToMarkdown::builder().options(options).scripting_enabled(false).add_handler(vec!["a"], link).build();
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

/// A model copies an address as it is written, Markdown's backslashes included.
fn link(handlers: &dyn Handlers, element: &Element) -> Option<HandlerResult> {
    let mut link = handlers.fallback(element)?;
    if let Some((text, address)) = link.content.rsplit_once("](") {
        link.content = format!("{text}]({}", address.replace("\\&", "&").replace("\\(", "(").replace("\\)", ")"));
    }
    Some(link)
}
