use std::fs;
use std::io::Write;
use std::process::{Command, Stdio};
use std::time::Duration;

use tokio::task::JoinSet;

use crate::files::{assert_refused, document, fixture, runtime, zip};

crate::trials![survives_a_crash, limits_readers_and_ends_them, gives_up_in_time, ends_with_its_parent];

/// Forms that each draw the next ten times, which would take days.
fn endless() -> Vec<u8> {
    let resources = |next| format!("/Resources<</XObject<</X {next} 0 R>>>>");
    let mut pdf = format!(
        "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Count 1/Kids[3 0 R]>>endobj\n\
         3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 9 9]/Contents 4 0 R{}>>endobj\n",
        resources(5)
    );
    for id in 4..18 {
        let form = format!("/Subtype/Form/BBox[0 0 9 9]/Length 60{}", resources(id + 1));
        pdf += &format!("{id} 0 obj<<{form}>>stream\n{}\nendstream endobj\n", "/X Do ".repeat(10));
    }
    (pdf + "trailer<</Root 1 0 R>>").into_bytes()
}

/// The limits of each running child of this process.
fn readers() -> Vec<String> {
    let parent = format!("PPid:\t{}\n", std::process::id());
    let processes = fs::read_dir("/proc").unwrap().flatten().filter_map(|process| {
        let status = fs::read_to_string(process.path().join("status")).ok()?;
        let is_reader = status.contains(&parent) && !status.contains("(zombie)");
        is_reader.then(|| fs::read_to_string(process.path().join("limits")).ok())?
    });
    processes.map(|limits| Vec::from_iter(limits.split_whitespace()).join(" ")).collect()
}

async fn until(is_so: impl Fn(Vec<String>) -> bool) {
    let watch = async {
        while !is_so(readers()) {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    };
    tokio::time::timeout(Duration::from_secs(30), watch).await.unwrap();
}

fn survives_a_crash() {
    let nested = "<tbl><tr><tc>".repeat(50_000) + &"</tc></tr></tbl>".repeat(50_000);
    assert_refused(&zip(&[("word/document.xml", &nested)]), "damaged");
    assert_eq!(document(&fixture("report.pdf")).note, "3 pages");
}

fn limits_readers_and_ends_them() {
    runtime().block_on(async {
        let mut reads = JoinSet::from_iter([(); 3].map(|()| bobbin_documents::read("file", endless().into())));
        let is_limited = |it: &String| it.contains("data size 2147483648 ") && it.contains("core file size 0 0");
        until(|readers| readers.len() >= 2 && readers.iter().all(is_limited)).await;
        assert_eq!(readers().len(), 2);
        assert!(reads.try_join_next().is_none());
        reads.shutdown().await;
        until(|readers| readers.is_empty()).await;
    });
}

fn gives_up_in_time() {
    runtime().block_on(async {
        tokio::time::pause();
        let error = bobbin_documents::read("file", endless().into()).await.unwrap_err();
        assert!(error.starts_with("file took more than 60 seconds"), "{error}");
        tokio::time::resume();
        until(|readers| readers.is_empty()).await;
    });
}

fn ends_with_its_parent() {
    let mut command = Command::new("/proc/self/exe");
    let mut reader = command.arg("--bobbin-read-document").stdin(Stdio::piped()).spawn().unwrap();
    let pdf = endless();
    // Dropping the pipe is all that a killed parent does.
    reader.stdin.take().unwrap().write_all(&[&(pdf.len() as u64).to_be_bytes(), &pdf[..]].concat()).unwrap();
    runtime().block_on(until(|readers| readers.is_empty()));
    assert_eq!(reader.wait().unwrap().code(), Some(1));
}
