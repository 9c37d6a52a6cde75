//! What a backup has beyond an archive. It says which secrets there were, and never holds or names one.

use std::path::Path;

use bobbin_domain::*;
use bobbin_store::{DaySpend, KnownModel, Reader, StoredServer, Unsent, Writer};
use serde::{Deserialize, Serialize};

use crate::Transfer;
use crate::format::UnsentRecord;
use crate::setup::free_name;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Backup {
    settings: Settings,
    preferences: Option<serde_json::Value>,
    providers: Vec<ProviderRecord>,
    own_tools: Vec<OwnTool>,
    servers: Vec<StoredServer>,
    web_search: Option<WebSearch>,
    spending: Vec<DaySpend>,
    skills: Vec<(Skill, Vec<Attachment>)>,
    notes: Vec<Note>,
    /// The draft of the next new thread.
    pub unsent: Vec<UnsentRecord>,
}

#[derive(Serialize, Deserialize)]
struct ProviderRecord {
    provider: Provider,
    models: Vec<(String, KnownModel)>,
}

/// The draft and then the queued messages, unless there is nothing in them.
pub async fn unsent_of(reader: &mut Reader, thread: Option<&ThreadId>) -> Result<Vec<UnsentRecord>> {
    let attachments = reader.attachments(Unsent(thread, None)).await?;
    let mut all = vec![UnsentRecord { text: reader.draft(thread).await?, attachments }];
    for QueuedMessage { id, text, .. } in
        if let Some(id) = thread { reader.queued_messages(id).await? } else { Vec::new() }
    {
        all.push(UnsentRecord { text, attachments: reader.attachments(Unsent(thread, Some(&id))).await? });
    }
    Ok(if all.len() == 1 && all[0].text.is_empty() && all[0].attachments.is_empty() { Vec::new() } else { all })
}

/// Queued messages come back held. Nothing is added beside what the user has written here.
pub async fn restore_unsent(writer: &mut Writer, thread: Option<&ThreadId>, all: &[UnsentRecord]) -> Result<()> {
    let Some((draft, queue)) = all.split_first() else { return Ok(()) };
    if !unsent_of(writer, thread).await?.is_empty() {
        return Ok(());
    }
    writer.save_draft(thread, &draft.text).await?;
    writer.add_attachments(Unsent(thread, None), &draft.attachments).await?;
    for (queued, id) in queue.iter().zip(thread.into_iter().cycle()) {
        let message = writer.enqueue(id, None, &queued.text, &Overrides::default()).await?;
        writer.add_attachments(Unsent(thread, Some(&message)), &queued.attachments).await?;
    }
    Ok(())
}

fn named(secrets: &mut [NamedSecret]) -> impl Iterator<Item = (&str, &mut Secret)> {
    secrets.iter_mut().map(|NamedSecret { name, value }| (name.as_str(), value))
}

impl Backup {
    pub async fn read(transfer: &Transfer) -> Result<Self> {
        let mut reader = transfer.store.read().await?;
        let mut backup = Self {
            settings: reader.settings().await?,
            preferences: std::fs::read(&transfer.preferences)
                .ok()
                .and_then(|bytes| serde_json::from_slice(&bytes).ok()),
            providers: Vec::new(),
            own_tools: reader.own_tools().await?,
            servers: reader.servers().await?,
            web_search: reader.web_search().await?,
            spending: reader.spending_since("").await?,
            skills: Vec::new(),
            notes: reader.notes(None).await?,
            unsent: unsent_of(&mut reader, None).await?,
        };
        for Skill { name, .. } in reader.skills(None).await? {
            let files = reader
                .documents(&[Holder::Skill(name.clone())])
                .await?
                .into_iter()
                .map(|file| file.attachment)
                .collect();
            let skill = reader.skills(Some(&name)).await?.into_iter().find(|skill| skill.name == name);
            backup.skills.extend(skill.map(|skill| (skill, files)));
        }
        for provider in reader.providers().await? {
            backup.providers.push(ProviderRecord { models: reader.known_models(&provider.id).await?, provider });
        }
        for (_, secret) in backup.secrets() {
            if let SecretPlace::Keyring { entry } | SecretPlace::Memory { entry } = &mut secret.place {
                *entry = String::new().into();
            }
        }
        Ok(backup)
    }

    pub fn files(&self) -> impl Iterator<Item = String> {
        let of_skills = self.skills.iter().flat_map(|(_, files)| files);
        self.unsent.iter().flat_map(|draft| &draft.attachments).chain(of_skills).filter_map(|file| file.file.clone())
    }

    /// Each with what it is, in words.
    fn secrets(&mut self) -> Vec<(String, &mut Secret)> {
        let mut all = Vec::new();
        for ProviderRecord { provider: Provider { name, key, headers, .. }, .. } in &mut self.providers {
            let own = key.iter_mut().map(|key| ("key", key)).chain(named(headers));
            all.extend(own.map(|(what, secret)| (format!("The provider {name}: its {what}"), secret)));
        }
        for OwnTool { name, secrets, .. } in &mut self.own_tools {
            all.extend(named(secrets).map(|(what, secret)| (format!("The tool {name}: its {what}"), secret)));
        }
        for StoredServer { config: McpServer { name, secrets, sign_in, .. }, .. } in &mut self.servers {
            let own = named(secrets).chain(sign_in.iter_mut().map(|tokens| ("sign-in", tokens)));
            all.extend(own.map(|(what, secret)| (format!("The server {name}: its {what}"), secret)));
        }
        let key = self.web_search.iter_mut().flat_map(|search| &mut search.key);
        all.extend(key.map(|secret| ("Web search: its key".to_owned(), secret)));
        all
    }

