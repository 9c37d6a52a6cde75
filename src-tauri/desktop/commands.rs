//! Everything that the page can ask for, listed once. The page's types are generated from this list.

use bobbin_domain::*;
use bobbin_engine::*;
use serde_json::{Map, Value};
use tauri::{AppHandle, Manager};

use crate::clipboard::{self, ClipFormat};
use crate::declare::commands;
use crate::files::{self, FileSource};
use crate::preferences::{self, Preferences};
use crate::replies::{self, Setup, Start, Tools};
use crate::shell::{self, Shell};
use crate::{dialogs, opening, transfer};

commands! {
    |app, engine|

    start() -> Start = replies::start(&app, &engine).await;
    setup() -> Setup = replies::setup(&engine).await;
    save_settings(settings: Settings) -> () = engine.save_settings(&settings).await;
    save_preferences(preferences: Preferences) -> () = preferences::save(&app, &preferences);

    discover() -> Vec<Finding> = Ok(engine.discover().await);
    adopt(preset: String) -> Provider = engine.adopt(&preset).await;
    builtin_models() -> BuiltinModels = Ok(engine.builtin_models());
    quote_model(name: String) -> Quote = engine.quote_model(&name).await;
    pull_model(job: JobId, name: String) -> ModelRef = engine.pull_model(job, &name).await;
    link_model() -> Option<ModelRef> = transfer::link_model(&app, &engine).await;
    remove_model(name: String) -> () = engine.remove_model(&name).await;
    close_window() -> () = { app.get_webview_window(crate::window::LABEL).map(|window| window.close()); Ok(()) };

    presets() -> Vec<Preset> = Ok(bobbin_engine::presets().to_vec());
    save_provider(id: Option<ProviderId>, form: ProviderForm) -> Provider = engine.save_provider(id.as_ref(), form).await;
    test_provider(id: Option<ProviderId>, form: ProviderForm) -> usize = engine.test_provider(id.as_ref(), form).await;
    remove_provider(id: ProviderId) -> () = engine.remove_provider(&id).await;
    models(provider: ProviderId) -> Vec<ModelOption> = engine.models(&provider).await;
    refresh_models(provider: ProviderId) -> Vec<ModelOption> = engine.refresh_models(&provider).await;
    model(model: ModelRef) -> ModelOption = engine.model(&model).await;

    tools() -> Tools = replies::tools(&engine).await;
    tool_groups() -> Vec<ToolGroup> = engine.tool_groups().await;
    try_tool(name: String, values: Map<String, Value>) -> Trial = engine.try_tool(&name, values).await;
    save_own_tool(form: OwnToolForm, is_new: bool) -> OwnTool = engine.save_own_tool(form, is_new).await;
    remove_own_tool(name: String) -> () = engine.remove_own_tool(&name).await;
    save_web_search(form: Option<SearchForm>) -> () = engine.save_web_search(form).await;

    read_pasted_servers(text: String) -> Vec<PastedServer> = engine.read_pasted_servers(&text);
    save_server(form: ConnectorForm, is_new: bool) -> McpServer = engine.save_server(form, is_new).await;
    remove_server(name: String) -> () = engine.remove_server(&name).await;
    start_server(name: String) -> () = engine.start_server(&name).await;
    stop_server(name: String) -> () = { engine.stop_server(&name).await; Ok(()) };
    server_log(name: String) -> Vec<String> = Ok(engine.server_log(&name));
    switch_server_tool(name: String, tool: String, on: bool) -> () = engine.switch_server_tool(&name, &tool, on).await;
    sign_in(name: String, client_id: String, client_secret: String) -> () = opening::sign_in(&engine, &name, client_id, client_secret).await;
    sign_out(name: String) -> () = engine.sign_out(&name).await;
    offers(agent: AgentId) -> Vec<Offers> = engine.offers_to(&engine.agent_named(agent.as_str()).await?.spec).await;
    prompt_text(server: String, prompt: String, values: Map<String, Value>) -> String = engine.prompt_text(&server, &prompt, values).await;

    add_agent() -> Agent = engine.save_agent(None, engine.new_agent_spec(None).await?).await;
    add_assistant(model: ModelRef) -> Agent = engine.add_assistant(model).await;
    save_agent(id: AgentId, spec: AgentSpec) -> Agent = engine.save_agent(Some(id), spec).await;
    remove_agent(id: AgentId) -> () = engine.remove_agent(&id).await;
    templates() -> Vec<Template> = Ok(engine.templates());
    add_from_template(name: String) -> Agent = engine.add_agent_like(engine.template(&name).await?, true).await;
    duplicate_agent(id: AgentId) -> Agent = engine.duplicate_agent(&id).await;
    export_agent(id: AgentId) -> Option<String> = transfer::export_agent(&app, &engine, id).await;
    import_agent() -> Option<ImportedAgent> = transfer::import_agent(&app, &engine).await;
    skills() -> Vec<Skill> = engine.skills().await;
    add_skill() -> Option<Skill> = transfer::add_skill(&app, &engine).await;
    remove_skill(name: String) -> () = engine.remove_skill(&name).await;
    notes(agent: AgentId) -> Vec<Note> = engine.notes(&agent).await;
    save_note(agent: AgentId, number: Option<i64>, text: String) -> () = engine.save_note(&agent, number, &text).await;
    erase_notes(agent: AgentId, number: Option<i64>) -> () = engine.erase_notes(&agent, number).await;
    trust_agent(id: AgentId) -> () = engine.trust_agent(&id).await;
    set_default_agent(id: AgentId) -> () = engine.set_default_agent(&id).await;

    threads(shelf: Shelf, after: Option<ThreadCursor>, limit: u32) -> Vec<Thread> =
        Ok(engine.threads(shelf, after.as_ref(), limit).await?.into_iter().map(|thread| engine.as_listed(thread)).collect());
    thread(id: ThreadId) -> Thread = Ok(engine.as_listed(engine.thread(&id).await?));
    change_threads(ids: Vec<ThreadId>, change: ThreadChange) -> () = engine.change_threads(&ids, change).await;
    erase_threads(ids: Vec<ThreadId>) -> () = engine.erase_threads(&ids).await;
    empty_trash() -> () = engine.empty_trash().await;
    private_files(ids: Option<Vec<ThreadId>>) -> String = engine.private_files(ids).await;
    stale_threads(days: u32) -> Vec<Thread> = engine.stale_threads(days).await;
    storage() -> Storage = engine.storage().await;
    clear(clutter: Clutter) -> () = engine.clear(clutter).await;
    #[without_engine]
    automatic_backups() -> Vec<AutomaticBackup> = Ok(app.state::<Shell>().home.automatic_backups());
    #[without_engine]
    recover(from: Option<Timestamp>) -> () = shell::recover(&app, from).await;

    add_project(name: String) -> Project = engine.save_project(Project::named(name), true).await;
    save_project(project: Project) -> Project = engine.save_project(project, false).await;
    remove_project(id: ProjectId) -> () = engine.remove_project(&id).await;
    held_files(holder: Holder) -> Vec<HeldFile> = engine.held_files(holder).await;
    give_files(holder: Holder, source: FileSource) -> Vec<Error> =
        Ok(files::take(&app, source, |upload| engine.give_file(&holder, upload)).await);
    remove_file(holder: Holder, name: String) -> () = engine.remove_file(&holder, &name).await;
    passage(name: String, file: String, place: u32) -> ShownPassage = engine.passage(name, file, place).await;

    export(job: JobId, scope: ExportScope, format: ExportFormat) -> Option<String> =
        transfer::export(&app, &engine, job, scope, format).await;
    back_up(job: JobId) -> Option<String> = transfer::back_up(&app, &engine, job).await;
    import(job: JobId) -> Option<ImportReport> = transfer::import(&app, &engine, job).await;
    choose_backup() -> Option<BackupContents> = transfer::choose_backup(&app, &engine).await;
    restore(job: JobId) -> (ImportReport, Preferences) =
        Ok((transfer::restore(&app, &engine, job).await?, preferences::load(&app)));
    cancel_job(job: JobId) -> () = { engine.cancel_job(&job); Ok(()) };

    search(search: Search) -> Found = engine.search(&search).await;
    find(thread: ThreadId, text: String) -> Vec<Occurrences> = engine.find(&thread, &text).await;
    marks(marking: Marking, texts: Vec<String>) -> Vec<Vec<(usize, usize)>> =
        Ok(texts.iter().map(|text| marking.places(text)).collect());
    reveal(message: MessageId) -> Spot = engine.reveal(&message).await;

    message_source(message: MessageId) -> String = Ok(engine.message_clip(&message).await?.markdown);
    edit_message(message: MessageId, text: String) -> Vec<RunId> = engine.edit_message(&message, text).await;
    regenerate(message: MessageId, recipient: Option<Recipient>) -> Vec<RunId> =
        engine.regenerate(&message, recipient).await;
    take_way(thread: ThreadId, depth: u32, index: usize) -> () = engine.take_way(&thread, depth, index).await;
    fork_thread(message: MessageId) -> ThreadId = engine.fork_thread(&message).await;
    delete_message(message: MessageId) -> () = engine.delete_message(&message).await;

    snapshot(id: ThreadId, from: Option<u32>) -> Snapshot = engine.snapshot(&id, from).await;
    page(id: ThreadId, from: u32, to: u32) -> Page = engine.page(&id, from..to).await;
    part_html(message: MessageId, part: usize) -> String = engine.part_html(&message, part).await;
    image_url(image: Image) -> String = engine.image_url(&image).await;
    follow(message: MessageId, part: usize) -> () = { shell::follow(&app, message, part); Ok(()) };
    unfollow(message: MessageId, part: usize) -> () = { shell::unfollow(&app, &message, part); Ok(()) };

    draft(thread: Option<ThreadId>) -> Draft = engine.draft(thread.as_ref()).await;
    save_draft(thread: Option<ThreadId>, text: String) -> () = engine.save_draft(thread.as_ref(), &text).await;
    attach_resource(thread: Option<ThreadId>, server: String, uri: String) -> Draft =
        engine.attach(thread.as_ref(), engine.resource(&server, &uri).await?).await;
    attach_files(thread: Option<ThreadId>, source: FileSource) -> Vec<Error> =
        Ok(files::take(&app, source, |upload| engine.attach(thread.as_ref(), upload)).await);
    attach_text(thread: Option<ThreadId>, text: String) -> Draft =
        engine.attach(thread.as_ref(), Upload { name: "Pasted text.txt".into(), bytes: text.into() }).await;
    detach(thread: Option<ThreadId>, name: String) -> Draft = engine.detach(thread.as_ref(), &name).await;
    send(outgoing: Outgoing) -> Sent = engine.send(outgoing).await;
    edit_queued(thread: ThreadId, message: MessageId, text: String) -> () = engine.edit_queued(&thread, &message, &text).await;
    take_back(thread: ThreadId, message: MessageId) -> Draft = engine.take_back(&thread, &message).await;
    release_queue(thread: ThreadId) -> () = engine.release_queue(&thread).await;

    stop(run: RunId) -> () = engine.stop_group(&run).await;
    pick(run: RunId) -> () = engine.pick(&run).await;
    addressees(text: String) -> Vec<AgentId> = engine.addressees(&text).await;
    run_page(run: RunId) -> RunPage = engine.run_page(&run).await;
    run_sheet(run: RunId) -> RunSheet = engine.run_sheet(&run).await;
    run_events(run: RunId) -> RunEvents = engine.run_events(&run).await;
    request(step: StepId) -> Option<String> = engine.request_of(&step).await;
    usage(days: u32) -> UsageReport = engine.usage(days).await;
    resume(run: RunId) -> RunId = engine.resume(&run).await;
    decide(run: RunId, call: String, decision: Decision) -> RunId = engine.decide(&run, Some(&call), &decision).await;
    respond(question: QuestionId, response: Response) -> () = engine.respond(&question, response);
    broad_grants() -> Vec<ShownGrant> = Ok(Grant::BROAD.map(ShownGrant::from).into());
    grant(thread: ThreadId, grant: Grant) -> () = engine.grant(&thread, grant).await;
    revoke(thread: ThreadId, key: String) -> () = engine.revoke(&thread, &key).await;
    undo_preview(run: RunId) -> Vec<Reversal> = engine.undo_preview(&run).await;
    undo(run: RunId, conflicts: Conflicts) -> Undone = engine.undo(&run, conflicts).await;

    open_replaced(run: RunId) -> () = opening::folder(&engine.replaced_by_undo(&run).await?);
    pick_folder() -> Option<String> = dialogs::folder(&app).await.map(|folder| engine.check_folder(&folder)).transpose();
    open_folder(thread: ThreadId) -> () = opening::folder(&engine.folder_of(&thread).await?);
    open_file(message: MessageId, path: String) -> () = opening::file(&engine.made_file(&message, path).await?);
    show_file(message: MessageId, path: String) -> () = opening::in_folder(&engine.made_file(&message, path).await?).await;
    save_file(message: MessageId, path: String) -> Option<String> = dialogs::save_copy(&app, engine.made_file(&message, path).await?).await;
    whole_output(result: ToolResult) -> String = engine.output_of(&result).await;
    save_stored(hash: String, name: String) -> Option<String> = transfer::save_stored(&app, &engine, &hash, &name).await;

    copy_message(message: MessageId, format: ClipFormat) -> () = clipboard::copy(&app, engine.message_clip(&message).await?, format);
    copy_table(message: MessageId, part: usize, index: usize, format: ClipFormat) -> () =
        clipboard::copy(&app, engine.table_clip(&message, part, index).await?, format);
    copy_text(text: String) -> () = clipboard::copy_text(&app, text);
    open_link(url: String) -> () = opening::link(&url);
    watch_preview(running: bool) -> () = { crate::preview::watch(&app, running); Ok(()) };
}
