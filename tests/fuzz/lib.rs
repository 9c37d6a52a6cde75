//! Seeded damage to good input, for the tests of Bobbin's parsers.

use fastrand::Rng;
use serde_json::{Value, json};

/// Names its seed if a test fails while it lives.
pub struct Round {
    seed: u64,
    pub rng: Rng,
}

impl Drop for Round {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("The seed was {}.", self.seed);
        }
    }
}

/// `quick` of them, or `BOBBIN_FUZZ` times as many.
pub fn rounds(quick: u64) -> impl Iterator<Item = Round> {
    let times = std::env::var("BOBBIN_FUZZ").map_or(1, |times| times.parse().expect("BOBBIN_FUZZ is a number"));
    (0..quick * times).map(|seed| Round { seed, rng: Rng::with_seed(seed) })
}

/// Cuts, repeats or overwrites a stretch.
pub fn damage_bytes(bytes: &mut Vec<u8>, rng: &mut Rng) {
    let start = rng.usize(..=bytes.len());
    let end = bytes.len().min(start + rng.usize(..60));
    let oddities: [&[u8]; 10] = [b"", b"\"", b"\\", b"\\ud800", b"\xff", b"\0", b"\n\n", b"]}", b"[{", b"\r"];
    match rng.u8(..5) {
        0 => bytes.truncate(start),
        1 => drop(bytes.splice(start..start, bytes[start..end].to_vec())),
        2 => drop(bytes.drain(start..end)),
        _ => drop(bytes.splice(start..end.min(start + 1), oddities[rng.usize(..oddities.len())].iter().copied())),
    }
}

fn pointers(value: &Value, own: String, all: &mut Vec<String>) {
    match value {
        Value::Array(items) => {
            items.iter().enumerate().for_each(|(index, item)| pointers(item, format!("{own}/{index}"), all))
        }
        Value::Object(fields) => fields.iter().for_each(|(name, field)| {
            pointers(field, format!("{own}/{}", name.replace('~', "~0").replace('/', "~1")), all)
        }),
        _ => {}
    }
    all.push(own);
}

/// Keeps it JSON: one value becomes an odd one, or another of the same document, which crosses its references.
pub fn damage_json(document: &mut Value, rng: &mut Rng) {
    let mut all = Vec::new();
    pointers(document, String::new(), &mut all);
    let place = &all[rng.usize(..all.len())];
    let field = place.rsplit('/').next();
    let akin: Vec<_> = all.iter().filter(|other| other.rsplit('/').next() == field).collect();
    let oddities = json!([
        null,
        true,
        -1,
        0,
        7,
        u64::MAX,
        i64::MIN,
        1e308,
        0.5,
        "",
        "é😀\u{0}",
        "\u{e200}cite\u{e202}",
        [],
        [[]],
        {}
    ]);
    let new = match (rng.u8(..4), document.pointer(place)) {
        (0, _) => document.pointer(&all[rng.usize(..all.len())]).cloned(),
        (1, _) => document.pointer(akin[rng.usize(..akin.len())]).cloned(),
        (2, Some(Value::String(text))) => Some(text[..text.floor_char_boundary(rng.usize(..=text.len()))].into()),
        _ => oddities.as_array().map(|oddities| oddities[rng.usize(..oddities.len())].clone()),
    };
    if let Some((old, new)) = document.pointer_mut(place).zip(new) {
        *old = new;
    }
}
