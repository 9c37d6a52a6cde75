//! Everything that the page can ask for, listed once. The page's types are generated from this list.

use bobbin_domain::*;
use bobbin_engine::*;
use serde::Serialize;
use tauri::{AppHandle, Manager};
use tauri_plugin_dialog::DialogExt;
use ts_rs::TS;

use crate::clipboard::{self, ClipFormat};
use crate::preferences::{self, Preferences};
use crate::shell::{self, Shell};

macro_rules! commands {
    (|$app:ident, $engine:ident| $($name:ident($($argument:ident: $type:ty),*) -> $reply:ty = $body:expr;)*) => {
        $(
            #[tauri::command(rename_all = "snake_case")]
            async fn $name($app: AppHandle, $($argument: $type),*) -> Result<$reply> {
                #[allow(unused_variables)]
                let $engine = $app.state::<Shell>().engine()?;
                $body
            }
        )*

        pub fn handler() -> impl Fn(tauri::ipc::Invoke) -> bool {
            tauri::generate_handler![$($name),*]
        }

        #[cfg(debug_assertions)]
        pub fn signatures(types: &mut crate::typescript::Types) -> Vec<String> {
            vec![$({
                let fields: &[String] = &[$(format!("{}: {}", stringify!($argument), types.name::<$type>())),*];
                let arguments = if fields.is_empty() { String::new() } else { format!("{{ {} }}", fields.join(", ")) };
                format!("  {}: {{ arguments: [{arguments}], reply: {} }},", stringify!($name), types.name::<$reply>())
            }),*]
        }
    };
}

/// What every screen needs.
#[derive(Serialize, TS)]
struct Setup {
    agents: Vec<Agent>,
    providers: Vec<Provider>,
    settings: Settings,
    spending: Spending,
}

#[derive(Serialize, TS)]
struct Start {
    setup: Setup,
    preferences: Preferences,
    /// From the command line.
    asked_thread: Option<ThreadId>,
    home: String,
}

async fn read_setup(engine: &Engine) -> Result<Setup> {
    let (agents, providers) = (engine.agents().await?, engine.providers().await?);
    Ok(Setup { agents, providers, settings: engine.settings().await?, spending: engine.spending().await? })
}

