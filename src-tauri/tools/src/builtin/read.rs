use bobbin_documents::{Content, FILE_BYTES, needs_parser};
use bobbin_domain::Approval;
use bobbin_folder::{Folder, Reading, page_of};
use futures_util::future::BoxFuture;
use serde_json::json;

use super::{BuiltIn, Group, property};
use crate::{Access, Output, Plan, Request};

pub static LIST_FILES: BuiltIn = BuiltIn {
    name: "list_files",
    title: "List the files",
    done: "Listed the files",
    description: "Lists the files in the conversation's folder. Every path is relative to that folder.",
    required: &[],
    properties: || json!({ "path": property("string", "A folder inside it. Leave it out for the whole.") }),
    plan: |request| {
        reading(request, "list files", LIST_FILES.name, |request, folder| folder.list(&request.text("path")))
    },
    ..READ_FILE
};

pub static READ_FILE: BuiltIn = BuiltIn {
    name: "read_file",
    group: Group::Reading,
    title: "Read",
    done: "Read",
    subject: "path",
    default_approval: Approval::Allow,
    access: Access::Read,
    description: "Reads a file in the conversation's folder: text, PDF, Word, a spreadsheet or an image. A long file \
                  comes a part at a time.",
    required: &["path"],
    properties: || {
        json!({
            "path": property("string", "Relative to the folder."),
            "offset": property("integer", "The first line to read, counted from 1."),
            "limit": property("integer", "How many lines to read."),
        })
    },
    plan: |request| {
        let proposal = request.leave_to("read a file", READ_FILE.name, "");
        Box::pin(std::future::ready(Ok(Plan::run(async move |_| read_file(request).await).unless_asking(proposal))))
    },
};

pub static SEARCH_FILES: BuiltIn = BuiltIn {
    name: "search_files",
    title: "Search the files for",
    done: "Searched the files for",
    subject: "query",
    description: "Finds text in the names and contents of the files in the conversation's folder, in any letter case.",
    required: &["query"],
    properties: || {
        json!({
            "query": property("string", "The text to find."),
            "path": property("string", "Look only in this file or folder."),
            "regex": property("boolean", "Whether the query is a regular expression."),
        })
    },
    plan: |request| {
        reading(request, "search the files", SEARCH_FILES.name, |request, folder| {
            let folder = request.scene.holder_of(&request.text("path"), folder);
            folder.search(&request.text("query"), request.arguments["path"].as_str(), request.flag("regex"))
        })
    },
    ..READ_FILE
};

enum Opened {
    Text(Reading),
    Document(Vec<u8>),
}

async fn read_file(request: Request) -> Result<Output, String> {
    let (path, offset, limit) = (request.text("path"), request.count("offset"), request.count("limit"));
    let name = path.clone();
    let opening = request.scene.in_folder(move |scene, folder| {
        let folder = scene.holder_of(&path, folder);
        match needs_parser(&folder.start(&path, 512)?) {
            true => folder.bytes(&path, FILE_BYTES).map(Opened::Document),
            false => folder.read(&path, offset, limit).map(Opened::Text),
        }
    });
    let reading = match opening.await? {
        Opened::Text(reading) => reading,
        Opened::Document(bytes) => match bobbin_documents::read(&name, bytes.into()).await? {
            Content::Text(document) => page_of(&name, &document.text(), offset, limit)?,
            Content::Picture { media_type, bytes, note } => return Ok(Output::picture(media_type, bytes, note)),
        },
    };
    Ok(Output::noted(reading.text, reading.note))
}

fn reading(
    request: Request,
    action: &str,
    name: &str,
    read: fn(&Request, Folder) -> Result<Reading, String>,
) -> BoxFuture<'static, Result<Plan, String>> {
    let proposal = request.leave_to(action, name, "");
    let work = Plan::run(async move |_| {
        let reading = request.scene.clone().in_folder(move |_, folder| read(&request, folder)).await?;
        Ok(Output::noted(reading.text, reading.note))
    });
    Box::pin(std::future::ready(Ok(work.unless_asking(proposal))))
}
