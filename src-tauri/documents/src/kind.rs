//! What a file is, by its content.

use std::io::{Cursor, Read};

use image::ImageFormat;
use zip::ZipArchive;

const ZIP: &[u8] = b"PK\x03\x04";
/// The container of Office 97–2003 files, and of later ones that have a password.
const COMPOUND: &[u8] = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1";
const PDF: &[u8] = b"%PDF-";
const UNKNOWN: &str = "application/octet-stream";
const ODS: &str = "application/vnd.oasis.opendocument.spreadsheet";
const ODT: &str = "application/vnd.oasis.opendocument.text";
const PPTX: &str = "application/vnd.openxmlformats-officedocument.presentationml.presentation";

pub const LOCKED: &str = "is locked with a password. Save a copy without the password.";
const UNREAD_PICTURE: &str = "is in an image format that Bobbin does not read. Convert it to JPEG or PNG.";
const UNREAD_DOCUMENT: &str = "is in a document format that Bobbin does not read. Export it as a PDF.";

#[derive(Clone, Copy)]
pub enum Kind {
    Pdf,
    Docx,
    Xlsx,
    Xlsb,
    Xls,
    Ods,
    Picture(ImageFormat),
    Refused { media_type: &'static str, cause: &'static str },
}

impl Kind {
    pub fn of(bytes: &[u8]) -> Option<Self> {
        let cut_short = refused(UNKNOWN, "is a damaged or incomplete document or archive. Save or download it again.");
        let has = |at: usize, mark: &[u8]| bytes.get(at..).is_some_and(|rest| rest.starts_with(mark));
        // A text may start with the same letters as an image, but has no zero bytes.
        let is_binary = bytes.iter().take(512).any(|byte| *byte == 0);
        Some(match () {
            _ if bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes).trim_ascii_start().starts_with(PDF) => Self::Pdf,
            _ if has(0, ZIP) => zipped(bytes).unwrap_or(cut_short),
            _ if has(0, COMPOUND) => compound(bytes).unwrap_or(cut_short),
            _ if has(0, b"\x89PNG\r\n\x1a\n") => Self::Picture(ImageFormat::Png),
            _ if has(0, b"\xff\xd8\xff") => Self::Picture(ImageFormat::Jpeg),
            _ if !is_binary => return None,
            _ if has(0, b"GIF87a") || has(0, b"GIF89a") => Self::Picture(ImageFormat::Gif),
            _ if has(0, b"RIFF") && has(8, b"WEBP") => Self::Picture(ImageFormat::WebP),
            _ if has(0, b"BM") && has(15, &[0; 3]) => Self::Picture(ImageFormat::Bmp),
            _ if has(0, b"II*\0") || has(0, b"MM\0*") => refused("image/tiff", UNREAD_PICTURE),
            _ if has(4, b"ftypavi") => refused("image/avif", UNREAD_PICTURE),
            _ if has(4, b"ftyphei") || has(4, b"ftyphev") || has(4, b"ftypmif1") || has(4, b"ftypmsf1") => {
                refused("image/heic", "is a HEIC image, which Bobbin does not read. Convert it to JPEG or PNG.")
            }
            _ => return None,
        })
    }

    fn media_type(self) -> &'static str {
        match self {
            Self::Pdf => "application/pdf",
            Self::Docx => "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
            Self::Xlsx => "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
            Self::Xlsb => "application/vnd.ms-excel.sheet.binary.macroenabled.12",
            Self::Xls => "application/vnd.ms-excel",
            Self::Ods => ODS,
            Self::Picture(format) => format.to_mime_type(),
            Self::Refused { media_type, .. } => media_type,
        }
    }
}

fn refused(media_type: &'static str, cause: &'static str) -> Kind {
    Kind::Refused { media_type, cause }
}

/// The name of the part with a Word document's text. Word for the web numbers it.
pub fn word_body(archive: &ZipArchive<Cursor<&[u8]>>) -> Option<String> {
    let names = archive.file_names().flatten();
    names.filter(|name| name.starts_with("word/document") && name.ends_with(".xml")).min().map(Into::into)
}

fn zipped(bytes: &[u8]) -> Option<Kind> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).ok()?;
    let mut declared = String::new();
    if let Ok(entry) = archive.by_name("mimetype") {
        entry.take(100).read_to_string(&mut declared).ok()?;
    }
    let has = |name| archive.index_for_name(name).is_some();
    Some(match declared.trim() {
        ODS => Kind::Ods,
        ODT => refused(ODT, "is an OpenDocument text, which Bobbin does not read. Save it as .docx or PDF."),
        _ if word_body(&archive).is_some() => Kind::Docx,
        _ if has("xl/workbook.xml") => Kind::Xlsx,
        _ if has("xl/workbook.bin") => Kind::Xlsb,
        _ if has("ppt/presentation.xml") => refused(PPTX, UNREAD_DOCUMENT),
        "" => refused("application/zip", "is a ZIP archive. Unpack it, and use the files inside."),
        _ => refused("application/zip", UNREAD_DOCUMENT),
    })
}

fn compound(bytes: &[u8]) -> Option<Kind> {
    let file = cfb::CompoundFile::open(Cursor::new(bytes)).ok()?;
    Some(match () {
        _ if file.is_stream("EncryptedPackage") => refused(UNKNOWN, LOCKED),
        _ if file.is_stream("Workbook") || file.is_stream("Book") => Kind::Xls,
        _ if file.is_stream("WordDocument") => {
            refused("application/msword", "is in Word’s old .doc format. Save it as .docx or PDF.")
        }
        _ => refused(UNKNOWN, UNREAD_DOCUMENT),
    })
}

fn start(bytes: &[u8]) -> &[u8] {
    &bytes[..bytes.len().min(512)]
}

fn mentions_pdf(bytes: &[u8]) -> bool {
    start(bytes).windows(PDF.len()).any(|window| window == PDF)
}

fn extension(name: &str) -> String {
    name.rsplit_once('.').map(|(_, extension)| extension.to_ascii_lowercase()).unwrap_or_default()
}

/// Some servers put a few lines before a PDF's signature. Without the name, that could be a text about PDFs.
fn is_late_pdf(name: &str, bytes: &[u8]) -> bool {
    extension(name) == "pdf" && mentions_pdf(bytes)
}

pub fn is_parsed(name: &str, bytes: &[u8]) -> bool {
    Kind::of(start(bytes)).is_some() || is_late_pdf(name, bytes)
}

/// Whether a file that starts with these bytes (512 suffice) may be a PDF, an office document or an image.
pub fn needs_parser(bytes: &[u8]) -> bool {
    Kind::of(start(bytes)).is_some() || mentions_pdf(bytes)
}

/// By content; the name only refines. Text is always `text/…`, SVG too.
pub fn media_type(name: &str, bytes: &[u8]) -> &'static str {
    // This lists a container's entries outside the reader process, so a library's panic must stop here.
    match std::panic::catch_unwind(|| Kind::of(bytes)) {
        Ok(Some(kind)) => kind.media_type(),
        Ok(None) if is_late_pdf(name, bytes) => Kind::Pdf.media_type(),
        Ok(None) if crate::text::looks_like(bytes) => match extension(name).as_str() {
            "csv" => "text/csv",
            "tsv" => "text/tab-separated-values",
            "md" | "markdown" => "text/markdown",
            "html" | "htm" => "text/html",
            "xml" | "svg" => "text/xml",
            _ => "text/plain",
        },
        _ => UNKNOWN,
    }
}
