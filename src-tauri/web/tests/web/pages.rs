async fn markdown(html: &str) -> String {
    crate::read("content-type: text/html", html).await.unwrap()
}

#[tokio::test]
async fn the_main_content_keeps_its_links_tables_and_code() {
    let html = r##"<header>Logo</header><nav><a href="/">Home</a></nav><script>track()</script>
        <main><h1>Guide<a href="#guide">¶</a></h1><p hidden>Unseen</p>
        <p>See <a href="next" title="Next">this</a>, <a href="javascript:go()">that</a>.<img src="data:,x" alt="Dot"></p>
        <pre><code class="language-rust">let a: Vec&lt;u8&gt;;
    b();</code></pre><button>Copy</button>
        <table><tr><td>Size<td>Price<tr><td>S<td>3</table><img src="/a.png" alt="Chart"></main><footer>Legal</footer>"##;
    let expected = "# Guide\n\nSee [this](SITE/docs/next), that.\n\n```rust\nlet a: Vec<u8>;\n    b();\n```\n\n\
        | Size | Price |\n| - | - |\n| S | 3 |\n\n![Chart](SITE/a.png)";
    assert_eq!(markdown(html).await, expected);
}

#[tokio::test]
async fn an_article_is_found_among_unmarked_menus() {
    let sentence = "The river rose through the night, and by morning the town had moved its market uphill. ";
    let story = format!("<p>{}</p>", sentence.repeat(3)).repeat(5);
    let page = markdown(&format!("<div class=menu><a href=/a>Sports</a></div><div class=post>{story}</div>")).await;
    assert!(page.matches("The river").count() == 15 && !page.contains("Sports"), "{page}");
}

#[tokio::test]
async fn short_and_unusual_pages_are_not_lost() {
    for (html, expected) in [
        ("OK", "OK"),
        ("<base href=/v2/><ul><li><a href=a>A</a></ul>", "- [A](SITE/v2/a)"),
        ("<a href='/a_(b)?c&amp;d'>A</a>", "[A](SITE/a_(b)?c&d)"),
        ("<nav><a href=/a>Only a menu</a></nav>", "[Only a menu](SITE/a)"),
        ("<main></main><form><p>In a form</p></form>", "In a form"),
        ("<div id=app></div><noscript><p>For plain readers</p></noscript>", "For plain readers"),
        (
            "<div id=app></div><script>go()</script>",
            "[The page has no text. It may need JavaScript, which is not run.]",
        ),
    ] {
        assert_eq!(markdown(html).await, expected);
    }
}

#[tokio::test]
async fn deep_nesting_is_flattened_and_endless_nesting_is_cut() {
    for tag in ["<div>", "<b>", "<table><tr><td>", "<ul><li>", "<blockquote>"] {
        assert!(markdown(&format!("{}deep", tag.repeat(200))).await.contains("deep"), "{tag}");
        let cut = markdown(&format!("<p>Start</p>{}", tag.repeat(100_000))).await;
        assert!(cut.starts_with("Start") && cut.ends_with("only its start was read.]"), "{tag}");
    }
}

#[tokio::test]
async fn a_small_page_cannot_become_an_enormous_text() {
    let long = "x".repeat(100_000);
    for html in [
        format!("<table><tr>{}{}", "<th>a".repeat(3_000), "<tr><td>b".repeat(3_000)),
        format!("<base href=/{long}/>{}", "<a href=a>b</a>".repeat(1_000)),
        format!("<p><a href=/{long}>{}", "<p>b".repeat(1_000)),
    ] {
        let page = markdown(&html).await;
        assert!(page.len() < 6_000_000 && page.ends_with('b'));
    }
}
