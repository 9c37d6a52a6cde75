use bobbin_fuzz::rounds;
use bobbin_render::{Live, Patch, html};
use fastrand::Rng;

use crate::dom::Dom;
use crate::{assert_has, assert_lacks};

/// Streams `markdown` in chunks of up to `longest` bytes, and checks the result against the whole render.
fn assert_adds_up(markdown: &str, rng: &mut Rng, longest: usize) {
    let (mut live, mut dom) = (Live::default(), Dom::default());
    let mut rest = markdown;
    while !rest.is_empty() {
        let chunk;
        (chunk, rest) = rest.split_at(rest.ceil_char_boundary(rng.usize(1..=longest)));
        live.push(chunk).iter().for_each(|patch| dom.apply(patch));
    }
    assert_eq!(live.html(), html(markdown), "for {markdown:?}");
    assert!(dom == Dom::parse(&live.html()), "the patches went astray for {markdown:?}");
}

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

fn words(rng: &mut Rng) -> String {
    #[rustfmt::skip]
    let choices = [
        "word", "two words.", "**bold**", "*it*", "`a<b`", "~~no~~", "$x^2$", r"\(y\)", "$5", "[l](https://a.example)",
        "www.example.com", "😀", "重点。", "واحد", "&amp;", "&#13;", "<T>", "<br>", r"\*", "*", "**", "`", "[", "|", "[x]",
    ];
    (0..rng.usize(1..5)).map(|_| pick(rng, &choices)).collect::<Vec<_>>().join(" ")
}

/// Lines of any kind under any containers, so that well-formed and ill-formed blocks meet in every order.
fn document(rng: &mut Rng) -> String {
    #[rustfmt::skip]
    let openers = [
        ("- ", "  "), ("* ", "  "), ("1. ", "   "), ("10) ", "    "), (" -   ", "     "), ("> ", "> "), (">", ">"),
        ("-\t", "\t"), ("- [ ] ", "  "),
    ];
    #[rustfmt::skip]
    let blocks = [
        "", "", "@", "@", "@\n@", "# @", "---", "===", "-", "    @", "```json\n[1,\n\n\"a\"]\n```", " ~~~\n@\n  @\n ~~~",
        "```", "| a | b |\n|:-|-:|\n| @ | @ |\n| @ |\n@", "a | b\n-|-", "$$\nx\n=\n$$", "\\[", "<div>\n@", "<!--", "-->",
    ];
    let line_end = pick(rng, &["\n", "\n", "\r\n"]);
    let (mut markdown, mut indents) = (String::new(), Vec::<&str>::new());
    for _ in 0..rng.usize(1..12) {
        indents.truncate(rng.usize(..4));
        let mut prefix = indents.concat();
        for _ in 0..rng.usize(..3) {
            let (opener, indent) = openers[rng.usize(..openers.len())];
            prefix.push_str(opener);
            indents.push(indent);
        }
        for line in pick(rng, &blocks).split('\n') {
            markdown.extend([&prefix, &line.replace('@', &words(rng)), line_end]);
            prefix = indents.concat();
        }
    }
    // A stream holds back what may be half-written; a blank line ends the doubt.
    markdown + line_end
}

// Link reference definitions and footnotes are not generated. They reach across blocks, and are left to the whole
// render that follows an answer.
#[test]
fn any_chunking_adds_up_to_the_whole() {
    for mut round in rounds(400) {
        let rng = &mut round.rng;
        let longest = [1, 6, 40, 400][rng.usize(..4)];
        assert_adds_up(&document(rng), rng, longest);
    }
}

