//! Replies that gather several of the engine's answers, so that a screen needs one call.

use bobbin_domain::{Agent, Project, Provider, Result, Settings, ThreadId, WebSearch};
use bobbin_engine::{Draft, Engine, OwnToolState, REDIRECT_URL, ServerState, Snapshot, Spending};
use serde::Serialize;
use tauri::{AppHandle, Manager};
use ts_rs::TS;

use crate::preferences::{self, Preferences};
use crate::shell::Shell;

/// What the Tools page shows.
#[derive(Serialize, TS)]
pub struct Tools {
    own: Vec<OwnToolState>,
    servers: Vec<ServerState>,
    search: Option<WebSearch>,
    /// What an OAuth client has to be registered with.
    redirect_url: &'static str,
}

/// What every screen needs.
#[derive(Serialize, TS)]
pub struct Setup {
    agents: Vec<Agent>,
    projects: Vec<Project>,
    providers: Vec<Provider>,
    settings: Settings,
    spending: Spending,
    /// The tools that work in a thread's folder.
    folder_tools: Vec<String>,
    /// Whether no agent could answer yet.
    is_first_run: bool,
}

#[derive(Serialize, TS)]
pub struct Opened {
    snapshot: Snapshot,
    draft: Draft,
}

#[derive(Serialize, TS)]
pub struct Start {
    setup: Setup,
    preferences: Preferences,
    /// The one from the command line, or else the one that was open last, if it is still there.
    thread: Option<ThreadId>,
    /// Unless that cannot be read.
    opened: Option<Opened>,
    home: String,
}

pub async fn setup(engine: &Engine) -> Result<Setup> {
    let (agents, providers) = (engine.agents().await?, engine.providers().await?);
    Ok(Setup {
        agents,
        projects: engine.projects().await?,
        providers,
        settings: engine.settings().await?,
        spending: engine.spending().await?,
        folder_tools: engine.folder_tools().await?,
        is_first_run: engine.needs_set_up().await?,
    })
}

pub async fn start(app: &AppHandle, engine: &Engine) -> Result<Start> {
    let (preferences, asked) = (preferences::load(app), app.state::<Shell>().take_asked_thread());
    let opening = async {
        let id = asked.as_ref().or(preferences.thread.as_ref())?;
        let opened =
            Opened { snapshot: engine.snapshot(id, None).await.ok()?, draft: engine.draft(Some(id)).await.ok()? };
        Some(opened).filter(|opened| asked.is_some() || opened.snapshot.thread.trashed_at.is_none())
    };
    let (setup, opened) = tokio::join!(setup(engine), opening);
    let thread = asked.or_else(|| Some(opened.as_ref()?.snapshot.thread.id.clone()));
    Ok(Start { setup: setup?, preferences, thread, opened, home: engine.home().path().display().to_string() })
}

pub async fn tools(engine: &Engine) -> Result<Tools> {
    Ok(Tools {
        own: engine.own_tools().await?,
        servers: engine.servers().await?,
        search: engine.web_search().await?,
        redirect_url: REDIRECT_URL,
    })
}
