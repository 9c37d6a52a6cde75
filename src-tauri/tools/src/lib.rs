//! The tools that agents can call. Each says what it needs leave for; the engine's gate gets that leave.

mod builtin;
mod call;
mod own;
mod scene;
mod served;
mod target;
mod tool;

pub use builtin::{
    BuiltIn, CURRENT_TIME, FILE_SEARCH, FORGET, Group, REMEMBER, Recall, USE_SKILL, built_in, built_ins,
};
pub use call::{Done, Line, Output, Plan, Request, Signal, Work};
pub use own::check_own_tool;
pub use scene::Scene;
pub use served::{Served, definition_of};
pub use target::{headers_for, origin_of, program_for, telltale_values, without_secrets};
pub use tool::{Access, Tool, check_answer, check_form, check_schema};
