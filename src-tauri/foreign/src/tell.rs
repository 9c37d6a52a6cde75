//! Hands out a conversation that has been read to its end.

use std::collections::{HashMap, HashSet};
use std::io;
use std::rc::Rc;

use bobbin_domain::{Role, Timestamp};

use crate::bundle::{Bundle, file_id};
use crate::chatgpt::library::{Library, Made};
use crate::documents::Documents;
use crate::draft::{Draft, File, Kind};
use crate::entry::Entry;
use crate::listener::Listener;
use crate::spool::{Spool, UNDATED, link};
use crate::tree::{Links, NONE, Tree};
use crate::{Conversation, Item, Said, Upload, limits, turn};

pub struct Teller<'a, 'l> {
    pub bundle: &'a Bundle,
    pub library: Library,
    pub listener: &'a Listener<'l>,
}

impl Teller<'_, '_> {
    /// False if there is nothing to show.
    pub fn tell(&self, entry: &Entry, mut spool: Spool) -> io::Result<bool> {
        let mut links = Links::of(&spool.nodes);
        let repeats = links.repeats(&spool.nodes);
        let key_of = |node: u32, id: String| match repeats.get(&node) {
            Some(count) => format!("{id}#{count}"),
            None => id,
        };
        let named = entry.word(&["current_node", "currentId", "current_leaf_message_uuid"]);
        let named = named.and_then(|id| links.find(&spool.nodes, link(&id)));
        let exported = spool.nodes.len() as u32;
        if let Some(made) = entry.id().and_then(|id| self.library.made.get(&id)) {
            splice(made, &mut spool, &mut links);
        }
        let tree = Tree::grow(&mut spool.nodes, links.parents);
        let Some(current) = tree.current(&spool.nodes, named) else { return Ok(false) };
        // A message goes by its last step, which is in every export. Newer ones leave out the tool calls before it.
        let steps = std::iter::successors(Some(current), |&node| tree.sequel(node));
        let current = steps.filter(|&node| node < exported).last().unwrap_or(current);

        let times = || spool.nodes.iter().map(|node| node.time).filter(|time| *time != UNDATED).map(Timestamp);
        let updated = entry.get(&["update_time", "updated_at"], |value| value.time());
        let created = entry.get(&["create_time", "created_at", "timestamp"], |value| value.time());
        let created_at = created.or_else(|| times().min()).or(updated).unwrap_or_default();
        let updated_at = updated.or_else(|| times().max()).unwrap_or_default().max(created_at);
        let flag = |names| entry.get(names, |value| value.is_true().then_some(())).is_some();
        let title = entry.title().unwrap_or_default();
        let key = match entry.id() {
            Some(id) => id,
            None => derive_key(&mut spool, tree.children(NONE)[0], &title, created_at)?,
        };
        self.listener.send(Item::Conversation(Conversation {
            origin: spool.origin,
            key,
            title,
            created_at,
            updated_at,
            pinned: flag(&["pinned", "is_starred"]) || entry.get(&["pinned_time"], |value| value.time()).is_some(),
            archived: flag(&["archived", "is_archived"]),
            current: key_of(current, spool.id(current as usize)?),
        }))?;

        let usual_model = entry.word(&["default_model_slug", "model"]).filter(|model| model != "auto");
        let mut waiting = vec![(tree.children(NONE), None::<Box<str>>, created_at, Rc::<Documents>::default())];
        while let Some((siblings, parent, time, mut documents)) = waiting.pop() {
            let Some((&first, younger)) = siblings.split_first() else { continue };
            if !younger.is_empty() {
                waiting.push((younger, parent.clone(), time, documents.clone()));
            }
            let (mut draft, mut last) = (spool.take(first as usize)?, first);
            let mut key = key_of(first, draft.id);
            while let Some(next) = tree.sequel(last) {
                let sequel = spool.take(next as usize)?;
                if next < exported {
                    key = key_of(next, sequel.id);
                }
                draft.pieces.extend(sequel.pieces);
                draft.sources.extend(sequel.sources);
                draft.files.extend(sequel.files);
                (draft.model, draft.time, last) = (sequel.model.or(draft.model), draft.time.or(sequel.time), next);
            }
            let role = if draft.kind == Kind::User { Role::User } else { Role::Assistant };
            let said = Said {
                key,
                parent: parent.map(String::from),
                role,
                created_at: draft.time.unwrap_or(time),
                model: draft.model.or_else(|| usual_model.clone()).filter(|_| role == Role::Assistant),
                parts: turn::parts(draft.pieces, draft.sources, &mut documents),
                files: self.uploads(draft.files),
            };
            waiting.push((tree.children(last), Some(said.key.as_str().into()), said.created_at, documents));
            self.listener.send(Item::Message(said))?;
        }
        Ok(true)
    }

