use bobbin_sandbox::{Child, Program};
use serde_json::Value;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};

use super::{OUTPUT_BYTES, too_much};
use crate::Output;

/// The arguments go in as one line of JSON, and standard output is the result.
pub async fn run(program: Program, arguments: Value) -> Result<Output, String> {
    let Child { mut stdin, stdout, stderr, mut tree } = program.spawn().await?;
    let feeding = async move {
        let _a_tool_need_not_read_its_arguments = stdin.write_all(format!("{arguments}\n").as_bytes()).await;
        Ok(())
    };
    let ending = async move { tree.wait().await.map_err(|error| format!("The tool's end was missed: {error}")) };
    let ((), out, errors, status) = tokio::try_join!(feeding, text_of(stdout), text_of(stderr), ending)?;
    Ok(match status.success() {
        true => out.trim_end().to_owned().into(),
        false => Output::failure(format!("The tool failed ({status}).\n{out}{errors}").trim_end().into()),
    })
}

async fn text_of(pipe: impl AsyncRead + Unpin) -> Result<String, String> {
    let mut bytes = Vec::new();
    pipe.take(OUTPUT_BYTES as u64 + 1).read_to_end(&mut bytes).await.map_err(|error| error.to_string())?;
    if bytes.len() > OUTPUT_BYTES { Err(too_much()) } else { Ok(String::from_utf8_lossy(&bytes).into_owned()) }
}
