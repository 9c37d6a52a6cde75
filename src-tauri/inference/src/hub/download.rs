use std::io::SeekFrom;
use std::path::Path;
use std::time::{Duration, Instant};

use bobbin_domain::{Error, ErrorCode, Result};
use reqwest::StatusCode;
use reqwest::header::RANGE;
use ring::digest::{Context, SHA1_FOR_LEGACY_USE_ONLY, SHA256};
use tokio::fs::{self, File};
use tokio::io::{AsyncReadExt, AsyncSeekExt, AsyncWriteExt};

use super::files::Listed;
use super::{Hub, Plan};
use crate::Stage;
use crate::shelf::{hex, length, storage};

const REPORT_INTERVAL: Duration = Duration::from_millis(100);
const CHECK_BYTES: usize = 2 << 20;

impl Hub {
    /// Afterwards, every file of the plan is in `folder`, and is what the hub listed.
    pub async fn download(
        &self,
        plan: &Plan,
        folder: &Path,
        progress: &(impl Fn(Stage, u64, u64) + Sync),
    ) -> Result<()> {
        fs::create_dir_all(folder).await.map_err(storage)?;
        let unchecked: Vec<_> = plan.files.iter().filter(|file| !file.path(folder).exists()).collect();
        let mut meter = Meter::new(plan.bytes(), |done, all| progress(Stage::Downloading, done, all));
        for file in &unchecked {
            loop {
                meter.set(plan.bytes() - plan.missing(folder));
                let before = file.missing(folder);
                match self.fetch(plan, file, folder, &mut meter).await {
                    Ok(()) => break,
                    // A connection that broke after bringing something is worth another.
                    Err(error) if error.code == ErrorCode::Unreachable && file.missing(folder) < before => {}
                    Err(error) => return Err(error),
                }
            }
        }
        meter.set(plan.bytes());
        let due = unchecked.iter().map(|file| file.size).sum();
        let mut meter = Meter::new(due, |done, all| progress(Stage::Checking, done, all));
        for file in unchecked {
            check(file, folder, &mut meter).await?;
        }
        meter.set(due);
        Ok(())
    }

    async fn fetch(
        &self,
        plan: &Plan,
        file: &Listed,
        folder: &Path,
        meter: &mut Meter<impl Fn(u64, u64)>,
    ) -> Result<()> {
        let path = file.partial_path(folder);
        let mut output = File::options().create(true).write(true).truncate(false).open(&path).await.map_err(storage)?;
        let mut held = length(&path);
        if held >= file.size {
            return Ok(());
        }
        let request = self.get(&format!("{}/resolve/{}/{}", plan.repository, plan.revision, file.name));
        let request = if held > 0 { request.header(RANGE, format!("bytes={held}-")) } else { request };
        let mut response = self.send(request, &plan.repository).await?;
        if response.status() != StatusCode::PARTIAL_CONTENT {
            meter.set(meter.done.saturating_sub(held));
            held = 0;
        }
        // Not appended: a cancelled download's last write may still be on its way, and has to land in its own place.
        output.seek(SeekFrom::Start(held)).await.map_err(storage)?;
        let outcome = loop {
            match response.chunk().await {
                Ok(Some(chunk)) if held + chunk.len() as u64 <= file.size => {
                    output.write_all(&chunk).await.map_err(storage)?;
                    held += chunk.len() as u64;
                    meter.add(chunk.len());
                }
                // Too much or too little fails the check.
                Ok(_) => break Ok(()),
                Err(error) => break Err(self.failure(&error)),
            }
        };
        output.flush().await.map_err(storage)?;
        output.sync_all().await.map_err(storage)?;
        outcome
    }
}

async fn check(file: &Listed, folder: &Path, meter: &mut Meter<impl Fn(u64, u64)>) -> Result<()> {
    let (mut hash, expected) = match &file.lfs {
        Some(large) => (Context::new(&SHA256), &large.oid),
        None => {
            let mut hash = Context::new(&SHA1_FOR_LEGACY_USE_ONLY);
            hash.update(format!("blob {}\0", file.size).as_bytes());
            (hash, &file.oid)
        }
    };
    let path = file.partial_path(folder);
    let (mut input, mut buffer) = (File::open(&path).await.map_err(storage)?, vec![0; CHECK_BYTES]);
    while let count @ 1.. = input.read(&mut buffer).await.map_err(storage)? {
        hash.update(&buffer[..count]);
        meter.add(count);
    }
    drop(input);
    if hex(hash.finish().as_ref()) == *expected {
        return std::fs::rename(path, file.path(folder)).map_err(storage);
    }
    std::fs::remove_file(path).map_err(storage)?;
    let advice = format!("{} arrived damaged: its checksum is wrong. Download the model again.", file.name);
    Err(Error::new(ErrorCode::BrokenStream, advice))
}

/// Reports no more often than a person can follow.
struct Meter<Report> {
    done: u64,
    due: u64,
    reported: Instant,
    report: Report,
}

impl<Report: Fn(u64, u64)> Meter<Report> {
    fn new(due: u64, report: Report) -> Self {
        Self { done: 0, due, reported: Instant::now(), report }
    }

    fn add(&mut self, bytes: usize) {
        self.done += bytes as u64;
        if self.reported.elapsed() >= REPORT_INTERVAL {
            self.set(self.done);
        }
    }

    fn set(&mut self, done: u64) {
        (self.done, self.reported) = (done, Instant::now());
        (self.report)(done.min(self.due), self.due);
    }
}
