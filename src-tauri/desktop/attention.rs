//! Tells a user who is looking elsewhere that an agent waits for them, or has finished.

use bobbin_domain::{Event, EventKind, RunStatus};
use bobbin_engine::Notice;
use notify_rust::Notification;
use tauri::{AppHandle, Manager, UserAttentionType};

pub fn call_for(app: &AppHandle, notice: &Notice) {
    // Desktops keep notifications in logs and show them on lock screens, so none quotes the thread.
    let Notice::Run(Event { kind, consulted_by, .. }) = notice else { return };
    let body = match (kind, consulted_by) {
        (EventKind::Question(_), _) => "A tool has a question for you.",
        (EventKind::RunStatus { status, .. }, None) => match status {
            RunStatus::RequiresAction => "An agent is waiting for your approval.",
            RunStatus::Completed => "An agent has answered.",
            RunStatus::Failed | RunStatus::Incomplete => "An agent could not finish its answer.",
            _ => return,
        },
        _ => return,
    };
    let Some(window) = app.get_webview_window(crate::window::LABEL) else { return };
    if window.is_focused().is_ok_and(|focused| !focused) {
        // The sidebar's mark is there either way.
        std::thread::spawn(|| drop(Notification::new().appname("Bobbin").summary("Bobbin").body(body).show()));
        let _ = window.request_user_attention(Some(UserAttentionType::Informational));
    }
}
