use std::collections::HashSet;

use bobbin_foreign::{Item, Said};
use fastrand::Rng;
use serde_json::{Value, json};

use crate::support::*;

/// The same messages in each format and in a random order. A message's number is its id, text and age.
fn written(parents: &[Option<usize>], current: usize, random: &mut Rng) -> [Value; 3] {
    let mut order: Vec<_> = parents.iter().enumerate().collect();
    random.shuffle(&mut order);
    let (mut mapping, mut list, mut history) = (json!({}), Vec::new(), json!({}));
    for (n, parent) in order {
        let (id, parent, time) = (n.to_string(), parent.map(|n| n.to_string()), 1_700_000_000 + n);
        let role = if random.bool() { "user" } else { "assistant" };
        let mut message = says(role, &id);
        message["create_time"] = time.into();
        mapping[&id] = json!({"parent": parent, "message": message});
        history[&id] = json!({"parentId": parent, "role": role, "content": id, "timestamp": time});
        let parent = parent.unwrap_or("00000000-0000-4000-8000-000000000000".into());
        list.push(json!({"uuid": id, "parent_message_uuid": parent, "sender": role, "text": id, "created_at": time}));
    }
    [
        json!([{"mapping": mapping, "current_node": current}]),
        json!([{"chat_messages": list, "current_leaf_message_uuid": current}]),
        json!([{"chat": {"history": {"messages": history, "currentId": current}}}]),
    ]
}

fn depth_first(parents: &[Option<usize>], parent: Option<usize>) -> Vec<usize> {
    let children = (0..parents.len()).filter(|&n| parents[n] == parent);
    children.flat_map(|n| [vec![n], depth_first(parents, Some(n))].concat()).collect()
}

fn assert_sound(current: &str, messages: &[Said]) {
    let mut seen = HashSet::new();
    for said in messages {
        assert!(said.parent.as_deref().is_none_or(|parent| seen.contains(parent)), "{said:?} came early");
        assert!(seen.insert(said.key.as_str()) && !shown(said).is_empty(), "{said:?}");
    }
    assert!(seen.contains(current));
}

#[test]
fn a_random_tree_comes_back_from_every_format() {
    let random = &mut Rng::with_seed(1);
    for _ in 0..60 {
        let parents: Vec<_> = (0..random.usize(1..30)).map(|n| random.usize(..=n).checked_sub(1)).collect();
        let leaf = (0..).find(|&n| !parents.contains(&Some(n))).unwrap();
        let expected = depth_first(&parents, None).into_iter();
        let expected: Vec<_> = expected.map(|n| (vec![n.to_string()], parents[n].map(|n| n.to_string()))).collect();
        for export in written(&parents, leaf, random) {
            let (conversation, messages) = one(export);
            assert_eq!(messages.iter().map(|said| (shown(said), said.parent.clone())).collect::<Vec<_>>(), expected);
            assert_eq!(conversation.current, leaf.to_string());
        }
    }
}

#[test]
fn cycles_orphans_and_repeated_ids_lose_nothing() {
    let random = &mut Rng::with_seed(2);
    for _ in 0..200 {
        let message = |_| json!({"uuid": random.u8(..12), "parent_message_uuid": random.u8(..14), "text": "x"});
        let (conversation, messages) = one(json!({"chat_messages": Value::from_iter((0..15).map(message))}));
        assert_eq!(messages.len(), 15);
        assert_sound(&conversation.current, &messages);
    }
}

#[test]
fn a_chain_too_long_for_memory_and_for_the_stack_stays_in_order() {
    let messages: Vec<_> = (0..50_000).map(|n| format!(r#"{{"text":"{n}"}}"#)).collect();
    let (conversation, messages) = unfold(read(format!(r#"{{"chat_messages":[{}]}}"#, messages.join(","))).unwrap());
    assert!(messages.iter().flat_map(shown).eq((0..50_000).map(|n| n.to_string())));
    assert_sound(&conversation.current, &messages);
}

#[test]
fn damage_yields_an_error_or_sound_conversations() {
    let random = &mut Rng::with_seed(3);
    for export in written(&[None, Some(0), Some(0), Some(2)], 3, random) {
        let plain = export.to_string().into_bytes();
        for whole in [zip(&[("conversations.json", &plain)]), plain] {
            for _ in 0..200 {
                let (mut bytes, at) = (whole.clone(), random.usize(..whole.len()));
                match random.u8(..3) {
                    0 => bytes.truncate(at),
                    1 => bytes[at] = random.u8(..),
                    _ => bytes[at] = random.choice(*b"{}[]\"\\:,0").unwrap(),
                }
                let items = read(bytes).unwrap_or_default();
                for told in items.chunk_by(|_, next| matches!(next, Item::Message(_))) {
                    if matches!(told[0], Item::Conversation(_)) {
                        let (conversation, messages) = unfold(told.to_vec());
                        assert_sound(&conversation.current, &messages);
                    }
                }
            }
        }
    }
}
