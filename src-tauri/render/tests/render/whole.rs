use bobbin_render::limits::{CODE_GROUP_LINES, PARAGRAPH_PIECE_BYTES};
use bobbin_render::{html, preview, safe_link};

use crate::dom::Dom;
use crate::{assert_has, assert_lacks};

fn text(markdown: &str) -> String {
    Dom::parse(&html(markdown)).text()
}

#[test]
fn common_blocks() {
    assert_eq!(html("## A *b* ~~c~~"), r#"<h2 dir="auto">A <em>b</em> <del>c</del></h2>"#);
    assert_eq!(html("3. a\n4. b"), r#"<ol dir="auto" start="3"><li><p>a</p></li><li><p>b</p></li></ol>"#);
    assert_eq!(html("> a\n\n---"), r#"<blockquote dir="auto"><p>a</p></blockquote><hr>"#);
    assert_eq!(html(""), "");
}

#[test]
fn a_single_newline_breaks_the_line() {
    assert_eq!(html("a\nb\r\nc"), r#"<p dir="auto">a<br>b<br>c</p>"#);
}

#[test]
fn tasks_have_checkboxes() {
    let html = html("- [x] a\n- [ ] **b**\n- c [x] d");
    assert_has(&html, "disabled checked>a</p>");
    assert_has(&html, "disabled><strong>b</strong>");
    assert_has(&html, "<li><p>c [x] d</p>");
}

#[test]
fn tables_align_without_styles_and_break_lines_in_cells() {
    let html = html("| a | b |\n|---|--:|\n| 1<br>2 | 3 |");
    assert_has(&html, r#"<div class="table" dir="auto"><button type="button" data-copy="table""#);
    assert_has(&html, r#"<tr><td>1<br>2</td><td align="right">3</td></tr>"#);
    assert_lacks(&html, "style");
}

#[test]
fn footnotes_have_no_ids_or_links() {
    let expected = r#"<p dir="auto">a<sup>n</sup></p><aside dir="auto"><sup>n</sup><p>b</p></aside>"#;
    assert_eq!(html("a[^n]\n\n[^n]: b"), expected);
}

#[test]
fn code_is_highlighted_with_classes() {
    let html = html("```rust,ignore\nlet s = \"x\"; // y\n```");
    assert_has(&html, r#"<span>rust</span><button type="button" data-copy="code" aria-label="Copy code">"#);
    assert_has(&html, r#"<span class="k">let</span> s = <span class="s">&quot;x&quot;</span>; <span class="c">// y"#);
}

#[test]
fn code_keeps_its_exact_text_across_groups() {
    let code = "\n\tif a < b && c:  \n".repeat(CODE_GROUP_LINES) + "pass";
    for language in ["python", "no-such-language", ""] {
        let markdown = format!("```{language}\n{code}\n```");
        assert_eq!(text(&markdown), format!("{language}{code}"));
        assert_eq!(html(&markdown).matches("\n</span><span>").count(), 2);
    }
}

#[test]
fn a_preview_lacks_only_colours() {
    let markdown = format!("```json\n{}```", "[true, \"a longer line of text\"]\n".repeat(200));
    let first = preview(&markdown);
    assert!(!first.complete);
    assert!(first.html.len() < html(&markdown).len());
    assert_eq!(Dom::parse(&first.html).text(), text(&markdown));
    assert!(preview("```json\n[]\n```").complete);
}

#[test]
fn maths_becomes_mathml() {
    for inline in ["$x^2$", r"\(x^2\)"] {
        assert_has(&html(inline), "<math><msup><mi>x</mi><mn>2</mn></msup></math>");
    }
    for display in ["$$x^2$$", r"\[x^2\]", "$$\nx^2\n=\ny\n$$", "\\[\nx^2\n- y\n\\]", "```math\nx^2\n```"] {
        assert_has(&html(display), r#"<math display="block"><msup>"#);
    }
}

#[test]
fn commands_that_models_favour_work() {
    assert_has(&html(r"$\boxed{42}$"), r#"<mrow class="boxed"><mn>42</mn>"#);
    for latex in [
        r"\boxed{\text{a b}}",
        r"\euro",
        r"\mathds{1}",
        r"\mbox{a b}",
        r"\sgn x",
        r"\smash{x}",
        r"\substack{a\\b}",
        r"\textcolor{red}{x}",
    ] {
        assert_has(&html(&format!("${latex}$")), "<math>");
    }
}

#[test]
fn bad_latex_shows_as_its_source() {
    assert_eq!(text(r"$\frac{a<b$"), r"\frac{a<b");
}

#[test]
fn prices_and_ranges_stay_text() {
    assert_has(&html("Pay **$1.50** now, she makes $1.50."), "Pay <strong>$1.50</strong> now, she makes $1.50.");
    for plain in ["From $5-$10, or $20 and $30.", "3~5天，6~8天"] {
        assert_eq!(text(plain), plain);
    }
}

#[test]
fn emphasis_works_without_spaces() {
    assert_has(&html("这是**“重点”**内容"), "这是<strong>“重点”</strong>内容");
}

#[test]
fn each_block_takes_its_own_direction_and_code_stays_left_to_right() {
    let html = html("أنا أحب Python كثيرًا.\n\n- `x` واحد\n\n```\ny\n```");
    assert_has(&html, r#"<p dir="auto">أنا"#);
    assert_has(&html, r#"<ul dir="auto"><li><p><code dir="ltr">x</code>"#);
    assert_has(&html, r#"<div class="code" dir="ltr">"#);
}

#[test]
fn raw_html_is_text() {
    for raw in ["A Vec<String> here", "<script>alert(1)</script>", "<img src=x onerror=\"y\">", "a <br onclick=b> c"] {
        assert_eq!(text(raw), raw);
        assert_eq!(Dom::parse(&html(raw)).depth(), 1);
    }
    assert_lacks(&html("```\"><img/src=x>\n```"), "<img");
    assert_lacks(&html(r"$\text{<img src=x>}$"), "<img");
}

#[test]
fn links_show_their_real_address() {
    let link = r#"<a href="https://xn--pple-43d.example/" title="https://xn--pple-43d.example/">"#;
    assert_has(&html("[a](https://аpple.example \"https://bank.example\")"), link);
    assert_has(&html("see www.example.com."), r#"<a href="http://www.example.com/""#);
    assert_has(&html("me@example.com"), r#"<a href="mailto:me@example.com""#);
}

#[test]
fn an_image_is_a_link() {
    let link = r#"<a href="https://a.example/" title="https://a.example/">cat</a>"#;
    assert_has(&html("![cat](https://a.example)"), link);
    assert_has(&html("[![cat](https://b.example)](https://a.example)"), link);
    assert_eq!(text("![](https://a.example/c.png)"), "https://a.example/c.png");
}

#[test]
fn only_web_and_mail_addresses_are_links() {
    for url in ["http://a.example", "HTTPS://a.example/b?c#d", "mailto:a@b.example"] {
        assert!(safe_link(url), "{url}");
    }
    for url in ["javascript:x", "file:///a", "data:text/html,x", "//a.example", "#a", "", "https://", "ht\ttp://a.b"] {
        assert!(!safe_link(url), "{url}");
        assert_eq!(html(&format!("[a](<{url}>)")), r#"<p dir="auto">a</p>"#);
    }
}

#[test]
fn maths_brings_no_ids_or_links() {
    let labelled = html(r"$$\begin{equation}x\label{app}\end{equation}$$");
    assert_has(&labelled, "<math");
    assert_lacks(&labelled, "id=");
    for latex in [r"$\eqref{a}$", r"$\href{javascript:x}{a}$", r"$$\begin{equation}x\label {a}\end{equation}$$"] {
        assert_lacks(&html(latex), "href=");
        assert_lacks(&html(latex), "id=");
    }
}

#[test]
fn a_very_long_paragraph_is_split_between_sentences() {
    let paragraph = "One short sentence. ".repeat(PARAGRAPH_PIECE_BYTES / 8) + "End";
    assert_eq!(html(&paragraph).matches("<span class=\"piece\">One").count(), 2);
    assert_eq!(text(&paragraph), paragraph);
}