    /// What it would let Bobbin reach, start and read, for the user to agree to.
    pub fn powers(&mut self) -> Vec<String> {
        let providers =
            self.providers.iter().map(|one| format!("Provider {}: {}", one.provider.name, one.provider.url));
        let tools = self.own_tools.iter().map(|tool| format!("Tool {}: {}", tool.name, tool.target.line()));
        let servers =
            self.servers.iter().map(|one| format!("MCP server {}: {}", one.config.name, one.config.target.line()));
        let search = self.web_search.iter().map(|search| format!("Web search: {}", search.url));
        let mut all: Vec<_> = providers.chain(tools).chain(servers).chain(search).collect();
        all.extend(self.secrets().into_iter().filter_map(|(what, secret)| match &secret.place {
            SecretPlace::Environment { variable } => Some(format!("{what} is read from ${variable}")),
            _ => None,
        }));
        all
    }

    /// Adds what is missing, and takes over the settings. Returns what the user has to reconnect.
    pub async fn add(mut self, writer: &mut Writer, preferences: &Path) -> Result<Vec<String>> {
        let (providers, tools, servers) =
            (writer.providers().await?, writer.own_tools().await?, writer.servers().await?);
        self.providers.retain(|one| providers.iter().all(|here| here.id != one.provider.id));
        self.own_tools.retain(|one| !tools.iter().any(|here| same_name(&here.name, &one.name)));
        self.servers.retain(|one| !servers.iter().any(|here| same_name(&here.config.name, &one.config.name)));
        let has_search = writer.web_search().await?.is_some();
        self.web_search.take_if(|_| has_search);
        let mut missing = Vec::new();
        for (what, secret) in self.secrets() {
            match &secret.place {
                SecretPlace::Environment { variable } if std::env::var_os(variable).is_some() => {}
                SecretPlace::Environment { variable } => missing.push(format!("{what}, from ${variable}")),
                // An entry that nothing is stored under, so that using it asks for the key.
                _ => {
                    secret.place = SecretPlace::Keyring { entry: KeyId::generate() };
                    missing.push(what);
                }
            }
        }
        for ProviderRecord { provider, models } in self.providers {
            if provider.is_builtin() {
                let pulled = models.iter().filter(|(_, known)| known.listed.is_some());
                missing.extend(pulled.map(|(model, _)| format!("The built-in model {model}: its download")));
                writer.save_provider(&provider).await?;
                continue;
            }
            let name = free_name(&provider.name, providers.iter().map(|here| here.name.as_str()));
            let absent = provider.ca_file.iter().filter(|file| !Path::new(file).exists());
            missing.extend(absent.map(|file| format!("The provider {name}: its certificate file {file}")));
            writer.save_provider(&Provider { name, ..provider.clone() }).await?;
            let listed: Vec<_> = models.iter().filter_map(|(_, known)| known.listed.clone()).collect();
            writer.save_model_list(&provider.id, &listed).await?;
            for (model, known) in models.into_iter().filter(|(_, known)| known.learned != Default::default()) {
                writer.save_learned(&ModelRef { provider: provider.id.clone(), model }, &known.learned).await?;
            }
        }
        for tool in &self.own_tools {
            missing.extend(
                absent_folder(&tool.target).map(|folder| format!("The tool {}: its folder {folder}", tool.name)),
            );
            writer.save_own_tool(tool).await?;
        }
        for mut server in self.servers {
            let McpServer { name, target, .. } = &server.config;
            missing.extend(absent_folder(target).map(|folder| format!("The server {name}: its folder {folder}")));
            server.config.sign_in = None;
            writer.save_server(&server.config).await?;
            writer.save_server_tools(&server).await?;
        }
        if self.web_search.is_some() {
            writer.save_web_search(self.web_search.as_ref()).await?;
        }
        let skills = writer.skills(None).await?;
        for (skill, files) in self.skills.iter().filter(|(skill, _)| skills.iter().all(|here| here.name != skill.name))
        {
            writer.save_skill(skill).await?;
            for file in files {
                writer.add_document(&Holder::Skill(skill.name.clone()), file).await?;
            }
        }
        for Note { agent, thread, text, .. } in &self.notes {
            if let Err(error) = writer.add_note(agent, thread.as_ref(), text).await {
                missing.push(format!("The note “{text}”: {error}"));
            }
        }
        let Settings { about_me, prompts, retention_days, .. } = writer.settings().await?;
        if let Some(days) = self.settings.retention_days
            && !writer.stale_threads(Timestamp::now().before(Timestamp::DAY * days)).await?.is_empty()
        {
            self.settings.retention_days = retention_days;
            missing.push(format!("Retention of {days} days, which would move threads that were here to the trash"));
        }
        if !self.settings.about_me.contains(&about_me) {
            self.settings.about_me = format!("{}\n\n{about_me}", self.settings.about_me).trim().into();
        }
        for prompt in prompts {
            if !self.settings.prompts.contains(&prompt) {
                let name = free_name(&prompt.name, self.settings.prompts.iter().map(|other| other.name.as_str()));
                self.settings.prompts.push(SavedPrompt { name: name.replace(' ', "-"), ..prompt });
            }
        }
        for row in &self.spending {
            writer.restore_spending(row).await?;
        }
        restore_unsent(writer, None, &self.unsent).await?;
        writer.save_settings(&self.settings).await?;
        if let Some(value) = self.preferences {
            let saved = std::fs::create_dir_all(preferences.with_file_name(""))
                .and_then(|()| std::fs::write(preferences, value.to_string()));
            missing.extend(
                saved.err().map(|error| format!("The window's preferences, which could not be saved: {error}")),
            );
        }
        Ok(missing)
    }
}

fn absent_folder(target: &Target) -> Option<&String> {
    let Target::Program { directory, .. } = target else { return None };
    directory.as_ref().filter(|folder| !Path::new(folder).exists())
}
