use crate::files::{assert_refused, document, fixture};

crate::trials![reads_every_format_alike, skips_empty_space, says_why_it_cannot];

fn reads_every_format_alike() {
    let rows = "Product,Sold,Share,Paid\nWalnuts,2024-11-05,0.3,TRUE\n\
                \"Figs, \"\"dried\"\" whole\",2024-12-01 14:30:00,1200,FALSE\n";
    for (name, note) in [("sales.xlsx", "2 sheets"), ("sales.xls", "1 sheet"), ("sales.ods", "1 sheet")] {
        let book = document(&fixture(name));
        let last = book.passages().pop().unwrap();
        assert_eq!((last.label.as_str(), book.note.as_str()), ("sheet Q4, rows 1–3", note));
        assert_eq!(last.text, format!("[sheet Q4]\n{rows}"), "{name}");
    }
}

fn skips_empty_space() {
    let book = document(&fixture("sparse.xlsx"));
    assert_eq!(book.text(), "[sheet Sheet]\nnear\n09:05:00\n30:00:00\n[row 1048576]\n,far\n");
    assert_eq!(book.passages()[0].label, "sheet Sheet, rows 1–1048576");
}

fn says_why_it_cannot() {
    assert_refused(&fixture("locked.xlsx"), "is locked");
    assert_refused(&fixture("sales.xlsx")[..3000], "damaged");
}
