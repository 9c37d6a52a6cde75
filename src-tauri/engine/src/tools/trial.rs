//! Trying a tool by hand, outside any thread.

use std::sync::Arc;
use std::time::Instant;

use bobbin_domain::{Approval, Error, ErrorCode, FormField, Result, RunId, data_url, limits, trimmed};
use bobbin_tools::{Done, Line, Output, Plan, Request, Scene, Tool};
use serde::Serialize;
use serde_json::{Map, Value};
use ts_rs::TS;

use crate::Engine;
use crate::names::unknown_name;
use crate::run::finish;

#[derive(Clone, Debug, Serialize, TS)]
pub struct Trial {
    /// What a model would be sent.
    pub output: String,
    pub is_error: bool,
    /// As `data:` URLs.
    pub images: Vec<String>,
    pub duration_ms: u64,
}

impl Engine {
    /// `name` is a tool of the user's own, `mcp:SERVER/TOOL` or `web_search`. Pressing Try is the approval.
    pub async fn try_tool(&self, name: &str, typed: Map<String, Value>) -> Result<Trial> {
        let tool = self.tool_to_try(name).await?;
        let arguments = Value::from(FormField::read(&FormField::all_of(&tool.spec.parameters), typed)?);
        let folder = tempfile::tempdir_in(self.home().path()).map_err(|error| self.home().unwritable(&error))?;
        let scene = Arc::new(Scene {
            search: self.web_search().await?,
            ..self.scene_in(&RunId::generate(), folder.path().into())
        });
        let (started, mut approved) = (Instant::now(), None);
        let output = loop {
            let request =
                Request { arguments: arguments.clone(), scene: scene.clone(), approval: Approval::Allow, approved };
            let line = Line { signal: Arc::new(drop), stop: self.closing.child_token() };
            let done = match tool.plan(request).await {
                Err(problem) => break Output::failure(problem),
                Ok(Plan::Ask(proposal)) => Done::Ask(proposal),
                Ok(Plan::Run(work)) => finish(work, line).await,
            };
            match done {
                Done::Ask(proposal) => approved = Some(*proposal),
                Done::Output(output) => break *output,
            }
        };
        Ok(Trial {
            output: trimmed(&output.text, limits::OUTPUT_CHARS).into(),
            is_error: output.is_error,
            images: output.images.iter().map(|(media_type, bytes)| data_url(media_type, bytes)).collect(),
            duration_ms: started.elapsed().as_millis() as u64,
        })
    }

    async fn tool_to_try(&self, name: &str) -> Result<Tool> {
        if let Some((server, wanted)) = name.strip_prefix("mcp:").and_then(|rest| rest.split_once('/')) {
            let (mut tools, _) = self.served_tools(server).await?;
            let index = tools.iter().position(|(name, _)| name == wanted);
            let index =
                index.ok_or_else(|| unknown_name("tool", wanted, tools.iter().map(|(name, _)| name.as_str())))?;
            return Ok(tools.swap_remove(index).1);
        }
        match bobbin_tools::built_in(name) {
            Some(tool) if name == "web_search" => Ok(Tool::built_in(tool)),
            Some(_) => Err(Error::new(ErrorCode::NotFound, format!("{name} works in a thread. Give it to an agent."))),
            None => self.own_tool(name).await.map(Tool::own),
        }
    }
}
