//! Saving what an import reads. It gathers a little, and writes that in short transactions, so that chat goes on.

use std::time::{Duration, Instant};

use bobbin_domain::limits::NAME_CHARS;
use bobbin_domain::{Error, ErrorCode, Message, Result, RunId, Thread, ThreadId};
use bobbin_store::{Durability, Stem, Writer};
use tokio::task::JoinHandle;

use crate::backup::restore_unsent;
use crate::format::{RunRecord, ThreadRecord, check_id};
use crate::setup::Revision;
use crate::{Report, Transfer};

const GATHERED_BYTES: usize = 4 << 20;
const LINE_MESSAGES: usize = 500;
const TRANSACTION: Duration = Duration::from_millis(20);

/// All that follows a thread belongs to it.
pub enum Entry {
    /// With the bytes of its unsent files.
    Thread(Box<ThreadRecord>, Vec<Vec<u8>>),
    /// Messages that follow each other, and the bytes of their files.
    Line(Stem, Vec<Message>, Vec<Vec<u8>>),
    Run(Box<RunRecord>, Box<Revision>),
    Piece(Vec<u8>),
    /// The rest of the thread cannot be read.
    Broken(String),
    /// What follows belongs to no thread.
    End,
}

/// The thread that is being saved.
struct Current {
    record: ThreadRecord,
    before: Option<Thread>,
    messages: u64,
    has_gained_files: bool,
    /// Whether an earlier transaction, or an import that was cut short, has left it half saved.
    is_partial: bool,
    problem: Option<String>,
}

pub struct Intake<'a> {
    transfer: &'a Transfer,
    gathered: Vec<Entry>,
    bytes: usize,
    current: Option<Current>,
    indexing: Option<JoinHandle<Result<()>>>,
    /// How many threads are now here, or were.
    found: u64,
    /// How many of them the user had deleted.
    in_trash: u64,
    /// Whether the reading has ended early, and so perhaps within the last thread.
    is_cut: bool,
    pub report: Report,
}

impl<'a> Intake<'a> {
    pub fn new(transfer: &'a Transfer) -> Self {
        Self {
            transfer,
            gathered: Vec::new(),
            bytes: 0,
            current: None,
            indexing: None,
            found: 0,
            in_trash: 0,
            is_cut: false,
            report: Report::default(),
        }
    }

    /// `bytes` is about its size. A line that only lengthens the last is joined to it.
    pub async fn take(&mut self, entry: Entry, bytes: usize) -> Result<()> {
        match (self.gathered.last_mut(), entry) {
            (Some(Entry::Line(_, line, files)), Entry::Line(Stem { after, branch: None }, more, more_files))
                if line.len() < LINE_MESSAGES && line.last().map(|last| &last.id) == after.as_ref() =>
            {
                line.extend(more);
                files.extend(more_files);
            }
            (_, entry) => self.gathered.push(entry),
        }
        self.bytes += bytes + 200;
        if self.bytes > GATHERED_BYTES { self.flush(false).await } else { Ok(()) }
    }

    /// Saves the rest, whatever ended the reading. Finding nothing is never a success.
    pub async fn finish(mut self, reading: Result<()>, expects_threads: bool) -> Result<Report> {
        self.report.cancelled = self.transfer.stop.is_cancelled();
        self.is_cut = self.report.cancelled || reading.is_err();
        self.flush(true).await?;
        match reading {
            Err(error) if error.code != ErrorCode::Cancelled => return Err(error),
            _ if self.found > 0 || self.report.cancelled || !expects_threads => {}
            _ => {
                let first = self.report.remarks.first().map_or("It holds none.", String::as_str);
                return Err(Error::invalid(format!("No conversation could be imported from this file. {first}")));
            }
        }
        if self.in_trash > 0 {
            let remark =
                format!("Threads that are in the trash, and stay there: {}. Restore them to see them.", self.in_trash);
            self.report.remarks.push(remark);
        }
        self.transfer.stop.run_until_cancelled(self.transfer.store.index_all()).await.transpose()?;
        Ok(self.report)
    }

