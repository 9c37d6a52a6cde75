//! `--stand-in FOLDER` takes a command a line, such as `pull OWNER/REPOSITORY`, and answers each with a line of JSON.

use std::sync::Mutex;

use bobbin_domain::Result;
use bobbin_inference::{Models, Stage};
use secrecy::ExposeSecret;
use serde_json::{Value, json};
use tokio::sync::Notify;

pub const FLAG: &str = "--stand-in";

pub fn play_if_asked() {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [flag, folder] = &arguments[..] else { return };
    if flag != FLAG {
        return;
    }
    let (runtime, models) = (tokio::runtime::Runtime::new().unwrap(), Models::new(folder.into()));
    for line in std::io::stdin().lines() {
        // Spawned, as the engine does, which needs every future to be `Send`.
        let outcome = runtime.block_on(runtime.spawn(obey(models.clone(), line.unwrap()))).unwrap();
        println!("{}", outcome.unwrap_or_else(|error| json!({ "error": error })));
    }
    std::process::exit(0);
}

async fn obey(models: Models, line: String) -> Result<Value> {
    let (command, subject) = line.split_once(' ').unwrap_or((&line, ""));
    Ok(match command {
        "installed" => json!(models.installed()),
        "quote" => json!(models.quote(subject).await?),
        "link" => json!(models.link(subject.as_ref()).await?),
        "remove" => json!(models.remove(subject).await?),
        "stop" => json!(models.stop().await),
        "serve" => {
            let endpoint = models.serve(subject).await?;
            json!({ "url": endpoint.url, "key": endpoint.key.expose_secret() })
        }
        "pull" => {
            let stages = Mutex::new(json!({}));
            let note = |stage, done, due| stages.lock().unwrap()[format!("{stage:?}")] = json!(done == due);
            let mut installed = json!(models.pull(subject, note).await?);
            installed["finished"] = stages.into_inner().unwrap();
            installed
        }
        "pull-a-third" => {
            let enough = Notify::new();
            let watch = |stage, done, due| {
                if stage == Stage::Downloading && done > due / 3 {
                    enough.notify_one();
                }
            };
            tokio::select! {
                installed = models.pull(subject, watch) => json!(installed?),
                () = enough.notified() => json!("cancelled"),
            }
        }
        _ => panic!("there is no command {command}"),
    })
}
