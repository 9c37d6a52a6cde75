use bobbin_domain::{Approval, ChangeKind, Diff, Grant, LineKind, Offer, Preview, Proposal, ProposalId};
use bobbin_folder::{Edit, Folder};
use futures_util::future::BoxFuture;
use serde_json::json;

use super::{BuiltIn, Group, property};
use crate::call::{LASTING, UNDOABLE};
use crate::scene::pictures;
use crate::{Access, Output, Plan, Request, Scene};

pub static WRITE_FILE: BuiltIn = BuiltIn {
    name: "write_file",
    group: Group::Editing,
    title: "Write",
    done: "Wrote",
    subject: "path",
    default_approval: Approval::Ask,
    access: Access::Edit,
    description: "Creates a text file in the conversation's folder, or replaces one whole. The user gets the file.",
    required: &["path", "content"],
    properties: || {
        json!({
            "path": property("string", "Relative to the folder. Missing folders are made."),
            "content": property("string", "The file's whole text."),
        })
    },
    plan: |request| {
        editing(request, |request, folder| folder.plan_write(&request.text("path"), &request.text("content")))
    },
};

pub static EDIT_FILE: BuiltIn = BuiltIn {
    name: "edit_file",
    title: "Edit",
    done: "Edited",
    description: "Replaces a passage in a text file in the conversation's folder.",
    required: &["path", "old", "new"],
    properties: || {
        json!({
            "path": property("string", "Relative to the folder."),
            "old": property("string", "The passage exactly as it is, long enough to occur only once."),
            "new": property("string", "What takes its place."),
            "all": property("boolean", "Replace every occurrence."),
        })
    },
    plan: |request| {
        editing(request, |request, folder| {
            folder.plan_edit(&request.text("path"), &request.text("old"), &request.text("new"), request.flag("all"))
        })
    },
    ..WRITE_FILE
};

fn editing(
    request: Request,
    draft: fn(&Request, &Folder) -> Result<Edit, String>,
) -> BoxFuture<'static, Result<Plan, String>> {
    let scene = request.scene.clone();
    Box::pin(async move { scene.in_folder(move |_, folder| Ok(plan(draft(&request, &folder)?, request))).await })
}

fn plan(edit: Edit, request: Request) -> Plan {
    let diff = edit.diff();
    let seal = seal(&edit, &diff);
    let cautions = Vec::from_iter(request.scene.undo().foresee_edit(&edit));
    // Allowing all edits rests on their being undoable.
    if request.was_approved(&seal) || cautions.is_empty() && request.may(&Grant::Edits) {
        return Plan::run(async move |_| {
            request.scene.in_folder(|scene, folder| apply(scene, &folder, edit, diff)).await
        });
    }
    Plan::ask(Proposal {
        id: ProposalId::generate(),
        action: if edit.kind() == ChangeKind::Created { "create" } else { "change" }.into(),
        subject: edit.path().into(),
        preview: Preview::Diff(diff),
        undo: Some(if cautions.is_empty() { UNDOABLE } else { LASTING }.into()),
        offers: Vec::from_iter(cautions.is_empty().then(|| Offer::of("edits", [Grant::Edits]))),
        cautions,
        seal,
    })
}

/// The lines that go and come. A change elsewhere in the file leaves the approval standing.
fn seal(edit: &Edit, diff: &Diff) -> String {
    let changed: Vec<_> =
        diff.lines.iter().filter(|line| matches!(line.kind, LineKind::Added | LineKind::Removed)).collect();
    let unseen = diff.remark.as_ref().map(|_| edit.base());
    blake3::hash(json!([edit.path(), edit.kind(), changed, unseen]).to_string().as_bytes()).to_hex().to_string()
}

fn apply(scene: &Scene, folder: &Folder, edit: Edit, diff: Diff) -> Result<Output, String> {
    let note = edit.note();
    let change = scene.undo().apply(folder, scene.run.as_str(), edit)?;
    let verb = if change.kind == ChangeKind::Created { "Created" } else { "Changed" };
    let (output, changes) = (Output::noted(format!("{verb} {} ({note}).", change.path), note), vec![change]);
    Ok(Output { pictures: pictures(folder, &changes), changes, diff: Some(diff), ..output })
}