    fn uploads(&self, mut files: Vec<File>) -> Vec<Upload> {
        let mut seen = HashSet::new();
        files.retain(|file| file.id.is_empty() || seen.insert(file.id.clone()));
        let mut room = limits::UPLOADS_OF_A_MESSAGE;
        let upload = |file: File| {
            let (id, most) = (file_id(&file.id), room.min(limits::UPLOAD));
            let stored = self.bundle.asset(id);
            let bytes = file.bytes.or_else(|| self.bundle.bytes(stored.filter(|stored| stored.size <= most)?));
            let bytes = bytes.filter(|bytes| bytes.len() as u64 <= most);
            room -= bytes.as_ref().map_or(0, Vec::len) as u64;
            let names = [Some(&file.name), self.library.names.get(id), stored.map(|stored| &stored.name)];
            let mut names = names.into_iter().flatten().filter_map(|name| name.rsplit(['/', '\\']).next());
            let unnamed = if id.starts_with("file") { "image" } else { "file" };
            Upload { name: names.find(|name| !name.is_empty()).unwrap_or(unnamed).into(), bytes }
        };
        files.into_iter().map(upload).collect()
    }
}

/// From what does not change as a conversation grows. The title counts only if its first message has no id either.
fn derive_key(spool: &mut Spool, first: u32, title: &str, created_at: Timestamp) -> io::Result<String> {
    let id = spool.id(first as usize)?;
    let title = if id.len() < 16 { title } else { "" };
    let time = Some(spool.nodes[first as usize].time).filter(|time| *time != UNDATED).unwrap_or(created_at.0);
    Ok(blake3::hash(format!("{id}\n{time}\n{title}").as_bytes()).to_hex()[..32].into())
}

/// Puts each file that the model made after the message that it came from, or else after the last one before it.
fn splice(made: &[Made], spool: &mut Spool, links: &mut Links) {
    let count = spool.nodes.len();
    let mut by_time: Vec<u32> =
        (0..count as u32).filter(|&node| spool.nodes[node as usize].kind != Kind::Hidden).collect();
    by_time.sort_by_key(|&node| spool.nodes[node as usize].time);
    let mut ends = HashMap::new();
    for file in made {
        if spool.mentioned.contains(&link(&file.id)) {
            continue;
        }
        let time = file.time.map_or(i64::MAX, |time| time.0);
        let before = by_time.partition_point(|&node| spool.nodes[node as usize].time <= time).saturating_sub(1);
        let anchor = links.find(&spool.nodes, link(&file.message)).or(by_time.get(before).copied()).unwrap_or(NONE);
        if let Some(node) = spool.nodes.get_mut(anchor as usize).filter(|node| node.kind == Kind::Answer) {
            node.kind = Kind::Step;
        }
        links.parents.push(ends.insert(anchor, spool.nodes.len() as u32).unwrap_or(anchor));
        let files = vec![File { id: file.id.clone(), ..File::default() }];
        spool.add(Draft { id: file.id.clone(), kind: Kind::Step, time: file.time, files, ..Draft::default() });
    }
    for parent in &mut links.parents[..count] {
        *parent = ends.get(parent).copied().unwrap_or(*parent);
    }
}
