use tauri::webview::{NewWindowResponse, PageLoadEvent};
use tauri::window::Color;
use tauri::{AppHandle, Url, WebviewUrl, WebviewWindow, WebviewWindowBuilder};

use crate::preferences::{self, Preferences, Theme};

pub const LABEL: &str = "main";

/// Nothing can listen on port 0. This closes the routes that no content security policy covers, such as preconnect.
const PROXY_TO_NOWHERE: &str = "socks5://127.0.0.1:0";

/// So that the answer is there once the page has fetched and parsed its script.
const ASK_TO_START: &str = "if (window === top) window.starting = window.__TAURI_INTERNALS__.invoke('start')";

const LONGEST_HIDDEN: std::time::Duration = std::time::Duration::from_secs(2);

/// It is asked about frames too.
fn is_own_page(url: &Url) -> bool {
    let name =
        if cfg!(windows) { url.domain().and_then(|host| host.strip_suffix(".localhost")) } else { Some(url.scheme()) };
    matches!(name, Some("tauri" | crate::preview::SCHEME))
}

pub fn open(app: &AppHandle) -> tauri::Result<()> {
    let window = WebviewWindowBuilder::new(app, LABEL, WebviewUrl::default())
        .title("Bobbin")
        .inner_size(1200.0, 800.0)
        .min_inner_size(720.0, 480.0)
        .prevent_overflow()
        .proxy_url(Url::parse(PROXY_TO_NOWHERE).map_err(tauri::Error::InvalidUrl)?)
        // Without a graphics card, WebKitGTK can wait half a second for a picture of a page that has yet to load.
        .visible(false)
        .on_page_load(|window, load| {
            if load.event() == PageLoadEvent::Finished {
                drop(window.show())
            }
        })
        .initialization_script(ASK_TO_START)
        .on_navigation(is_own_page)
        .on_new_window(|_, _| NewWindowResponse::Deny)
        .build()?;
    let late = window.clone();
    tauri::async_runtime::spawn(async move {
        tokio::time::sleep(LONGEST_HIDDEN).await;
        if !late.is_visible()? {
            late.show()?;
        }
        tauri::Result::Ok(())
    });
    let preferences = preferences::load(app);
    dress(&window, &preferences)?;
    if let Some(key) = preferences.global_key {
        let app = app.clone();
        // The window must open even if another program has the key by now.
        tauri::async_runtime::spawn_blocking(move || drop(crate::manners::set_global_key(&app, Some(&key))));
    }
    #[cfg(target_os = "linux")]
    window.with_webview(|webview| {
        crate::webkit::seal(&webview.inner());
        crate::webkit::reload_after_crashes(&webview.inner());
        crate::webkit::steady_caret();
        crate::webkit::check_spelling_once_typing(&webview.inner());
    })?;
    Ok(())
}

pub fn dress(window: &WebviewWindow, preferences: &Preferences) -> tauri::Result<()> {
    let theme = match preferences.theme {
        Theme::System => None,
        Theme::Light => Some(tauri::Theme::Light),
        Theme::Dark => Some(tauri::Theme::Dark),
    };
    window.set_theme(theme)?;
    // What shows until the page has painted: its own background, not a white flash.
    let is_dark = theme.map_or_else(|| window.theme(), Ok)? == tauri::Theme::Dark;
    window.set_background_color(Some(if is_dark {
        Color(0x1a, 0x19, 0x18, 255)
    } else {
        Color(0xfd, 0xfc, 0xfa, 255)
    }))?;
    window.set_zoom(preferences.zoom)
}
