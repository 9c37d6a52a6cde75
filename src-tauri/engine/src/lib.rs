//! The one API that the window and the terminal call.

mod agents;
mod approvals;
mod engine;
mod home;
mod model;
mod models;
mod owner;
mod page;
mod presenter;
mod providers;
mod queue;
mod run;
mod runs;
mod settings;
mod threads;
mod titles;
mod trash;
mod watch;

pub use approvals::Decision;
pub use bobbin_access::clean_key;
pub use bobbin_providers::{Preset, presets};
pub use bobbin_render::safe_link;
pub use bobbin_store::ThreadChange;
pub use bobbin_tools::ToolInfo;
pub use engine::{Engine, Host, Notice, Notices};
pub use home::Home;
pub use models::ModelOption;
pub use page::{Clip, Page, Snapshot};
pub use presenter::{Presenter, Update};
pub use providers::{HeaderForm, KeyForm, ProviderForm};
pub use queue::{Outgoing, Sent};
pub use runs::RunReport;
pub use settings::Spending;
pub use threads::Transcript;