commands! {
    |app, engine|

    start() -> Start = Ok(Start {
        setup: read_setup(&engine).await?,
        preferences: preferences::load(&app),
        asked_thread: app.state::<Shell>().take_asked_thread(),
        home: engine.home().path().display().to_string(),
    });
    setup() -> Setup = read_setup(&engine).await;
    save_settings(settings: Settings) -> () = engine.save_settings(&settings).await;
    save_preferences(preferences: Preferences) -> () = preferences::save(&app, &preferences);

    presets() -> Vec<Preset> = Ok(bobbin_engine::presets().to_vec());
    save_provider(id: Option<ProviderId>, form: ProviderForm) -> Provider = engine.save_provider(id.as_ref(), form).await;
    test_provider(id: Option<ProviderId>, form: ProviderForm) -> usize = engine.test_provider(id.as_ref(), form).await;
    remove_provider(id: ProviderId) -> () = engine.remove_provider(&id).await;
    models(provider: ProviderId) -> Vec<ModelOption> = engine.models(&provider).await;
    refresh_models(provider: ProviderId) -> Vec<ModelOption> = engine.refresh_models(&provider).await;
    model(model: ModelRef) -> ModelOption = engine.model(&model).await;

    tools() -> Vec<ToolInfo> = Ok(engine.tools());
    add_agent() -> Agent = engine.save_agent(None, engine.new_agent_spec(None).await?).await;
    add_assistant(model: ModelRef) -> Agent = engine.add_assistant(model).await;
    save_agent(id: AgentId, spec: AgentSpec) -> Agent = engine.save_agent(Some(id), spec).await;
    remove_agent(id: AgentId) -> () = engine.remove_agent(&id).await;
    set_default_agent(id: AgentId) -> () = engine.set_default_agent(&id).await;

    threads(shelf: Shelf, after: Option<ThreadCursor>, limit: u32) -> Vec<Thread> =
        engine.threads(shelf, after.as_ref(), limit).await;
    thread(id: ThreadId) -> Thread = engine.thread(&id).await;
    change_thread(id: ThreadId, change: ThreadChange) -> () = engine.change_thread(&id, change).await;
    erase_thread(id: ThreadId) -> () = engine.erase_thread(&id).await;
    empty_trash() -> () = engine.empty_trash().await;
    export_thread(id: ThreadId) -> Option<String> = export(&app, &engine, id).await;

    snapshot(id: ThreadId, from: Option<u32>) -> Snapshot = engine.snapshot(&id, from).await;
    page(id: ThreadId, from: u32, to: u32) -> Page = engine.page(&id, from..to).await;
    part_html(message: MessageId, part: usize) -> String = engine.part_html(&message, part).await;
    image_url(image: Image) -> String = engine.image_url(&image).await;
    follow(message: MessageId, part: usize) -> () = { shell::follow(&app, message, part); Ok(()) };
    unfollow(message: MessageId, part: usize) -> () = { shell::unfollow(&app, &message, part); Ok(()) };

    draft(thread: Option<ThreadId>) -> String = engine.draft(thread.as_ref()).await;
    save_draft(thread: Option<ThreadId>, text: String) -> () = engine.save_draft(thread.as_ref(), &text).await;
    send(outgoing: Outgoing) -> Sent = engine.send(outgoing).await;
    edit_queued(thread: ThreadId, message: MessageId, text: String) -> () = engine.edit_queued(&thread, &message, &text).await;
    take_back(thread: ThreadId, message: MessageId) -> String = engine.take_back(&thread, &message).await;
    release_queue(thread: ThreadId) -> () = engine.release_queue(&thread).await;

    stop(run: RunId) -> () = engine.stop(&run).await;
    resume(run: RunId) -> RunId = engine.resume(&run).await;
    decide(run: RunId, call: String, decision: Decision) -> bool = engine.decide(&run, Some(&call), &decision).await;

    copy_message(message: MessageId, format: ClipFormat) -> () = clipboard::copy(&app, engine.message_clip(&message).await?, format);
    copy_table(message: MessageId, part: usize, index: usize, format: ClipFormat) -> () =
        clipboard::copy(&app, engine.table_clip(&message, part, index).await?, format);
    copy_text(text: String) -> () = clipboard::copy_text(&app, text);
    open_link(url: String) -> () = open(&url);
}

/// The page never names a path: the user does, in the system's dialog. Returns the one they chose.
async fn export(app: &AppHandle, engine: &Engine, id: ThreadId) -> Result<Option<String>> {
    let (chosen, choice) = tokio::sync::oneshot::channel();
    let mut dialog = app.dialog().file().set_title("Export as Markdown").set_file_name(engine.export_name(&id).await?);
    if let Some(window) = app.get_webview_window(crate::window::LABEL) {
        dialog = dialog.set_parent(&window);
    }
    if let Ok(folder) = app.path().download_dir().or_else(|_| app.path().home_dir()) {
        dialog = dialog.set_directory(folder);
    }
    dialog.save_file(|path| drop(chosen.send(path)));
    let Some(file) = choice.await.ok().flatten().and_then(|path| path.into_path().ok()) else { return Ok(None) };
    engine.export_markdown(&[id], &file).await?;
    Ok(Some(file.display().to_string()))
}

/// The only way out of the window.
fn open(url: &str) -> Result<()> {
    if !safe_link(url) {
        return Err(Error::invalid("Bobbin only opens web and mail addresses."));
    }
    let advice = "No program could open the link. Copy its address instead.";
    tauri_plugin_opener::open_url(url, None::<&str>)
        .map_err(|error| Error::new(ErrorCode::Internal, advice).with_detail(error))
}
