//! The one API that the window and the terminal call.

mod agent_file;
mod agents;
mod approvals;
mod branches;
mod builtin;
mod clip;
mod drafts;
mod engine;
mod files;
mod find;
mod first_run;
mod folder;
mod front_matter;
mod home;
mod keepsakes;
mod log;
mod model;
mod models;
mod owner;
mod page;
mod presenter;
mod projects;
mod providers;
mod questions;
mod queue;
mod recovery;
mod report;
mod run;
mod runs;
mod secrets;
mod settings;
mod shown_call;
mod storage;
mod threads;
mod timeline;
mod titles;
mod tools;
mod transfer;
mod trash;
mod usage;
mod watch;

pub use agent_file::{ImportedAgent, Template};
pub use approvals::{Decision, WaitingCall};
pub use bobbin_access::clean_key;
pub use bobbin_archive::{BackupContents, Format as ExportFormat, Report as ImportReport, Scope as ExportScope};
pub use bobbin_folder::{Conflicts, Reversal};
pub use bobbin_inference::{Quote, Stage as PullStage};
pub use bobbin_mcp::{OAuthClient, REDIRECT_URL};
pub use bobbin_providers::{Preset, presets};
pub use bobbin_render::safe_link;
pub use bobbin_store::{AutomaticBackup, Document as HeldFile, ThreadChange};
pub use branches::Spot;
pub use builtin::BuiltinModels;
pub use clip::Clip;
pub use drafts::Draft;
pub use engine::{Engine, Host, Notice, Notices};
pub use files::{ShownPassage, Upload};
pub use find::{Found, Marking, MessageHit, Occurrences, Search};
pub use first_run::Finding;
pub use folder::{Undone, is_safe_to_open};
pub use home::Home;
pub use models::ModelOption;
pub use page::{Page, RunPage, ShownGrant, Snapshot};
pub use presenter::{Presenter, Update};
pub use providers::ProviderForm;
pub use queue::{Outgoing, Sent};
pub use report::{RunEvents, RunReport};
pub use secrets::{KeyForm, NamedKeyForm};
pub use settings::Spending;
pub use storage::{Clutter, Storage};
pub use threads::Transcript;
pub use timeline::{RunSheet, Span};
pub use tools::*;
pub use transfer::Destination;
pub use usage::UsageReport;

/// Bobbin starts copies of its own program for work that must not take it down. Call this first in `main`: in such a
/// copy it never returns.
pub fn serve_if_asked() {
    bobbin_sandbox::supervise_if_asked();
    bobbin_documents::serve_if_asked();
    bobbin_inference::serve_if_asked();
}