    async fn flush(&mut self, is_last: bool) -> Result<()> {
        let (store, mut entries) = (&self.transfer.store, std::mem::take(&mut self.gathered).into_iter());
        self.bytes = 0;
        if let Some(indexing) = self.indexing.take() {
            let _the_last_call_tries_again = indexing.await;
        }
        loop {
            let mut writer = store.write(if is_last { Durability::Disk } else { Durability::Process }).await?;
            let began = Instant::now();
            for entry in entries.by_ref() {
                self.save(&mut writer, entry).await?;
                if began.elapsed() > TRANSACTION {
                    break;
                }
            }
            if is_last && entries.len() == 0 {
                self.end_thread(&mut writer, self.is_cut).await?;
                writer.drop_unused_files().await?;
            } else if let Some(current) = self.current.as_mut().filter(|current| current.has_grown()) {
                current.is_partial = true;
                writer.mark_partial(&current.record.thread.id, true).await?;
            }
            writer.commit().await?;
            store.give_way().await;
            if entries.len() == 0 {
                break;
            }
        }
        // While the next are read, and no later, so that the progress that is shown is that of all the work.
        let store = store.clone();
        self.indexing = (!is_last).then(|| tokio::spawn(async move { store.index_all().await }));
        Ok(())
    }

    async fn save(&mut self, writer: &mut Writer, mut entry: Entry) -> Result<()> {
        if matches!(entry, Entry::Thread(..) | Entry::End) {
            self.end_thread(writer, false).await?;
        }
        if let Entry::Thread(record, files) = entry {
            let before = writer.thread(&record.thread.id).await.ok();
            let is_partial = before.is_some() && writer.mark_partial(&record.thread.id, false).await?;
            self.current = Some(Current {
                record: *record,
                before,
                messages: 0,
                has_gained_files: false,
                is_partial,
                problem: None,
            });
            let current = self.current.as_mut().expect("it was just set");
            current.problem =
                writer.apart(async |writer| current.begin(writer, files).await).await?.err().map(|error| error.message);
        } else if let Some(current) = self.current.as_mut().filter(|current| current.problem.is_none()) {
            current.problem = writer
                .apart(async |writer| current.add(writer, &mut entry).await)
                .await?
                .err()
                .map(|error| error.message);
        }
        Ok(())
    }

    async fn end_thread(&mut self, writer: &mut Writer, is_cut: bool) -> Result<()> {
        let Some(ending) = self.current.take() else { return Ok(()) };
        let has_grown = ending.has_grown();
        let Current {
            record: ThreadRecord { thread, current, .. },
            before,
            messages,
            has_gained_files,
            is_partial,
            problem,
        } = ending;
        let is_short = is_cut || problem.is_some();
        if has_grown && (is_partial || is_short) {
            writer.mark_partial(&thread.id, is_short).await?;
        }
        // The same date means that an import of this very thread was cut short.
        let is_newer = before.as_ref().is_none_or(|before| before.updated_at <= thread.updated_at);
        let was_deleted = before.as_ref().is_some_and(|before| before.trashed_at.is_some());
        self.in_trash += u64::from(was_deleted && thread.trashed_at.is_none());
        if has_grown {
            let shown = if let (Some(id), true) = (&current, is_newer) { writer.place(id).await.ok() } else { None };
            if let Some(place) = shown.filter(|place| place.thread == thread.id) {
                writer.show_branch(place.segment).await?;
            }
            if let Some(before) = &before {
                let spend = if is_newer && thread.spend.usage.is_some() { &thread.spend } else { &before.spend };
                writer.mark_merged(&thread.id, thread.updated_at, spend).await?;
            }
        }
        self.report.messages += messages;
        self.found += u64::from(problem.is_none() || messages > 0);
        match (problem, before) {
            (Some(problem), before) => {
                let kept =
                    if messages > 0 { format!(" Its first {messages} messages were kept.") } else { String::new() };
                self.report.fail(&thread.title, &(problem + &kept));
                if before.is_none() && messages == 0 && writer.thread(&thread.id).await.is_ok() {
                    writer.drop_empty_thread(&thread.id).await?;
                }
            }
            (None, None) => self.report.imported += 1,
            (None, Some(_)) if messages > 0 || has_gained_files => self.report.updated += 1,
            (None, Some(_)) => self.report.skipped += 1,
        }
        Ok(())
    }
}

