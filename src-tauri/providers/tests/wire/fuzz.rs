use bobbin_domain::ErrorCode;
use bobbin_fuzz::{damage_bytes, damage_json, rounds};
use fastrand::Rng;

use crate::client::{Client, KEY, PROTOCOLS, greeting};
use crate::mock::Reply;
use crate::recordings::cases;

/// Changes, drops, repeats or moves one payload.
fn damage_line(lines: &mut Vec<String>, rng: &mut Rng) {
    let payloads: Vec<_> = (0..lines.len()).filter(|index| lines[*index].ends_with('}')).collect();
    let Some((one, other)) = rng.choice(&payloads).copied().zip(rng.choice(&payloads).copied()) else { return };
    match rng.u8(..8) {
        0 => drop(lines.remove(one)),
        1 => lines.insert(other, format!("{}\n", lines[one])),
        2 => lines.swap(one, other),
        _ => {
            let (field, payload) = lines[one].split_at(lines[one].find('{').unwrap_or(0));
            let Ok(mut payload) = serde_json::from_str(payload) else { return };
            damage_json(&mut payload, rng);
            lines[one] = format!("{field}{payload}");
        }
    }
}

#[tokio::test]
async fn a_damaged_answer_ends_once_and_can_be_sent_back() {
    let own = PROTOCOLS.map(|protocol| (protocol, greeting(protocol)));
    let good: Vec<_> = own.into_iter().chain(cases().iter().map(|case| (case.protocol, case.reply()))).collect();
    let (mut clients, mut finished) = (PROTOCOLS.map(|protocol| Client::new(protocol, []).with_tool("tool")), 0);
    for mut round in rounds(200) {
        let rng = &mut round.rng;
        let (protocol, reply) = &good[rng.usize(..good.len())];
        let mut lines: Vec<_> = String::from_utf8_lossy(&reply.pieces.concat()).lines().map(String::from).collect();
        (0..rng.u8(1..6)).for_each(|_| damage_line(&mut lines, rng));
        let mut body = (lines.join("\n") + "\n").into_bytes();
        if rng.u8(..4) == 0 {
            damage_bytes(&mut body, rng);
        }
        let client = &mut clients[PROTOCOLS.iter().position(|other| other == protocol).unwrap()];
        client.mock.start_over(Reply::new(reply.status, body));
        match client.converse().await.end {
            Ok(_) => finished += 1,
            Err(failure) => assert!(failure.error.code != ErrorCode::Internal && !failure.error.message.contains(KEY)),
        }
        assert!(client.body().await.is_object());
        client.messages.pop();
    }
    assert!(finished > 40, "the damage is too coarse to reach the decoders");
}
