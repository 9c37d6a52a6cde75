use bobbin_documents::Content;
use bobbin_domain::{Approval, Grant, Offer, Preview, Proposal, ProposalId, Source, counted};
use bobbin_web::{Fetched, Site};
use serde_json::json;
use url::Url;

use super::{BuiltIn, Group, property};
use crate::{Access, Done, Output, Plan, Request, Scene};

/// Within what a model is sent of any output.
const PAGE_CHARS: usize = 24_000;

pub static FETCH_URL: BuiltIn = BuiltIn {
    name: "fetch_url",
    group: Group::Pages,
    title: "Read",
    done: "Read",
    subject: "url",
    default_approval: Approval::Ask,
    access: Access::None,
    description: "Reads a web page as Markdown, or a PDF, document or image. A long page comes a part at a time.",
    required: &["url"],
    properties: || {
        json!({
            "url": property("string", "An http or https address."),
            "offset": property("integer", "How many characters to skip."),
        })
    },
    plan: |request| Box::pin(plan_fetch(request)),
};

pub static WEB_SEARCH: BuiltIn = BuiltIn {
    name: "web_search",
    group: Group::Search,
    title: "Search the web for",
    done: "Searched the web for",
    subject: "query",
    default_approval: Approval::Allow,
    description: "Searches the web, and returns titles, addresses and excerpts. Cite what you use as Markdown links.",
    required: &["query"],
    properties: || json!({ "query": property("string", "What to look for.") }),
    plan: |request| Box::pin(plan_search(request)),
    ..FETCH_URL
};

fn grant_for(site: &Site) -> Grant {
    let name = site.name.clone();
    if site.private { Grant::PrivateSite { name } } else { Grant::Site { name } }
}

fn may_read(request: &Request, site: &Site) -> bool {
    let approved = request.approved.as_ref().map(|approved| &approved.preview);
    matches!(approved, Some(Preview::Address { site: name, private, .. }) if *name == site.name && *private == site.private)
        || request.scene.grants.contains(&grant_for(site))
        || !site.private && request.may(&Grant::PublicSites)
}

fn proposal(url: &Url, site: Site) -> Proposal {
    let mut offers = vec![Offer::of("this site", [grant_for(&site)])];
    offers.extend((!site.private).then(|| Offer::of("all public sites", [Grant::PublicSites])));
    let caution = "This address is on your own computer or network, where pages often trust whoever asks.";
    Proposal {
        id: ProposalId::generate(),
        action: "read".into(),
        subject: site.name.clone(),
        undo: None,
        cautions: Vec::from_iter(site.private.then(|| caution.into())),
        preview: Preview::Address { url: url.to_string(), site: site.name, private: site.private },
        offers,
        seal: url.to_string(),
    }
}

async fn plan_fetch(request: Request) -> Result<Plan, String> {
    // After a redirect that needed approval it goes on from there, so that no address is asked twice.
    let address = request.approved.as_ref().map_or_else(|| request.text("url"), |approved| approved.seal.clone());
    let (url, site) = bobbin_web::parse(&address)?;
    if request.approved.is_none() && !may_read(&request, &site) {
        return Ok(Plan::ask(proposal(&url, site)));
    }
    Ok(Plan::run(async move |_| {
        let (url, title, markdown) = match bobbin_web::fetch(url, &|site| may_read(&request, site)).await? {
            Fetched::NeedsApproval { url, site } => return Ok(Done::Ask(Box::new(proposal(&url, site)))),
            Fetched::Page { url, title, markdown } => (url, title, markdown),
            Fetched::Document { url, bytes } => match bobbin_documents::read(url.as_str(), bytes.into()).await? {
                Content::Text(document) => (url, None, document.text()),
                Content::Picture { media_type, bytes, note } => {
                    return Ok(Output::picture(media_type, bytes, note).into());
                }
            },
        };
        let source = Source { url: url.into(), title: title.unwrap_or_default() };
        let text = format!("{}\n{}\n\n{}", source.title, source.url, part_of(&markdown, request.count("offset")));
        Ok(Output { sources: vec![source], ..text.trim_start().to_owned().into() }.into())
    }))
}

fn part_of(page: &str, offset: Option<usize>) -> String {
    let (offset, length) = (offset.unwrap_or(0), page.chars().count());
    let part: String = page.chars().skip(offset).take(PAGE_CHARS).collect();
    match offset.saturating_add(PAGE_CHARS) {
        next if next < length => format!("{part}\n\n[The page has {length} characters. Read on with offset {next}.]"),
        _ => part,
    }
}

async fn plan_search(request: Request) -> Result<Plan, String> {
    let proposal = request.leave_to("search the web", WEB_SEARCH.name, "");
    Ok(Plan::run(async move |_| search(&request.scene, &request.text("query")).await).unless_asking(proposal))
}

async fn search(scene: &Scene, query: &str) -> Result<Output, String> {
    let advice = "No search service is set up. The user can choose one under Tools, or with `bobbin search set`.";
    let search = scene.search.as_ref().ok_or(advice)?;
    let key = match &search.key {
        Some(key) => Some(scene.keys.read(key, &search.url).await.map_err(|error| error.message)?),
        None => None,
    };
    let base = Url::parse(&search.url).map_err(|error| error.to_string())?;
    let hits = bobbin_web::search(&scene.http, search.service, &base, key.as_ref(), query).await?;
    let entries =
        hits.iter().zip(1..).map(|(hit, place)| format!("{place}. {}\n{}\n{}", hit.title, hit.url, hit.snippet));
    let text = if hits.is_empty() { "Nothing was found.".into() } else { entries.collect::<Vec<_>>().join("\n\n") };
    let note = counted(hits.len(), "result");
    let sources = hits.into_iter().map(|hit| Source { url: hit.url.to_string(), title: hit.title }).collect();
    Ok(Output { sources, ..Output::noted(text, note) })
}