fn long_answers() -> Vec<String> {
    let nested = |block: &str| "1. Step\n   > Note\n".to_owned() + &block.replace('\n', "\n   > ");
    let blocks = [
        "\n## Part\n\nSome **bold** text.\n\n- a\n- b\n\n```\nc\n```\n".repeat(400),
        format!("\n```json\n{}```", "{\"key\": [1, true]}\n".repeat(300)),
        format!("\n| a | b |\n|-|-|\n{}", "| some cell | **2** |\n".repeat(1_000)),
        "\n- an item of the list".repeat(1_000),
        format!("\n{}", "A sentence with **bold words** &amp; \\* $5 in it. ".repeat(500)),
        format!("\n{}", "no end of sentence &amp; no markup ".repeat(700)),
        format!("\n{}", "这是一个句子。".repeat(1_200)),
        "\n**Name:** a line of its own".repeat(800),
    ];
    let nested: Vec<_> = blocks.iter().map(|block| nested(block)).collect();
    blocks.into_iter().chain(nested).map(|answer| answer + "\n\n").collect()
}

#[test]
fn long_blocks_add_up_to_the_whole() {
    let mut rng = Rng::with_seed(1);
    for answer in long_answers() {
        assert_adds_up(&answer, &mut rng, 1_500);
    }
}

#[test]
fn patches_stay_consistent_for_any_jumble_of_syntax() {
    #[rustfmt::skip]
    let pieces = [
        "\n", "\n", "\r", " ", "\t", "a", "é", "😀", "\0", "\u{feff}", "*", "**", "~~", "`", "```", "$", "$$", "\\", "(", ")", "[",
        "]", "[a]", "[^a]", ": ", "|", "-", "=", ">", "<", "#", "1.", "&", "!", "http://a.example",
    ];
    for mut round in rounds(1_000) {
        let (mut live, mut dom) = (Live::default(), Dom::default());
        for _ in 0..30 {
            live.push(pick(&mut round.rng, &pieces)).iter().for_each(|patch| dom.apply(patch));
        }
        assert_eq!(dom, Dom::parse(&live.html()));
    }
}

#[test]
fn the_end_of_a_long_block_is_patched_alone() {
    for answer in long_answers() {
        let (start, end) = answer.split_at(answer.floor_char_boundary(answer.len() - 60));
        let mut live = Live::default();
        live.push(start);
        for character in end.chars() {
            let patches = live.push(&character.to_string());
            assert!(patches.iter().map(|patch| patch.html.len()).sum::<usize>() < 300, "{patches:?}");
        }
    }
}

#[test]
fn text_is_appended_to_its_node() {
    let mut live = Live::default();
    live.push("# Title\n\n😀 a & b");
    assert_eq!(live.push(" c"), [Patch { path: vec![1], keep: 0, text: 8, html: " c".into() }]);
    assert_eq!(live.push(""), []);
}

fn partial(markdown: &str) -> String {
    let mut live = Live::default();
    live.push(markdown);
    live.html()
}

#[test]
fn half_written_syntax_shows_as_what_it_is_becoming() {
    for (written, shown) in [
        ("a **bo", "a **bo**"),
        ("a **bold ", "a **bold**"),
        ("a **bold*", "a **bold**"),
        ("a **", "a"),
        ("a **`co", "a **`co`**"),
        ("2*3 * 4", "2*3 * 4"),
        ("see [docs](https://exa", "see docs"),
        (r"so \(x^", "so"),
        ("Steps:\n-", "Steps:"),
        ("1. a\n2", "1. a"),
        ("a\n```py", "a"),
        ("```\na\n``", "```\na"),
        ("```\n**a", "```\n**a"),
        ("a\n\n| b | c", "a"),
        ("a\n\n| b | c |\n", "a"),
        ("a\n\n| b | c |\n|--|-", "a"),
        ("| b |\n|-|\n| c |\n#", "| b |\n|-|\n| c |"),
    ] {
        assert_eq!(partial(written), html(shown), "for {written:?}");
    }
}

#[test]
fn no_prefix_of_an_answer_is_unsafe() {
    let answer = "[a](javascript:x) <img src=x> ![b](https://a.example/c) $\\href{javascript:x}{y}$\n";
    let mut live = Live::default();
    for character in answer.chars() {
        live.push(&character.to_string());
        assert_lacks(&live.html(), "<img");
        assert_lacks(&live.html(), "href=\"j");
    }
    assert_has(&live.html(), "href=\"https://a.example/c\"");
}
