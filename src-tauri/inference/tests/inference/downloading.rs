use std::fs;
use std::path::PathBuf;

use serde_json::json;
use tempfile::TempDir;

use super::bobbin::Bobbin;
use super::chat::{Chat, says};
use super::hub::{Fault, Hub, NAME};
use super::tiny;

crate::tests![
    a_pulled_model_reasons_calls_tools_and_can_be_removed,
    a_cancelled_download_resumes_at_its_revision,
    a_broken_connection_or_an_ignored_range_does_no_harm,
    a_wrong_checksum_discards_only_that_file,
    #[cfg(target_os = "linux")]
    a_full_disk_is_named_and_loses_no_download,
    two_processes_download_once,
    what_cannot_work_is_refused_before_any_weights,
    no_name_leads_out_of_the_folder,
    a_gguf_file_is_pulled_by_its_quantisation_or_linked,
];

const PULL: &str = "pull Maker/Tiny";
const QUOTE: &str = "quote Maker/Tiny";
const WEIGHTS: &str = "get /model-0000";

fn set_up() -> (Bobbin, Hub, TempDir) {
    let (hub, home) = (Hub::start(tiny::files()), TempDir::new().unwrap());
    // The token must not be sent.
    (Bobbin::start(&home.path().join("models"), &[("HF_ENDPOINT", &hub.url), ("HF_TOKEN", "private")]), hub, home)
}

fn files_in(folder: PathBuf) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_in(path) } else { vec![path] }).collect()
}

#[track_caller]
fn recites(bobbin: &mut Bobbin, name: &str) {
    let chat = Chat::at(bobbin.does(&format!("serve {name}")));
    let answer = chat.ask(json!({ "messages": [says("user", "Hi")], "tools": [{ "function": { "name": "add" } }] }));
    assert_eq!((answer.reasoning.as_str(), answer.texts, answer.finish), ("H", vec!["é".into()], json!("tool_calls")));
    assert_eq!(answer.calls, [json!({ "name": "add", "arguments": "{\"a\":1}" })]);
}

fn a_pulled_model_reasons_calls_tools_and_can_be_removed() {
    let (mut bobbin, hub, home) = set_up();
    let quote = bobbin.does("quote https://huggingface.co/maker/tiny");
    assert_eq!(quote["name"], NAME);
    assert_eq!(quote["download_bytes"], tiny::files().values().map(Vec::len).sum::<usize>());
    assert_eq!((hub.heard(WEIGHTS), files_in(home.path().into()).len()), (0, 0));

    let pulled = bobbin.does(PULL);
    let expected = json!({
        "name": NAME, "bytes": pulled["bytes"], "context_window": 32_768, "calls_tools": true, "reasons": true,
        "is_complete": true, "is_linked": false, "finished": { "Downloading": true, "Checking": true, "Preparing": true },
    });
    assert_eq!(pulled, expected);
    assert_eq!((hub.heard("authorization"), &bobbin.does(QUOTE)["download_bytes"]), (0, &json!(0)));
    recites(&mut bobbin, "maker/TINY");

    bobbin.does("remove Maker/Tiny");
    assert!(files_in(home.path().into()).iter().all(|file| file.metadata().unwrap().len() == 0));
    bobbin.refuses("serve Maker/Tiny", "not installed");
    bobbin.refuses("remove Maker/Tiny", "no built-in model");
}

fn a_cancelled_download_resumes_at_its_revision() {
    let (mut bobbin, hub, _home) = set_up();
    let mut due = || bobbin.does(QUOTE)["download_bytes"].as_u64().unwrap();
    let whole = due();
    hub.state().fault = Some(Fault::CrawlsFromHalfway);
    assert_eq!(bobbin.does("pull-a-third Maker/Tiny"), "cancelled");
    assert_eq!(bobbin.does("installed")[0]["is_complete"], false);
    assert!(bobbin.does(QUOTE)["download_bytes"].as_u64().unwrap() < whole * 3 / 4);
    bobbin.refuses("serve Maker/Tiny", "partly downloaded");

    hub.state().about["sha"] = "second".into();
    bobbin.does(PULL);
    assert!(hub.heard("range: bytes=") > 0 && hub.heard("second") == 0);
    recites(&mut bobbin, NAME);
}

fn a_broken_connection_or_an_ignored_range_does_no_harm() {
    let (mut bobbin, hub, _home) = set_up();
    hub.state().fault = Some(Fault::BreaksHalfway);
    assert_eq!(bobbin.does(PULL)["is_complete"], true);
    bobbin.does("remove Maker/Tiny");
    hub.state().fault = Some(Fault::CrawlsFromHalfway);
    bobbin.does("pull-a-third Maker/Tiny");
    hub.state().fault = Some(Fault::IgnoresRange);
    assert_eq!(bobbin.does(PULL)["is_complete"], true);
}

