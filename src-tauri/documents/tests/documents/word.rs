use std::io::Cursor;

use crate::files::{assert_refused, document, fixture, zip};

crate::trials![reads_a_letter, accepts_tracked_changes, numbers_clauses_and_notes, says_why_it_cannot];

fn part(xml: &str) -> String {
    format!("<root xmlns='http://schemas.openxmlformats.org/wordprocessingml/2006/main'>{xml}</root>")
}

fn reads_a_letter() {
    assert_eq!(
        document(&fixture("letter.docx")).text(),
        "# The harvest\n\nDear Marta,\n\nThe walnuts are in & drying.\n\n- Sacks\n\n1. Weigh\n\n2. Ship\n\n\
         | Crop | Kilos |\n| Walnuts | 120 |"
    );
}

fn accepts_tracked_changes() {
    let body = part(
        "<p><r><t>Pay </t></r><del><r><delText>ten</delText><tab/></r></del><ins><r><t>six</t></r></ins>\
         <moveFrom><r><t>moved</t></r></moveFrom><r><rPr><vanish/></rPr><t>hidden</t></r>\
         <r><instrText>PAGE</instrText></r></p>\
         <tbl><tr><trPr><del/></trPr><tc><p><r><t>gone</t></r></p></tc></tr></tbl>",
    );
    assert_eq!(document(&zip(&[("word/document2.xml", &body)])).text(), "Pay six");
}

fn numbers_clauses_and_notes() {
    let numbering = part(
        "<abstractNum abstractNumId='0'><lvl ilvl='0'><numFmt val='upperRoman'/><lvlText val='%1.'/></lvl>\
         <lvl ilvl='1'><numFmt val='lowerLetter'/><lvlText val='%1(%2)'/></lvl></abstractNum>\
         <num numId='1'><abstractNumId val='0'/></num>\
         <num numId='2'><abstractNumId val='0'/><lvlOverride ilvl='0'><startOverride val='9'/></lvlOverride></num>",
    );
    let items = [(1, 0), (1, 1), (1, 1), (1, 0), (1, 1), (2, 0), (2, 0)].map(|(list, depth)| {
        format!("<p><pPr><numPr><ilvl val='{depth}'/><numId val='{list}'/></numPr></pPr><r><t>x</t></r></p>")
    });
    let body = part(&(items.concat() + "<p><r><t>Due</t><footnoteReference id='7'/></r></p>"));
    let notes = part("<footnote id='7'><p><r><t>In May.</t></r></p></footnote>");
    let file = zip(&[("word/document.xml", &body), ("word/numbering.xml", &numbering), ("word/footnotes.xml", &notes)]);
    assert_eq!(
        document(&file).text().replace("\n\n", "|"),
        "I. x|  I(a) x|  I(b) x|II. x|  II(a) x|IX. x|X. x|Due[^1]|[^1]: In May."
    );
}

fn says_why_it_cannot() {
    let mut old = cfb::CompoundFile::create(Cursor::new(Vec::new())).unwrap();
    old.create_stream("WordDocument").unwrap();
    assert_refused(old.into_inner().get_ref(), "old .doc format");
    assert_refused(&zip(&[("word/document.xml", "<unclosed>")]), "damaged");
    assert_refused(&zip(&[("word/document.xml", &part("<p/>"))]), "has no text");

    let mut huge = zip(&[("word/document.xml", "<p/>")]);
    let entry = huge.windows(4).position(|mark| mark == b"PK\x01\x02").unwrap();
    huge[entry + 24..][..4].copy_from_slice(&(1_u32 << 30).to_le_bytes());
    assert_refused(&huge, "unpacks to more than 300 MB");
}
