use bobbin_domain::{Result, SearchService, word};
use bobbin_engine::{Engine, SearchForm};

use crate::input::{self, Key};
use crate::output;

#[derive(clap::Subcommand)]
pub enum Verb {
    /// Choose the service. It makes no request
    #[command(
        after_help = "Examples:\n  bobbin search set searxng --url http://localhost:8888\n  bobbin search set brave --key-stdin\n  bobbin tool try web_search query=bobbins"
    )]
    Set {
        /// searxng, brave or tavily
        #[arg(value_parser = input::word::<SearchService>)]
        service: SearchService,
        /// [default: the service's own]
        #[arg(long, value_name = "BASE")]
        url: Option<String>,
        #[command(flatten)]
        key: Key,
    },
    /// Show the service, without its key
    Show {
        #[arg(long)]
        json: bool,
    },
    /// Forget the service and its key
    Remove,
}

pub async fn perform(engine: &Engine, verb: Verb) -> Result<()> {
    match verb {
        Verb::Set { service, url, key } => {
            engine.save_web_search(Some(SearchForm { service, url: url.unwrap_or_default(), key: key.form()? })).await
        }
        Verb::Show { json: true } => output::json(&engine.web_search().await?),
        Verb::Show { json: false } => match engine.web_search().await? {
            Some(search) => output::fields([
                ("Service", Some(word(&search.service))),
                ("Address", Some(search.url)),
                ("Key", search.key.as_ref().map(output::place)),
            ]),
            None => output::table::<1>([], "No search service yet. See: bobbin search set --help"),
        },
        Verb::Remove => engine.save_web_search(None).await,
    }
}
