//! Exports and imports, from the choice of their file on.

use bobbin_domain::{AgentId, Error, JobId, ModelRef, Result, Skill, safe_file_name};
use bobbin_engine::{
    BackupContents, Destination, Engine, ExportFormat, ExportScope, ImportReport, ImportedAgent, Upload,
};
use tauri::{AppHandle, Manager};

use crate::shell::Shell;
use crate::{dialogs, preferences};

pub async fn export(
    app: &AppHandle,
    engine: &Engine,
    job: JobId,
    scope: ExportScope,
    format: ExportFormat,
) -> Result<Option<String>> {
    let name = engine.export_name(Some(&scope), format).await?;
    dialogs::save(app, "Export", &name, |file| engine.export(job, scope, format, Destination::File(file))).await
}

pub async fn back_up(app: &AppHandle, engine: &Engine, job: JobId) -> Result<Option<String>> {
    let name = engine.export_name(None, ExportFormat::Bobbin).await?;
    dialogs::save(app, "Back up everything", &name, |file| engine.back_up(job, Destination::File(file))).await
}

pub async fn import(app: &AppHandle, engine: &Engine, job: JobId) -> Result<Option<ImportReport>> {
    let Some(file) = dialogs::file(app, "Import").await else { return Ok(None) };
    engine.import(job, file).await.map(Some)
}

pub async fn choose_backup(app: &AppHandle, engine: &Engine) -> Result<Option<BackupContents>> {
    let Some(file) = dialogs::file(app, "Restore a backup").await else { return Ok(None) };
    app.state::<Shell>().swap_backup(Some(file.clone()));
    engine.inspect_backup(file).await.map(Some)
}

pub async fn restore(app: &AppHandle, engine: &Engine, job: JobId) -> Result<ImportReport> {
    let file = app.state::<Shell>().swap_backup(None).ok_or_else(|| Error::invalid("Choose a backup first."))?;
    let report = engine.restore(job, file).await?;
    preferences::reload(app).map(|()| report)
}

pub async fn export_agent(app: &AppHandle, engine: &Engine, id: AgentId) -> Result<Option<String>> {
    let name = safe_file_name(&format!("{}.md", engine.agent_named(id.as_str()).await?.spec.name));
    dialogs::save(app, "Export the agent", &name, async |file| engine.export_agent(&id, &file).await).await
}

pub async fn import_agent(app: &AppHandle, engine: &Engine) -> Result<Option<ImportedAgent>> {
    let Some(file) = dialogs::file(app, "Import an agent").await else { return Ok(None) };
    engine.import_agent(Upload::of_file(&file).await?).await.map(Some)
}

pub async fn add_skill(app: &AppHandle, engine: &Engine) -> Result<Option<Skill>> {
    let Some(folder) = dialogs::folder(app).await else { return Ok(None) };
    engine.add_skill(folder).await.map(Some)
}

pub async fn link_model(app: &AppHandle, engine: &Engine) -> Result<Option<ModelRef>> {
    let Some(file) = dialogs::file(app, "Choose a GGUF file").await else { return Ok(None) };
    engine.link_model(&file).await.map(Some)
}

pub async fn save_stored(app: &AppHandle, engine: &Engine, hash: &str, name: &str) -> Result<Option<String>> {
    let bytes = engine.file(hash).await?;
    dialogs::save(app, "Save as", &safe_file_name(name), async |file| {
        std::fs::write(file, bytes).map_err(dialogs::unsaved)
    })
    .await
}
