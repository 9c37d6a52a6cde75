use bobbin_mcp::{Pasted, Transport, read_pasted};

const SERVER: &str = r#"{"command": "npx", "args": ["-y", "files"]}"#;

fn one(text: &str) -> Pasted {
    let mut servers = read_pasted(text).unwrap_or_else(|error| panic!("{text}: {error}"));
    assert_eq!(servers.len(), 1, "{text}");
    servers.remove(0)
}

fn pairs(pairs: &[(&str, &str)]) -> Vec<(String, String)> {
    pairs.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect()
}

#[test]
fn every_way_of_pasting_reads_the_same() {
    let (command, arguments) = ("npx".into(), vec!["-y".into(), "files".into()]);
    let transport = Transport::Program { command, arguments, variables: vec![], directory: None };
    let expected = Pasted { name: Some("files".into()), transport, remarks: vec![] };
    let whole = format!("{{\n\"theme\": {{\"dark\": true}},\n\"mcpServers\": {{\"files\": {SERVER}}}\n}}");
    for text in [
        format!(r#"{{"inputs": [], "servers": {{"files": {SERVER}}}}}"#),
        format!(r#"{{"mcp": {{"servers": {{"files": {SERVER}}}}}}}"#),
        format!(r#"{{"files": {SERVER},}},"#),
        format!(r#""files": {SERVER},"#),
        format!(r#""mcpServers": {{"files": {SERVER}}} // mine"#),
        format!("// mine\n/* all */ {whole}"),
        format!("Add this:\n```json\n{whole}\n```\nThen: restart."),
        format!("{whole}\n```"),
        format!("\u{feff}{}", whole.replace('\n', "\r\n")),
        "“files”:\u{a0}{“command”: “npx”, “args”: [“-y”, “files”]}".into(),
        "files: {command: ['npx', '-y', 'files'], type: 'stdio', autoApprove: [], disabled: false}".into(),
        r#"[{"name": "files", "command": "npx", "args": ["-y", "files"], "env": null}]"#.into(),
        whole,
    ] {
        assert_eq!(one(&text), expected, "{text}");
    }
    assert_eq!(one(SERVER), Pasted { name: None, ..expected });
    assert_eq!(one(&format!(r#""mcp": {SERVER}"#)).name.unwrap(), "mcp");
}

#[test]
fn values_are_kept_as_written_and_nothing_is_granted() {
    let server =
        one(r#"{"command": "a", "args": [1.10, "“b”"], "cwd": "C:\\x", "disabled": true, "alwaysAllow": ["rm"],
        "env": {"PORT": 80, "ON": true, "NONE": null, "LIST": [1], "KEY": "${env:HOME}"}, "timeout": 5}"#);
    let variables = pairs(&[("PORT", "80"), ("ON", "true"), ("LIST", "[1]"), ("KEY", "${env:HOME}")]);
    let (arguments, directory) = (vec!["1.10".into(), "“b”".into()], Some(r"C:\x".into()));
    assert_eq!(server.transport, Transport::Program { command: "a".into(), arguments, variables, directory });
    assert!(server.remarks.iter().any(|remark| remark.contains("switched off")));
    let remarks = server.remarks.join("\n");
    for words in
        ["${env:HOME} is not filled in", "\"alwaysAllow\" is ignored", "\"timeout\" is ignored", "switched off"]
    {
        assert!(remarks.contains(words), "{remarks}");
    }
}

#[test]
fn an_address_has_several_names() {
    for key in ["url", "serverUrl", "httpUrl"] {
        let server =
            one(&format!(r#"{{"type": "http", "{key}": "https://a.example/mcp", "headers": {{"K": "a\u00a0b"}}}}"#));
        let transport = Transport::Http { url: "https://a.example/mcp".into(), headers: pairs(&[("K", "a b")]) };
        assert_eq!((server.transport, server.remarks), (transport, vec![]));
    }
    assert!(one(r#"{"type": "sse", "url": "https://a.example"}"#).remarks[0].contains("older SSE"));
}

#[test]
fn an_error_names_the_line() {
    for (text, words) in [
        ("```\n\"a\": {\n\"command\": npx}\n```", "Line 3 is not valid JSON"),
        ("{\"a\":\n{\"args\": [\"b\"]}}", "Line 2: The server \"a\" needs"),
        ("{\"command\": \"a\",\r\n\"args\": \"-y b\"}", "Line 2: Give the arguments as a list"),
        ("\n{\"url\": \"ws://a.example\"}", "Line 2: The address has to start with"),
        ("{\"command\": \"a\",\n\"url\": \"https://a.example\"}", "Line 2: A server has"),
        (r#"{"command": "C:\new\tool.exe"}"#, "Line 1: Write each backslash"),
        ("\"a\": {\"command\": \"a\"},\n\"a\": {\"command\": \"b\"}", "Line 2: A second server"),
        (r#"{"mcpServers": {}}"#, "There is no server"),
        (" ", "There is no server"),
    ] {
        let error = read_pasted(text).unwrap_err();
        assert!(error.advice.starts_with(words), "{text}: {error}");
    }
}
