//! The empty page in which generated HTML and Mermaid run. What runs there is posted to it by the window's page, so
//! none of it is ever a response that a cache could keep.

use tauri::http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, X_DNS_PREFETCH_CONTROL};
use tauri::http::{HeaderValue, Request, Response};
use tauri::{AppHandle, UriSchemeContext, Wry};

pub const SCHEME: &str = "preview";

const PAGE: &str = include_str!("../../ui/preview/frame.html");

/// Without `allow-forms` no submit event fires; `form-action` still keeps a form from being sent.
const POLICY: &str = "sandbox allow-scripts allow-forms; default-src 'none'; \
    script-src 'unsafe-inline' 'unsafe-eval'; style-src 'unsafe-inline'; img-src data: blob:; media-src data: blob:; \
    font-src data:; worker-src 'none'; form-action 'none'; base-uri 'none'";

pub fn serve(_: UriSchemeContext<'_, Wry>, _: Request<Vec<u8>>) -> Response<&'static [u8]> {
    let mut response = Response::new(PAGE.as_bytes());
    for (name, value) in [
        (CONTENT_TYPE, "text/html; charset=utf-8"),
        (CONTENT_SECURITY_POLICY, POLICY),
        (CACHE_CONTROL, "no-store"),
        (X_DNS_PREFETCH_CONTROL, "off"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

/// A preview shares the page's thread, so only the host can end one that never yields.
#[cfg(target_os = "linux")]
pub fn watch(app: &AppHandle, running: bool) {
    if let Some(window) = tauri::Manager::get_webview_window(app, crate::window::LABEL) {
        // This fails only once the window has gone, and the preview with it.
        let _ = window.with_webview(move |webview| crate::webkit::reload_if_stuck(webview.inner(), running));
    }
}

#[cfg(not(target_os = "linux"))]
pub fn watch(_: &AppHandle, _: bool) {}
