//! The floor under a tool round trip, on Bobbin's libraries: for each line of input, it asks the model, syncs one row
//! where a dispatch would be recorded, saves one more for the result, and asks again. It parses nothing.

use std::error::Error;

use serde_json::json;
use sqlx::{Connection, SqliteConnection};

/// `least-loop URL DATABASE`
#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    let [_, url, file] = <[String; 3]>::try_from(Vec::from_iter(std::env::args())).map_err(|_| "two arguments")?;
    let mut database = SqliteConnection::connect(&format!("sqlite:{file}?mode=rwc")).await?;
    sqlx::raw_sql("PRAGMA journal_mode = WAL; CREATE TABLE saved (text)").execute(&mut database).await?;
    #[expect(deprecated, reason = "it is the one that Bobbin has")]
    let _only_one_is_linked = rustls::crypto::ring::default_provider().install_default();
    let client = reqwest::Client::builder().no_proxy().build()?;
    for line in std::io::stdin().lines() {
        let mut messages = vec![json!({ "role": "user", "content": line? })];
        loop {
            let request = client.post(format!("{url}/chat/completions")).json(&json!({ "messages": messages }));
            let answer = request.send().await?.text().await?;
            if !answer.contains("tool_calls") {
                println!("{answer}");
                break;
            }
            for save in [
                "PRAGMA synchronous = FULL; INSERT INTO saved VALUES (?)",
                "PRAGMA synchronous = NORMAL; INSERT INTO saved VALUES (?)",
            ] {
                sqlx::query(save).bind("12:00").execute(&mut database).await?;
            }
            messages.extend([json!({ "role": "assistant" }), json!({ "role": "tool", "content": "12:00" })]);
        }
    }
    Ok(())
}
