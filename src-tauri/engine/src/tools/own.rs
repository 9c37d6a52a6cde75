use bobbin_domain::{FormField, OwnTool, Parameter, Result, same_name};
use bobbin_tools::{Tool, check_own_tool, origin_of};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{ConnectorForm, TargetForm, take_from_agents};
use crate::names::{find_named, name_taken};
use crate::secrets::values;
use crate::{Engine, Notice};

#[derive(Clone, Debug, Deserialize, TS)]
pub struct OwnToolForm {
    #[serde(flatten)]
    pub connector: ConnectorForm,
    pub description: String,
    pub parameters: Vec<Parameter>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct OwnToolState {
    pub config: OwnTool,
    pub target: TargetForm,
    /// For trying it.
    pub fields: Vec<FormField>,
}

impl Engine {
    pub async fn own_tools(&self) -> Result<Vec<OwnToolState>> {
        let state = |config: OwnTool| OwnToolState {
            target: (&config.target).into(),
            fields: FormField::all_of(&Tool::own(config.clone()).spec.parameters),
            config,
        };
        Ok(self.store.read().await?.own_tools().await?.into_iter().map(state).collect())
    }

    pub async fn own_tool(&self, name: &str) -> Result<OwnTool> {
        let tools = self.store.read().await?.own_tools().await?;
        find_named("tool of your own", name, tools, |tool| tool.name.as_str())
    }

    /// Unless `is_new`, it changes the tool of that name.
    pub async fn save_own_tool(&self, form: OwnToolForm, is_new: bool) -> Result<OwnTool> {
        let OwnToolForm { connector, description, mut parameters } = form;
        let before = if is_new { None } else { Some(self.own_tool(&connector.name).await?) };
        let (name, saved) =
            before.map_or_else(|| (connector.name.trim().into(), Vec::new()), |tool| (tool.name, tool.secrets));
        parameters.iter_mut().for_each(|parameter| parameter.name = parameter.name.trim().into());
        let mut tool =
            OwnTool { name, description, parameters, target: connector.target.checked()?, secrets: Vec::new() };
        check_own_tool(&tool)?;
        let saving = async {
            self.place_named(&connector.secrets, &origin_of(&tool.target)?, &saved, &mut tool.secrets).await?;
            let mut writer = self.write().await?;
            if is_new && writer.own_tools().await?.iter().any(|other| same_name(&other.name, &tool.name)) {
                return Err(name_taken("a tool", &tool.name));
            }
            writer.save_own_tool(&tool).await?;
            writer.commit().await
        };
        let outcome = saving.await;
        self.settle_secrets(outcome, values(&tool.secrets).collect(), values(&saved).collect()).await?;
        self.notify(Notice::Tools);
        Ok(tool)
    }

    /// Its secrets go too, and agents lose it.
    pub async fn remove_own_tool(&self, name: &str) -> Result<()> {
        let tool = self.own_tool(name).await?;
        let mut writer = self.write().await?;
        writer.remove_own_tool(&tool.name).await?;
        take_from_agents(&mut writer, &tool.name).await?;
        writer.commit().await?;
        self.notify(Notice::Everything);
        self.forget_secrets(values(&tool.secrets).collect(), Vec::new()).await
    }
}
