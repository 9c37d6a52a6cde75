//! What WebKitGTK has to be told on Linux.

use std::env;
use std::ffi::OsStr;
use std::path::Path;

use webkit2gtk::{WebContextExt, WebView, WebViewExt, glib};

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
    // The spell checker's word list is written by Bobbin, so it belongs in Bobbin's home.
    set_unless_set("ENCHANT_CONFIG_DIR", own_files.join("spelling").as_os_str());
    Ok(())
}

/// The `spellcheck` attribute does nothing until checking is switched on and given languages.
pub fn check_spelling(webview: &WebView) {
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
