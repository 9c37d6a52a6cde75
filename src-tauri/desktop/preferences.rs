//! How the window looks. The store plugin writes in place and ignores a file that it cannot read, so
//! nothing of value is kept here.

use std::sync::Arc;

use bobbin_domain::{Error, ErrorCode, Result, ThreadId};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use tauri::{AppHandle, Manager, Wry};
use tauri_plugin_store::{Store, StoreExt};
use ts_rs::TS;

use crate::window;

const FILE: &str = "preferences.json";

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Theme {
    #[default]
    System,
    Light,
    Dark,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Preferences {
    pub theme: Theme,
    pub zoom: f64,
    /// The thread that was open last.
    pub thread: Option<ThreadId>,
    /// Brings up a new thread from any program.
    pub global_key: Option<String>,
}

impl Default for Preferences {
    fn default() -> Self {
        Self { theme: Theme::System, zoom: 1.0, thread: None, global_key: None }
    }
}

fn store(app: &AppHandle) -> tauri_plugin_store::Result<Arc<Store<Wry>>> {
    if let Some(store) = app.get_store(FILE) {
        return Ok(store);
    }
    let file = tauri_plugin_store::resolve_store_path(app, FILE)?;
    if std::fs::read(&file).is_ok_and(|bytes| serde_json::from_slice::<Preferences>(&bytes).is_err()) {
        std::fs::rename(&file, file.with_extension("damaged.json"))?;
    }
    app.store_builder(FILE).disable_auto_save().build()
}

/// The window must open whatever state the file is in.
pub fn load(app: &AppHandle) -> Preferences {
    let entries: Map<String, Value> = store(app).map(|store| store.entries()).into_iter().flatten().collect();
    let preferences: Preferences = serde_json::from_value(entries.into()).unwrap_or_default();
    Preferences { zoom: preferences.zoom.clamp(0.5, 3.0), ..preferences }
}

/// After a restore has replaced the file.
pub fn reload(app: &AppHandle) -> Result<()> {
    let shown = load(app);
    if let Ok(store) = store(app) {
        let _a_backup_need_not_have_any = store.reload();
    }
    apply(app, &shown, &load(app))
}

pub fn save(app: &AppHandle, preferences: &Preferences) -> Result<()> {
    apply(app, &load(app), preferences)
}

fn apply(app: &AppHandle, before: &Preferences, preferences: &Preferences) -> Result<()> {
    let failed =
        |detail: String| Error::new(ErrorCode::Storage, "The preferences cannot be saved.").with_detail(detail);

    if before.global_key != preferences.global_key {
        crate::manners::set_global_key(app, preferences.global_key.as_deref())?;
    }
    let store = store(app).map_err(|error| failed(error.to_string()))?;
    if let Value::Object(entries) = serde_json::json!(preferences) {
        entries.into_iter().for_each(|(name, value)| store.set(name, value));
    }
    if let Some(window) = app.get_webview_window(window::LABEL)
        && (before.theme, before.zoom) != (preferences.theme, preferences.zoom)
    {
        window::dress(&window, &load(app)).map_err(|error| failed(error.to_string()))?;
    }
    store.save().map_err(|error| failed(error.to_string()))
}