fn a_wrong_checksum_discards_only_that_file() {
    let (mut bobbin, hub, _home) = set_up();
    hub.state().fault = Some(Fault::FlipsAByte);
    bobbin.refuses(PULL, "checksum is wrong");
    assert_eq!(bobbin.does("installed")[0]["is_complete"], false);
    bobbin.does(PULL);
    assert_eq!([hub.heard("get /model-00001"), hub.heard("get /model-00002")], [2, 1]);
}

#[cfg(target_os = "linux")]
fn a_full_disk_is_named_and_loses_no_download() {
    let (mut bobbin, hub, home) = set_up();
    hub.state().fault = Some(Fault::CrawlsFromHalfway);
    bobbin.does("pull-a-third Maker/Tiny");
    let record = files_in(home.path().into()).into_iter().find(|file| file.ends_with("model.json")).unwrap();
    let output = record.with_file_name("download/weights.part");
    std::os::unix::fs::symlink("/dev/full", &output).unwrap();
    bobbin.refuses(PULL, "the free space");

    fs::remove_file(output).unwrap();
    let requests = hub.heard("get ");
    assert_eq!((&bobbin.does(PULL)["is_complete"], hub.heard("get ")), (&json!(true), requests));
}

fn two_processes_download_once() {
    let (mut first, hub, home) = set_up();
    let mut second = Bobbin::start(&home.path().join("models"), &[("HF_ENDPOINT", &hub.url)]);
    std::thread::scope(|scope| {
        for bobbin in [&mut first, &mut second] {
            scope.spawn(|| assert_eq!(bobbin.does(PULL)["is_complete"], true));
        }
    });
    assert_eq!(hub.heard(WEIGHTS), 2);
}

fn what_cannot_work_is_refused_before_any_weights() {
    let (mut bobbin, hub, _home) = set_up();
    bobbin.refuses("pull Maker/Other", "does not offer Maker/Other");
    bobbin.refuses("pull Maker/Tiny:Q4_K_M", "no GGUF file");
    let change_config = |key: &str, value| {
        let mut config = tiny::config();
        config[key] = value;
        hub.state().files.insert("config.json".into(), config.to_string().into());
    };
    change_config("model_type", json!("gemma3"));
    bobbin.refuses(PULL, "its architecture is \"gemma3\"");
    change_config("num_attention_heads", json!(0));
    bobbin.refuses(PULL, "dimensions are impossible");
    change_config("rope_scaling", json!({ "rope_type": "yarn" }));
    bobbin.refuses(PULL, "\"yarn\"");
    change_config("rope_scaling", json!(null));
    hub.state().claimed_size = Some(1 << 62);
    bobbin.refuses(QUOTE, "of disk space");
    hub.state().files.insert("tokenizer_config.json".into(), "{}".into());
    bobbin.refuses(PULL, "no chat template");
    hub.state().about["gated"] = "manual".into();
    bobbin.refuses(PULL, "is gated");
    assert_eq!((hub.heard(WEIGHTS), bobbin.does("installed")), (0, json!([])));
}

fn no_name_leads_out_of_the_folder() {
    let (mut bobbin, hub, home) = set_up();
    for name in ["../x", "a/..", "a/b/c", "/a", "a\\b/c", "a/b:../c", "a/b?c", "tiny", ""] {
        bobbin.refuses(&format!("pull {name}"), "not the name of a model");
    }
    hub.state().files.insert("model/../../../../1-of-2.safetensors".into(), "x".into());
    bobbin.does(PULL);
    for name in ["..", ".", "", "locks"] {
        bobbin.refuses(&format!("remove {name}"), "no built-in model");
    }
    assert_eq!((home.path().read_dir().unwrap().count(), hub.heard("1-of-2")), (1, 0));
}

fn a_gguf_file_is_pulled_by_its_quantisation_or_linked() {
    let (mut bobbin, hub, home) = set_up();
    bobbin.does(PULL);
    let made = files_in(home.path().into()).into_iter().find(|file| file.ends_with("weights.gguf")).unwrap();
    let gguf = fs::read(made).unwrap();
    hub.state().files.extend([("tiny-q6_k.gguf".into(), gguf.clone()), ("tiny-IQ1_S.gguf".into(), "x".into())]);
    bobbin.refuses("pull Maker/Tiny:IQ1_S", "that work are Q6_K.");
    assert_eq!(bobbin.does("pull maker/tiny:q6_k")["name"], "Maker/Tiny:Q6_K");
    recites(&mut bobbin, "Maker/Tiny:Q6_K");

    let own = home.path().join("My model.GGUF");
    let link = format!("link {}", own.display());
    bobbin.refuses(&link, "There is no file");
    for (bytes, words) in [(&b"Hello, world"[..], "not a whole GGUF file"), (&gguf[..gguf.len() - 100], "cut short")] {
        fs::write(&own, bytes).unwrap();
        bobbin.refuses(&link, words);
    }
    fs::write(&own, &gguf).unwrap();
    assert_eq!(bobbin.does(&link)["is_linked"], true);
    recites(&mut bobbin, "My model");
    bobbin.does("remove My model");
    assert!(own.exists() && bobbin.does("installed").as_array().unwrap().len() == 2);
}
