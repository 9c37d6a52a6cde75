use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{ModelRef, SavedPrompt};

/// What the window and the terminal share. The window's own preferences are kept apart.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Settings {
    /// Whether the window asks the model for a new thread's title.
    pub model_titles: bool,
    /// US dollars a month, past which Bobbin warns.
    pub monthly_budget: Option<f64>,
    pub favourite_models: Vec<ModelRef>,
    /// Unpinned threads that nobody has touched for this long go to the trash.
    pub retention_days: Option<u32>,
    /// Instructions that every agent gets.
    pub about_me: String,
    pub prompts: Vec<SavedPrompt>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            model_titles: true,
            monthly_budget: None,
            favourite_models: Vec::new(),
            retention_days: None,
            about_me: String::new(),
            prompts: Vec::new(),
        }
    }
}
