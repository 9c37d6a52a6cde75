use crate::files::{assert_refused, document, fixture, runtime};

crate::trials![
    reads_each_page,
    keeps_words_whole_in_every_script,
    names_scanned_pages,
    opens_unless_locked,
    survives_damage
];

fn reads_each_page() {
    let report = document(&fixture("report.pdf"));
    assert_eq!(report.note, "3 pages");
    let passage = &report.passages()[1];
    assert_eq!(passage.label, "page 2");
    assert_eq!(passage.text, "[page 2]\nDues\n\nThe harbour dues rose to 4,812 crowns.\n\n");
}

fn keeps_words_whole_in_every_script() {
    let text = document(&fixture("typeset.pdf")).text();
    for line in [
        "Портовые сборы выросли",
        "שלום עולם",
        "fine office",
        "港口费用上涨",
        "placed word by word",
        "SPACED HEADING",
        "bold",
        "The harbour is a well-",
        "known harbour.",
        "縦書きの文",
        "turned on its side",
    ] {
        assert!(text.lines().any(|found| found == line), "{line} in {text}");
    }
}

fn names_scanned_pages() {
    assert_refused(&fixture("scanned.pdf"), "is a scanned PDF");
    let mixed = document(&fixture("partly-scanned.pdf"));
    assert_eq!(mixed.note, "4 pages, pages 2–3 scanned");
    let remarked = Vec::from_iter(mixed.sections.iter().map(|page| page.text.contains("[This page is scanned")));
    assert_eq!(remarked, [false, true, true, false]);
    assert!(mixed.sections[3].text.starts_with("Recognised text"));
}

fn opens_unless_locked() {
    assert_refused(&fixture("locked.pdf"), "is locked");
    assert_eq!(document(&fixture("owner-only.pdf")), document(&fixture("report.pdf")));
}

fn survives_damage() {
    assert_refused(&fixture("report.pdf")[..200], "damaged");
    let late = [b"Warning: from the server\n", &fixture("report.pdf")[..]].concat();
    let content = runtime().block_on(bobbin_documents::read("late.PDF", late.into()));
    assert_eq!(content, crate::files::read(&fixture("report.pdf")));
}
