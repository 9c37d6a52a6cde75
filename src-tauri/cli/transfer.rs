//! Export, import, backup and restore, with their progress.

use std::io::{IsTerminal, Write, stdout};
use std::path::PathBuf;

use bobbin_domain::{Error, ErrorCode, Result, ThreadId};
use bobbin_engine::{Destination, ExportFormat, ExportScope, ImportReport};

use crate::progress::attend;
use crate::stream::Terminal;
use crate::{input, keyboard, output, project};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  bobbin thread export --all --format bobbin --out history.bobbin")]
#[group(skip)]
#[command(group = clap::ArgGroup::new("scope").required(true))]
pub struct Export {
    #[arg(value_name = "ID", group = "scope")]
    ids: Vec<String>,
    /// Every thread outside the trash, newest first
    #[arg(long, group = "scope")]
    all: bool,
    /// The threads of this project
    #[arg(long, value_name = "NAME", group = "scope")]
    project: Option<String>,
    /// md or html for reading; bobbin to import again, with all branches
    #[arg(long, value_name = "md|html|bobbin", default_value = "md", value_parser = input::word::<ExportFormat>)]
    format: ExportFormat,
    /// The file, or - for standard output
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

#[derive(clap::Args)]
pub struct Import {
    /// A Bobbin archive, or an export of ChatGPT, Claude or Open WebUI: the ZIP, or its JSON
    file: PathBuf,
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
pub struct Restore {
    file: PathBuf,
    /// Do not ask first
    #[arg(long)]
    yes: bool,
    #[arg(long)]
    json: bool,
}

/// Standard output as a terminal, which text from outside must not steer.
struct Screen;

impl Write for Screen {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        output::text(&String::from_utf8_lossy(bytes)).map(|()| bytes.len()).map_err(std::io::Error::other)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

fn destination(out: PathBuf, format: ExportFormat) -> Result<Destination> {
    match (out.as_os_str() == "-", stdout().is_terminal()) {
        (false, _) => Ok(Destination::File(out)),
        (true, false) => Ok(Destination::Stream(Box::new(stdout()))),
        (true, true) if format == ExportFormat::Bobbin => {
            Err(Error::invalid("An archive is not text. Name a file for it."))
        }
        (true, true) => Ok(Destination::Stream(Box::new(Screen))),
    }
}

pub async fn export(terminal: &mut Terminal, Export { ids, all, project, format, out }: Export) -> Result<()> {
    let (engine, to) = (terminal.engine.clone(), destination(out, format)?);
    let scope = match project::id_of(&engine, project).await? {
        Some(project) => ExportScope::Project(project),
        None if all => ExportScope::All,
        None => ExportScope::Threads(ids.into_iter().map(ThreadId::from).collect()),
    };
    attend(terminal, async |job| engine.export(job, scope, format, to).await).await
}

pub async fn back_up(terminal: &mut Terminal, file: PathBuf) -> Result<()> {
    let (engine, to) = (terminal.engine.clone(), destination(file, ExportFormat::Bobbin)?);
    attend(terminal, async |job| engine.back_up(job, to).await).await
}

pub async fn import(terminal: &mut Terminal, Import { file, json }: Import) -> Result<()> {
    let engine = terminal.engine.clone();
    report(attend(terminal, async |job| engine.import(job, file).await).await?, json)
}

pub async fn restore(terminal: &mut Terminal, Restore { file, yes, json }: Restore) -> Result<()> {
    let engine = terminal.engine.clone();
    let contents = engine.inspect_backup(file.clone()).await?;
    output::note(format_args!("Threads: {}. Agents: {}.", contents.threads, contents.agents));
    contents.powers.iter().for_each(output::note);
    let question = "Restore this? Agree only if you made it: its agents keep their permissions.";
    keyboard::confirm(yes, question, "Nothing was restored.").await?;
    report(attend(terminal, async |job| engine.restore(job, file).await).await?, json)
}

fn report(report: ImportReport, as_json: bool) -> Result<()> {
    let ImportReport { imported, updated, skipped, failed, messages, .. } = &report;
    if as_json {
        output::json(&report)?;
    } else {
        output::line(format_args!(
            "Threads: {imported} imported, {updated} updated, {skipped} skipped, {failed} failed. New messages: {messages}."
        ))?;
        report.remarks.iter().try_for_each(output::line)?;
        report.reconnect.iter().try_for_each(|what| output::line(format_args!("To reconnect: {what}")))?;
    }
    let advice = "It was cancelled. What was saved stays, and running this again adds the rest.";
    if report.cancelled { Err(Error::new(ErrorCode::Cancelled, advice)) } else { Ok(()) }
}
