use std::io::{Cursor, Write};

use bobbin_documents::{Content, Document};
use tokio::runtime::{Builder, Runtime};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

pub fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

pub fn runtime() -> Runtime {
    Builder::new_current_thread().enable_all().build().unwrap()
}

pub fn read(bytes: &[u8]) -> Result<Content, String> {
    runtime().block_on(bobbin_documents::read("file", bytes.into()))
}

#[track_caller]
pub fn document(bytes: &[u8]) -> Document {
    match read(bytes).unwrap() {
        Content::Text(document) => document,
        Content::Picture { .. } => panic!("a picture"),
    }
}

#[track_caller]
pub fn assert_refused(bytes: &[u8], cause: &str) {
    let error = read(bytes).unwrap_err();
    assert!(error.starts_with("file ") && error.contains(cause), "{error}");
}

pub fn zip(entries: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in entries {
        archive.start_file(*name, SimpleFileOptions::default().compression_method(CompressionMethod::Stored)).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}
