use bobbin_render::{close_open_blocks, html, standalone, table_markdown};

use crate::assert_has;

#[test]
fn the_clipboard_gets_semantic_html() {
    assert_eq!(standalone("- [x] a\n- b"), r#"<ul dir="auto"><li class="task">☑ a</li><li>b</li></ul>"#);
    assert_eq!(standalone("```js\na < b\n```"), r#"<pre dir="ltr"><code class="language-js">a &lt; b</code></pre>"#);
    assert_eq!(
        standalone("|a|\n|-|\n|b|"),
        r#"<table dir="auto"><thead><tr><th>a</th></tr></thead><tbody><tr><td>b</td></tr></tbody></table>"#
    );
}

#[test]
fn tables_are_found_in_document_order_and_freed_from_their_containers() {
    let markdown =
        "Intro\n| é | b |\n|:-|-:|\n| $1 | x \\| y |\n\n```\n|no|\n|-|\n```\n> - | c |\n>   |---|\n>   | **2** |";
    assert_eq!(html(markdown).matches("<table>").count(), 2);
    assert_eq!(table_markdown(markdown, 0).unwrap(), "| é | b |\n| :-- | --: |\n| $1 | x \\| y |\n");
    assert_eq!(table_markdown(markdown, 1).unwrap(), "| c |\n| --- |\n| **2** |\n");
    assert_eq!(table_markdown(markdown, 2), None);
}

#[test]
fn a_cut_off_block_does_not_swallow_what_follows() {
    for cut in ["```rust\nfn", "````\n```\n", "~~~", "$$\nx", "\\[\nx", "<!-- a", "<style>\na", "- ```\n  a", "> ```"] {
        assert_has(&html(&format!("{}\n\n# Next", close_open_blocks(cut))), "Next</h1>");
    }
    for whole in ["", "a `b", "```\na\n```", "<!-- a -->"] {
        assert_eq!(close_open_blocks(whole), whole);
    }
}