impl Current {
    fn has_grown(&self) -> bool {
        self.messages > 0 || self.is_partial
    }

    async fn begin(&mut self, writer: &mut Writer, files: Vec<Vec<u8>>) -> Result<()> {
        let ThreadRecord { thread, unsent, .. } = &mut self.record;
        thread.title = thread.title.chars().map(|c| if c.is_control() { ' ' } else { c }).take(NAME_CHARS).collect();
        check_id(thread.id.as_str())?;
        if self.before.is_none() {
            writer.create_thread(thread, None).await?;
            for bytes in files {
                writer.add_file(&bytes).await?;
            }
            restore_unsent(writer, Some(&thread.id), unsent).await?;
        }
        Ok(())
    }

    async fn add(&mut self, writer: &mut Writer, entry: &mut Entry) -> Result<()> {
        let thread = &self.record.thread.id;
        match entry {
            Entry::Line(stem, line, files) => {
                for bytes in files.drain(..) {
                    writer.add_file(&bytes).await?;
                }
                let added = merge(writer, thread, std::mem::take(stem), line).await?;
                // A run takes the last message of its branch for its own.
                if added > 0 && writer.thread(thread).await?.live.is_some() {
                    return Err(Error::invalid("An agent is at work in it. Import again when that has ended."));
                }
                self.messages += added as u64;
                for message in line.iter().filter(|_| added < line.len()) {
                    self.has_gained_files |= add_absent_files(writer, thread, message).await?;
                }
            }
            Entry::Run(record, revision) if !has_run(writer, &record.run.id).await => {
                let RunRecord { run, steps, events } = &mut **record;
                check_id(run.id.as_str())?;
                run.thread_id = thread.clone();
                writer.add_revision(&revision.revision, &revision.agent, &revision.spec).await?;
                writer.create_run(run).await?;
                writer.save_run_status(run).await?;
                writer.save_run_progress(run).await?;
                writer.log_events(&run.id, events).await?;
                for one in steps {
                    writer.save_step(&run.id, &one.step).await?;
                    if let Some(root) = &one.request {
                        writer.save_request_root(&one.step.id, root).await?;
                    }
                }
            }
            // A thread that gains nothing does not get back the requests that were dropped from it.
            Entry::Piece(piece) if self.has_grown() => writer.add_request_piece(thread, piece).await?,
            Entry::Broken(why) => return Err(Error::invalid(why.as_str())),
            Entry::Thread(..) | Entry::Run(..) | Entry::Piece(_) | Entry::End => {}
        }
        Ok(())
    }
}

/// Two exports may disagree on what stands between two messages. What is new there becomes a branch.
async fn merge(writer: &mut Writer, thread: &ThreadId, mut stem: Stem, line: &[Message]) -> Result<usize> {
    match writer.graft(thread, stem.clone(), line).await {
        Err(error) if error.code == ErrorCode::InvalidInput => {}
        done => return done,
    }
    let mut added = 0;
    for message in line {
        added += writer.graft(thread, stem, std::slice::from_ref(message)).await?;
        stem = Stem { after: Some(message.id.clone()), branch: None };
    }
    Ok(added)
}

/// An earlier import may only have had their names, as when it was given the JSON without its ZIP.
async fn add_absent_files(writer: &mut Writer, thread: &ThreadId, message: &Message) -> Result<bool> {
    let files = message.files();
    if files.is_empty() {
        return Ok(false);
    }
    let known = writer.message(&message.id).await?;
    let had = known.files();
    let gains = known.counts() && had.len() < files.len() && had.iter().all(|hash| files.contains(hash));
    if gains {
        writer.save_message(&Message { parts: message.parts.clone(), ..known }).await?;
        writer.hold_files(thread, message).await?;
    }
    Ok(gains)
}

async fn has_run(writer: &mut Writer, id: &RunId) -> bool {
    writer.run(id).await.is_ok()
}
