use crate::{Scene, spellings};

#[test]
fn every_spelling_of_a_text_reads_and_searches_alike() {
    let (scene, text) = (Scene::with(&[]), "plat,prix\nCrème brûlée,4 €\nPâté de campagne,6 €\n");
    for bytes in spellings(text) {
        scene.put("menu.csv", bytes);
        let reading = scene.folder.read("menu.csv", None, None).unwrap();
        assert_eq!((reading.text.as_str(), reading.note.as_str()), (text, "3 lines"));
        assert_eq!(scene.folder.search("CRÈME", None, false).unwrap().text, "menu.csv:2: Crème brûlée,4 €");
        assert_eq!(scene.folder.search("^plat.*x$", None, true).unwrap().note, "1 match");
    }
}

#[test]
fn a_search_finds_accents_composed_or_not() {
    let scene = Scene::with(&[("a", "Caf\u{e9}\nCafe\u{301}\nCafe\n")]);
    assert_eq!(scene.folder.search("café", None, false).unwrap().note, "2 matches");
}

#[test]
fn pages_add_up_to_the_file() {
    let text: String = (1..=9_000).map(|number| format!("строка {number}\n")).collect();
    let scene = Scene::with(&[("log", &text)]);
    let (mut all, mut offset) = (String::new(), Some(1));
    while offset.is_some() {
        let page = scene.folder.read("log", offset, None).unwrap().text;
        let (lines, last) = page.rsplit_once('\n').unwrap();
        assert!(lines.chars().count() <= 24_000);
        all += &format!("{lines}\n");
        offset = last.trim_end_matches(".]").rsplit(' ').next().unwrap().parse().ok();
    }
    assert_eq!(all, text);
    assert_eq!(scene.folder.read("log", Some(2), Some(2)).unwrap().note, "lines 2–3 of 9000");
    assert!(scene.folder.read("log", Some(9_001), None).unwrap_err().contains("only 9000 lines"));
}

#[test]
fn an_enormous_line_is_cut_and_says_so() {
    let scene = Scene::with(&[("one", &format!("{}needle\nnext\n", "é".repeat(700_000)))]);
    let text = scene.folder.read("one", None, None).unwrap().text;
    assert!(text.len() < 49_000 && text.contains("Line 1 is cut") && text.ends_with("offset 2.]"));
    let found = scene.folder.search("needle", None, false).unwrap().text;
    assert!(found.len() < 300 && found.starts_with("one:1: …é") && found.ends_with("needle"));
}

#[test]
fn what_is_not_text_gets_a_sentence() {
    let scene = Scene::with(&[("a/sales.xlsx", "PK\u{3}\u{4}\0\0"), ("empty", "")]);
    let read = |path| scene.folder.read(path, None, None);
    assert!(read("a/sales.xlsx").unwrap_err().contains("binary file. Use a command"));
    assert!(read("missing").unwrap_err().contains("does not exist"));
    assert!(read("a").is_err());
    assert_eq!(read("empty").unwrap().note, "empty");
    assert_eq!(scene.folder.bytes("a/sales.xlsx", 6).unwrap().len(), 6);
    assert!(scene.folder.bytes("a/sales.xlsx", 5).unwrap_err().contains("larger than 5 B"));
}

#[test]
fn a_listing_goes_deeper_only_while_it_is_small() {
    let scene = Scene::with(&[("b.txt", "hello"), ("A/c/d", ""), ("node_modules/x", "")]);
    assert_eq!(scene.folder.list("").unwrap().text, "A/\nA/c/\nA/c/d (0 B)\nb.txt (5 B)\nnode_modules/ (not opened)");
    (0..600).for_each(|number| scene.put(&format!("A/{number}"), ""));
    assert!(scene.folder.list(".").unwrap().text.ends_with("List one to see inside it.]"));
    let large = scene.folder.list("A").unwrap();
    assert!(large.note == "601 entries" && large.text.contains("[101 more not shown"));
}

#[test]
fn a_search_skips_what_is_ignored_unless_it_is_named() {
    let skipped = [".git/config", "out/a", "src/b.log", "src/local", "node_modules/c"].map(|path| (path, "a.b"));
    let scene = Scene::with(&skipped);
    scene.put(".gitignore", "/out\r\n*.log\r\n");
    scene.put("src/.gitignore", "!kept.log\n/local\n");
    scene.put("src/kept.log", "axb\nA.B\n");
    scene.put("a.bin", "\0a.b");
    let search = |path| scene.folder.search("a.b", path, false).unwrap().text;
    assert_eq!(search(None), "a.bin (the name matches)\nsrc/kept.log:2: A.B");
    assert_eq!(search(Some("src")), "src/kept.log:2: A.B");
    assert_eq!(search(Some("out")), "out/a:1: a.b");
    assert!(scene.folder.search("(", None, true).unwrap_err().contains("not valid"));
}

#[test]
fn a_search_is_bounded_and_says_so() {
    let scene = Scene::with(&[]);
    (0..12).for_each(|number| scene.put(&number.to_string(), "hit\n".repeat(30)));
    let found = scene.folder.search("hit", None, false).unwrap();
    assert!(found.note == "over 200 matches" && found.text.contains("[0 has more matches.]"));
    assert_eq!(scene.folder.search("hit", Some("0"), false).unwrap().note, "30 matches");
}
