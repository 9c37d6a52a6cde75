use bobbin_documents::{FILE_BYTES, media_type, needs_parser};

use crate::files::{assert_refused, document, fixture, zip};

crate::trials![reads_text_however_it_was_saved, says_why_it_cannot, knows_a_file_by_its_content];

fn reads_text_however_it_was_saved() {
    let clean = document("name,city\nZoë,Köln\n".as_bytes());
    assert_eq!((clean.text().as_str(), clean.note.as_str()), ("name,city\nZoë,Köln\n", "2 lines"));
    let marked = "\u{feff}name,city\r\nZoë,Köln\r\n";
    assert_eq!(document(marked.as_bytes()), clean);
    assert_eq!(document(marked.replace('\n', "").as_bytes()), clean);
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        assert_eq!(document(&Vec::from_iter(marked.encode_utf16().flat_map(order))), clean);
    }
    for text in ["", "BMW,Audi", "GIF89a is a format", "A PDF starts with %PDF-1.7."] {
        assert_eq!(document(text.as_bytes()).text(), text);
    }
}

fn says_why_it_cannot() {
    assert_refused(b"name,city\nZo\xeb,K\xf6ln\n", "CSV UTF-8");
    assert_refused(b"\x7fELF\x02\x01\0\0\xff", "is not UTF-8 text, a PDF");
    assert_refused(&zip(&[("notes.txt", "")]), "Unpack it");
    assert_refused(&zip(&[("ppt/presentation.xml", "")]), "Export it as a PDF");
    assert_refused(&vec![0; FILE_BYTES as usize + 1], "larger than 100 MB");
}

fn knows_a_file_by_its_content() {
    for (name, ending) in [
        ("report.pdf", "/pdf"),
        ("letter.docx", ".document"),
        ("sales.xlsx", ".sheet"),
        ("sales.xls", ".ms-excel"),
        ("sales.ods", ".spreadsheet"),
        ("photo.jpg", "/jpeg"),
    ] {
        let bytes = fixture(name);
        assert!(media_type("misnamed.txt", &bytes).ends_with(ending) && needs_parser(&bytes[..512]), "{name}");
    }
    assert_eq!(media_type("SALES.CSV", b"a,b"), "text/csv");
    assert_eq!(media_type("logo.svg", b"<svg/>"), "text/xml");
    assert_eq!(media_type("misnamed.png", b"words"), "text/plain");
    assert_eq!(media_type("a.txt", b"\0\x01"), "application/octet-stream");
    assert!(!needs_parser(b"words"));
}
