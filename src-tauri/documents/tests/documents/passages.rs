use bobbin_documents::{Document, Section};
use proptest::collection::vec;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};

crate::trials![add_up_to_the_text, end_at_the_best_break, name_their_lines_and_rows];

fn document(label: &str, text: String) -> Document {
    Document { sections: vec![Section { label: label.into(), text }], note: String::new() }
}

fn add_up_to_the_text() {
    let run = (select(&["a", "語", "🧵", " ", "\n", "word ", "End. ", "line\n", "[row 9]\n"]), 0..1200_usize);
    let sections = vec((select(&["", "page 1", "sheet A"]), vec(run, 0..8)), 0..4);
    let config = Config { cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let outcome = TestRunner::new(config).run(&sections, |sections| {
        let sections = sections.into_iter().map(|(label, runs)| Section {
            label: label.into(),
            text: runs.into_iter().map(|(text, count)| text.repeat(count)).collect(),
        });
        let document = Document { sections: sections.collect(), note: String::new() };
        let passages = document.passages();
        assert_eq!(String::from_iter(passages.iter().map(|passage| passage.text.as_str())), document.text());
        for passage in passages {
            assert!((1..=3000).contains(&passage.text.chars().count()) && !passage.label.is_empty());
            assert!(!passage.text.contains("\n[page 1]") && !passage.text.contains("\n[sheet A]"));
        }
        Ok(())
    });
    outcome.unwrap();
}

fn end_at_the_best_break() {
    for unit in ["One. Two\nthree.\n\n", "One. Two three\n", "One two three. ", "seventeen "] {
        for passage in document("", unit.repeat(1000)).passages() {
            assert!(passage.text.ends_with(unit) && (375..1900).contains(&passage.text.len()), "{passage:?}");
        }
    }
}

fn name_their_lines_and_rows() {
    let numbered = |numbers: std::ops::Range<u32>| String::from_iter(numbers.map(|number| format!("{number}\n")));
    let sheet = document("sheet A", numbered(1..900) + "[row 5000]\n" + &numbered(5000..6000));
    for (document, prefix) in [(document("", numbered(1..2000)), "lines"), (sheet, "sheet A, rows")] {
        for passage in document.passages() {
            let lines = Vec::from_iter(passage.text.lines().filter(|line| !line.starts_with('[')));
            assert_eq!(passage.label, format!("{prefix} {}–{}", lines[0], lines[lines.len() - 1]));
        }
    }
}
