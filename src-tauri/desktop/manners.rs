//! What a desktop expects of a program: one instance, a key that calls it up, and asking before work is lost.

use std::hash::{DefaultHasher, Hash, Hasher};

use bobbin_domain::{Error, Result, ThreadId};
use bobbin_engine::{Home, Update};
use tauri::{AppHandle, CloseRequestApi, Manager, Window};
use tauri_plugin_dialog::{DialogExt, MessageDialogButtons};
use tauri_plugin_global_shortcut::{GlobalShortcut, GlobalShortcutExt, ShortcutState};

use crate::shell::{self, Shell};
use crate::window::LABEL;

/// Each home has a window of its own.
pub fn identifier(base: &str, home: &Home) -> String {
    let mut hasher = DefaultHasher::new();
    home.path().canonicalize().unwrap_or_else(|_| home.path().into()).hash(&mut hasher);
    format!("{base}.h{:x}", hasher.finish())
}

pub fn raise(app: &AppHandle) {
    if let Some(window) = app.get_webview_window(LABEL) {
        let _the_desktop_may_refuse = window.unminimize().and(window.show()).and(window.set_focus());
    }
}

pub fn summon(app: &AppHandle, thread: Option<ThreadId>) {
    raise(app);
    shell::tell(app, Update::Summoned { thread });
}

/// `key` is such as `Ctrl+Alt+Space`. The plugin watches the keyboard, so it is started only once there is one.
pub fn set_global_key(app: &AppHandle, key: Option<&str>) -> Result<()> {
    let refused =
        |detail: String| Error::invalid("That key cannot be used. Another program may have it.").with_detail(detail);
    match (app.try_state::<GlobalShortcut<tauri::Wry>>(), key) {
        (Some(keys), _) => keys.unregister_all().map_err(|error| refused(error.to_string()))?,
        (None, Some(_)) => app
            .plugin(tauri_plugin_global_shortcut::Builder::new().build())
            .map_err(|error| refused(error.to_string()))?,
        (None, None) => {}
    }
    let Some(key) = key else { return Ok(()) };
    let registered = app.global_shortcut().on_shortcut(key, |app, _, event| {
        if event.state == ShortcutState::Pressed {
            summon(app, None);
        }
    });
    registered.map_err(|error| refused(error.to_string()))
}

/// In the system's own dialog, which works even if the page does not.
pub fn ask_before_closing(window: &Window, request: &CloseRequestApi) {
    if !window.state::<Shell>().engine().is_ok_and(|engine| engine.is_at_work()) {
        return;
    }
    request.prevent_close();
    let app = window.app_handle().clone();
    (window.dialog().message("Bobbin is still at work. What it has written is saved, and can be continued later."))
        .title("Quit Bobbin?")
        .parent(window)
        .buttons(MessageDialogButtons::OkCancelCustom("Quit".into(), "Keep working".into()))
        .show(move |quits| {
            if quits {
                app.exit(0);
            }
        });
}
