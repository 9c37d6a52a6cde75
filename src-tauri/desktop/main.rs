//! The window: it presents the engine, and decides nothing.
#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod allocator;
mod attention;
mod clipboard;
mod commands;
mod declare;
mod dialogs;
mod files;
mod manners;
mod opening;
mod preferences;
mod preview;
mod replies;
mod shell;
mod transfer;
#[cfg(debug_assertions)]
mod typescript;
#[cfg(target_os = "linux")]
mod webkit;
mod window;

use std::process::ExitCode;

use bobbin_domain::ThreadId;
use bobbin_engine::Home;
use clap::Parser;
use tauri::utils::config::AppDirectoriesOverride;
use tauri::{DragDropEvent, Manager, RunEvent, WindowEvent};
use tauri_plugin_window_state::StateFlags;

use crate::shell::Shell;

/// Bobbin's window.
#[derive(Parser)]
#[command(name = "bobbin-desktop", version)]
struct Arguments {
    /// Open this thread
    #[arg(long, value_name = "ID")]
    thread: Option<String>,
    /// Draw without the graphics card, if the window stays blank
    #[arg(long)]
    safe_graphics: bool,
    /// Print the TypeScript types of the commands and events
    #[cfg(debug_assertions)]
    #[arg(long, hide = true)]
    print_types: bool,
}

fn main() -> ExitCode {
    bobbin_engine::serve_if_asked();
    let arguments = Arguments::parse();
    #[cfg(debug_assertions)]
    if arguments.print_types {
        print!("{}", typescript::module());
        return ExitCode::SUCCESS;
    }
    match run(arguments) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: Arguments) -> Result<(), Box<dyn std::error::Error>> {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    allocator::share_heaps();
    let home = Home::locate()?;
    home.log_panics();
    // The window has to open in a home that takes no files too, to say so.
    let is_writable = home.create().is_ok() && tempfile::tempfile_in(home.path()).is_ok();
    let stand_in = if is_writable { None } else { Some(tempfile::tempdir()?) };
    let own_files = stand_in.as_ref().map_or_else(|| home.window(), |folder| folder.path().into());
    #[cfg(target_os = "linux")]
    webkit::prepare(arguments.safe_graphics, &own_files)?;
    let mut context = tauri::generate_context!();
    context.config_mut().app.app_directories_override = Some(AppDirectoriesOverride::Root(own_files));

    context.config_mut().identifier = manners::identifier(&context.config().identifier, &home);

    let app = tauri::Builder::default()
        .plugin(tauri_plugin_single_instance::init(|app, arguments, _| {
            match Arguments::try_parse_from(arguments).ok().and_then(|arguments| arguments.thread) {
                Some(thread) => manners::summon(app, Some(thread.into())),
                None => manners::raise(app),
            }
        }))
        .plugin(
            tauri_plugin_window_state::Builder::new()
                .with_state_flags(StateFlags::SIZE | StateFlags::POSITION | StateFlags::MAXIMIZED)
                .build(),
        )
        .plugin(tauri_plugin_store::Builder::new().build())
        .plugin(tauri_plugin_dialog::init())
        .plugin(tauri_plugin_clipboard_manager::init())
        .register_uri_scheme_protocol(preview::SCHEME, preview::serve)
        .on_window_event(|window, event| match event {
            WindowEvent::DragDrop(DragDropEvent::Drop { paths, .. }) => {
                window.state::<Shell>().keep_dropped(paths.clone())
            }
            WindowEvent::CloseRequested { api, .. } => manners::ask_before_closing(window, api),
            _ => {}
        })
        .invoke_handler(commands::handler())
        .setup(move |app| {
            // First, so that the history opens while WebKit's processes start.
            window::open(app.handle())?;
            let shell = Shell::open(home.clone(), arguments.thread.map(ThreadId::from));
            home.log(concat!("window ", env!("CARGO_PKG_VERSION")), shell.engine().err().map(|error| error.code));
            app.manage(shell);
            shell::forward_notices(app.handle().clone());
            Ok(())
        })
        .build(context)?;
    app.run(|app, event| {
        if let RunEvent::Exit = event
            && let Ok(engine) = app.state::<Shell>().engine()
        {
            tauri::async_runtime::block_on(engine.close());
        }
    });
    Ok(())
}
