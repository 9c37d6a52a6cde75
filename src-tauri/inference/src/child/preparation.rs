//! A child that quantises a download if need be, checks the model, and ends.

use std::path::{Path, PathBuf};

use bobbin_domain::{Error, ErrorCode, Result};
use serde::{Deserialize, Serialize};

use super::{Child, PREPARE, cannot_start, next_order, report};
use crate::memory::Footprint;
use crate::model::{File, Shape, Vocabulary};
use crate::server::Template;
use crate::{Fallible, convert, unusable};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Facts {
    pub footprint: Footprint,
    pub calls_tools: bool,
    pub reasons: bool,
}

#[derive(Serialize, Deserialize)]
struct Order {
    source: Option<PathBuf>,
    file: PathBuf,
}

#[derive(Serialize, Deserialize)]
enum Report {
    Progress(u64, u64),
    Ready(Facts),
    Unusable(String),
    Storage(String),
}

/// Makes `file` from the safetensors files in `source`, if that is given.
pub async fn prepare(name: &str, source: Option<&Path>, file: &Path, progress: impl Fn(u64, u64)) -> Result<Facts> {
    let mut child = Child::start(PREPARE)?;
    child.tell(&Order { source: source.map(Into::into), file: file.into() }).await.map_err(cannot_start)?;
    loop {
        match child.hear().await {
            Ok(Report::Progress(done, due)) => progress(done, due),
            Ok(Report::Ready(facts)) => return Ok(facts),
            Ok(Report::Unusable(why)) => return Err(unusable(name, why)),
            Ok(Report::Storage(cause)) => {
                let advice = format!("The files of {name} cannot be used. Check their permissions and the free space.");
                return Err(Error::new(ErrorCode::Storage, advice).with_detail(cause));
            }
            Err(_) => return Err(unusable(name, "reading it failed, for lack of memory or because it is damaged")),
        }
    }
}

pub fn run() -> Fallible<()> {
    let order = next_order();
    std::thread::spawn(next_order::<()>);
    report(&match carry_out(order) {
        Ok(facts) => Report::Ready(facts),
        Err(error) if error.is::<std::io::Error>() => Report::Storage(error.to_string()),
        Err(error) => Report::Unusable(error.to_string()),
    });
    Ok(())
}

fn carry_out(Order { source, file }: Order) -> Fallible<Facts> {
    if let Some(source) = source {
        convert::convert(&source, &file, |done, due| report(&Report::Progress(done, due)))?;
    }
    let mut file = File::open(&file)?;
    let footprint = file.measure(&Shape::read(&file)?)?;
    let vocabulary = Vocabulary::load(&mut file)?;
    let template = Template::new(file.template()?, &vocabulary.beginning, &vocabulary.end)?;
    Ok(Facts { footprint, calls_tools: template.calls_tools, reasons: template.reasons })
}
