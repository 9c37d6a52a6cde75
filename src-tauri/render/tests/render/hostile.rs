use std::thread;

use bobbin_render::limits::*;
use bobbin_render::{Live, close_open_blocks, html, standalone, table_markdown};

use crate::dom::Dom;
use crate::{assert_has, assert_lacks};

/// Runs every entry point on the stack that a Tokio worker has.
fn render(markdown: String) -> String {
    let run = move || {
        let html = html(&markdown);
        let mut live = Live::default();
        live.push(&markdown);
        for html in [&html, &live.html(), &standalone(&close_open_blocks(&markdown))] {
            assert!(Dom::parse(html).depth() <= MAX_DEPTH + MAX_MATH_DEPTH);
        }
        assert_eq!(table_markdown(&markdown, 0).is_some(), html.contains("<table>"));
        html
    };
    thread::Builder::new().stack_size(2 << 20).spawn(run).unwrap().join().unwrap()
}

#[test]
fn deep_nesting_keeps_its_text() {
    for (open, close) in [(">", ""), ("- ", ""), ("**", "**"), ("*a ", " b*"), ("![", "](http://a.example)"), ("[", "")]
    {
        assert_has(&render(format!("{}core{}", open.repeat(5_000), close.repeat(5_000))), "core");
    }
    let quotes = ">".repeat(MAX_DEPTH);
    assert_has(&render(format!("{quotes}|core|\n{quotes}|-|\n")), "core");
}

#[test]
fn a_table_of_too_many_columns_is_text() {
    let table = |columns| format!("{}\n{}\n{}", "|a".repeat(columns), "|-".repeat(columns), "b\n".repeat(50));
    assert_has(&render(table(MAX_TABLE_COLUMNS)), "<table>");
    assert_lacks(&render(table(MAX_TABLE_COLUMNS + 1)), "<table>");
}

#[test]
fn extreme_maths_is_text() {
    let bombs = [
        format!("{}x{}", "{x^".repeat(1_000), "}".repeat(1_000)),
        "{".repeat(MAX_MATH_BYTES),
        r"\sqrt".repeat(800) + " x",
        "x+".repeat(MAX_MATH_BYTES),
        r"\def\a{\a\a}\a".to_owned(),
        r"\newcommand{\a}{\a\a}\a".to_owned(),
    ];
    for latex in bombs {
        assert_has(&render(format!("${latex}$")), "class=\"latex\"");
    }
}

#[test]
fn extreme_code_is_not_highlighted() {
    let long_line = render(format!("```json\n{}\n```", "1,".repeat(MAX_HIGHLIGHT_LINE_BYTES)));
    assert_lacks(&long_line, "<span class");
    let padding = format!("{}\n", " ".repeat(MAX_HIGHLIGHT_BYTES));
    assert_eq!(html(&format!("```json\n1\n{padding}2\n```")).matches("<span class").count(), 1);
}

#[test]
fn deeply_nested_code_keeps_its_text() {
    let code = "{\n".repeat(2_000) + "true";
    assert_eq!(Dom::parse(&render(format!("```js\n{code}\n```"))).text(), format!("js{code}"));
}
