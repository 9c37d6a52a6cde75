//! What WebKitGTK has to be told on Linux.

use std::cell::Cell;
use std::env;
use std::ffi::{CStr, OsStr, c_char, c_int, c_void};
use std::path::Path;
use std::rc::Rc;
use std::time::Duration;

use gtk::prelude::{GtkSettingsExt, WidgetExt};
use webkit2gtk::glib::ObjectType;
use webkit2gtk::{
    Settings, SettingsExt, UserContentManagerExt, WebContextExt, WebProcessTerminationReason, WebView, WebViewExt, gio,
    glib,
};

/// How long a preview may keep the page from answering.
const STUCK_SECONDS: u32 = 8;

/// Sets the environment, so call it before any thread starts.
pub fn prepare(safe: bool, own_files: &Path) -> Result<(), &'static str> {
    if ["DISPLAY", "WAYLAND_DISPLAY", "GDK_BACKEND"].iter().all(|name| env::var_os(name).is_none()) {
        return Err("There is no display to open a window on. `bobbin chat` works in the terminal.");
    }
    let set_unless_set = |name: &str, value: &OsStr| {
        if env::var_os(name).is_none() {
            #[expect(unsafe_code, reason = "no other thread exists yet")]
            unsafe {
                env::set_var(name, value);
            }
        }
    };
    let mut devices = std::fs::read_dir("/dev/dri").into_iter().flatten().flatten();
    let has_gpu = devices.any(|device| device.file_name().as_encoded_bytes().starts_with(b"renderD"));
    // Emulated GL is several times slower than drawing without it.
    if safe || !has_gpu {
        set_unless_set("WEBKIT_DISABLE_COMPOSITING_MODE", "1".as_ref());
    }
    // With NVIDIA's driver, WebKit's shared buffers leave the window blank, on Wayland and X11 alike.
    if safe || Path::new("/sys/module/nvidia").exists() {
        set_unless_set("WEBKIT_DISABLE_DMABUF_RENDERER", "1".as_ref());
    }
    // By default, scrolling through a long thread leaves 110 MB of garbage, and the optimising compiler takes 10 more.
    // The size is what may be allocated between two collections, and no limit on the heap.
    for (option, value) in [("useGenerationalGC", "0"), ("gcMaxHeapSize", "6000000"), ("useDFGJIT", "0")] {
        set_unless_set(&format!("JSC_{option}"), value.as_ref());
    }
    // The spell checker's word list is written by Bobbin, so it belongs in Bobbin's home.
    set_unless_set("ENCHANT_CONFIG_DIR", own_files.join("spelling").as_os_str());
    Ok(())
}

/// Loading the dictionary takes time and memory that reading does not need.
pub fn check_spelling_once_typing(webview: &WebView) {
    let is_due = Cell::new(true);
    WidgetExt::connect_key_release_event(webview, move |webview, _| {
        if is_due.take() {
            check_spelling(webview);
        }
        glib::Propagation::Proceed
    });
}

/// The `spellcheck` attribute does nothing until checking is switched on and given languages.
fn check_spelling(webview: &WebView) {
    let Some(context) = webview.context() else { return };
    let locales = glib::language_names();
    let mut languages: Vec<&str> =
        locales.iter().map(|name| name.as_str()).filter(|name| name.contains('_') && !name.contains('.')).collect();
    if languages.is_empty() {
        languages.push("en_US");
    }
    context.set_spell_checking_languages(&languages);
    context.set_spell_checking_enabled(true);
}

/// WebKit never stops blinking it, as GTK does after a pause, and that would be most of an idle window's work.
pub fn steady_caret() {
    if let Some(settings) = gtk::Settings::default() {
        // With blinking switched off, WebKit would wake for the caret on every frame.
        settings.set_gtk_cursor_blink(true);
        settings.set_gtk_cursor_blink_time(i32::MAX);
    }
}

/// Closes what a sandboxed frame could still reach.
pub fn seal(webview: &WebView) {
    // Every frame gets this handler. It is only Tauri's fallback: the page's commands go through the `ipc:` scheme.
    if let Some(content) = webview.user_content_manager() {
        content.unregister_script_message_handler("ipc");
    }
    if let Some(settings) = WebViewExt::settings(webview) {
        settings.set_enable_webrtc(false);
        settings.set_enable_media_stream(false);
        // A looked-up name can carry a secret out, and neither a policy nor the proxy stops this look-up.
        switch_off(&settings, c"LinkDNSPrefetch");
    }
}

#[expect(unsafe_code, reason = "the bindings end before WebKitGTK 2.42, which brought the list of features")]
fn switch_off(settings: &Settings, name: &CStr) {
    unsafe extern "C" {
        fn webkit_settings_get_all_features() -> *mut c_void;
        fn webkit_feature_list_get_length(list: *mut c_void) -> usize;
        fn webkit_feature_list_get(list: *mut c_void, index: usize) -> *mut c_void;
        fn webkit_feature_list_unref(list: *mut c_void);
        fn webkit_feature_get_identifier(feature: *mut c_void) -> *const c_char;
        fn webkit_settings_set_feature_enabled(settings: *mut c_void, feature: *mut c_void, enabled: c_int);
    }
    // SAFETY: the list owns its features and their names, and is released after their last use.
    unsafe {
        let list = webkit_settings_get_all_features();
        for index in 0..webkit_feature_list_get_length(list) {
            let feature = webkit_feature_list_get(list, index);
            if CStr::from_ptr(webkit_feature_get_identifier(feature)) == name {
                webkit_settings_set_feature_enabled(settings.as_ptr().cast(), feature, 0);
            }
        }
        webkit_feature_list_unref(list);
    }
}

/// Runs belong to the engine, so a new page picks up where the old one was.
pub fn reload_after_crashes(webview: &WebView) {
    webview.connect_web_process_terminated(|webview, reason| {
        if reason != WebProcessTerminationReason::TerminatedByApi {
            let webview = webview.clone();
            // A page that crashes at once must not take the computer with it.
            glib::timeout_add_local_once(Duration::from_secs(1), move || webview.reload());
        }
    });
}

/// While `watching`, asks the page for a sign of life every second, and replaces its process if none comes.
pub fn reload_if_stuck(webview: WebView, watching: bool) {
    thread_local!(static TIMER: Cell<Option<glib::SourceId>> = const { Cell::new(None) });
    if let Some(timer) = TIMER.take() {
        timer.remove();
    }
    if !watching {
        return;
    }
    let unanswered = Rc::new(Cell::new(0));
    TIMER.set(Some(glib::timeout_add_local(Duration::from_secs(1), move || {
        if unanswered.replace(unanswered.get() + 1) == STUCK_SECONDS {
            TIMER.take();
            webview.terminate_web_process();
            webview.reload();
            return glib::ControlFlow::Break;
        }
        let unanswered = unanswered.clone();
        webview.evaluate_javascript("0", None, None, gio::Cancellable::NONE, move |answer| {
            if answer.is_ok() {
                unanswered.set(0);
            }
        });
        glib::ControlFlow::Continue
    })));
}
