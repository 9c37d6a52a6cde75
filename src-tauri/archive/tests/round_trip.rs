//! Any history, archived and imported into an empty home, is the same history and gives the same archive.

use std::path::Path;

use bobbin_archive::{Format, Scope, Transfer};
use bobbin_domain::*;
use bobbin_store::{Detail, Durability, Store, Writer};
use fastrand::Rng;
use tokio::runtime::Runtime;

const PIECES: [&str; 10] = ["plain ", "北京", "שלום", "\"", "\\", "\r\n", "\u{0}", "🎉", "\u{2028}", "</script>"];

fn text(rng: &mut Rng) -> String {
    (0..rng.usize(1..8)).map(|_| PIECES[rng.usize(..PIECES.len())]).collect()
}

async fn part(rng: &mut Rng, writer: &mut Writer) -> Result<Part> {
    let mut file = async |rng: &mut Rng| writer.add_file(text(rng).as_bytes()).await;
    Ok(match rng.u8(..6) {
        0 => Part::Reasoning { text: text(rng) },
        1 => Part::Image(Image { file: file(rng).await?, media_type: "image/png".into() }),
        2 => Part::Attachment(Attachment {
            name: text(rng),
            file: Some(file(rng).await?),
            media_type: "text/plain".into(),
            bytes: 1,
        }),
        3 => {
            let result = ToolResult { whole: Some(file(rng).await?), ..ToolResult::new(Outcome::Failed, text(rng)) };
            Part::ToolCall(ToolCall {
                id: text(rng),
                name: text(rng),
                arguments: text(rng),
                state: CallState::Ended(Box::new(result)),
            })
        }
        _ => Part::Text { text: text(rng) },
    })
}

async fn grow(rng: &mut Rng, store: &Store) -> Result<()> {
    let mut writer = store.write(Durability::Process).await?;
    let thread = Thread {
        pinned: rng.bool(),
        archived: rng.bool(),
        ..Thread::new(format!("T{}", rng.u8(..)), Recipient::default())
    };
    let mut branches = vec![writer.create_thread(&thread, None).await?];
    for step in 0..rng.usize(1..30) {
        let mut branch = branches[rng.usize(..branches.len())];
        if step > 0 && rng.u8(..3) == 0 {
            let depth = rng.u32(..writer.length(branch).await?);
            branch = writer.fork(branch, depth).await?;
            branches.push(branch);
        }
        let message = Message {
            parts: vec![part(rng, &mut writer).await?, part(rng, &mut writer).await?],
            status: [MessageStatus::Completed, MessageStatus::Incomplete, MessageStatus::Abandoned][rng.usize(..3)],
            spend: rng.bool().then(|| Spend::of_call(None, Some(rng.f64()))),
            created_at: Timestamp(rng.i64(..2_000_000_000_000).abs() % 2_000_000_000_000),
            ..Message::new(if rng.bool() { Role::User } else { Role::Assistant }, "")
        };
        writer.append_message(branch, &message).await?;
        writer.hold_files(&thread.id, &message).await?;
        writer.show_branch(branch).await?;
    }
    writer.commit().await
}

async fn home(folder: &Path, name: &str) -> Transfer {
    Transfer {
        store: Store::open(&folder.join(name)).await.unwrap(),
        scratch: folder.into(),
        private_folder: Box::new(|_| "absent".into()),
        preferences: "absent".into(),
        progress: Box::new(|_, _| ()),
        stop: Default::default(),
    }
}

/// The archive, and each thread as the user sees it.
async fn contents(home: &Transfer) -> Result<(Vec<u8>, Vec<(Vec<Message>, Vec<Fork>)>)> {
    let (mut archive, mut shown) = (Vec::new(), Vec::new());
    home.export(&Scope::All, Format::Bobbin, &mut archive).await?;
    let mut reader = home.store.read().await?;
    for Thread { branch, .. } in reader.threads(Shelf::All, None, u32::MAX).await? {
        shown.push((
            reader.messages(branch, 0..u32::MAX, Detail::WithNative).await?,
            reader.forks(branch, 0..u32::MAX).await?,
        ));
    }
    Ok((archive, shown))
}

#[test]
fn any_history_survives_its_archive_once_or_twice() {
    let runtime = Runtime::new().unwrap();
    let _inside = runtime.enter();
    for seed in 0..40 {
        let (mut rng, folder) = (Rng::with_seed(seed), tempfile::tempdir().unwrap());
        let [first, second] = ["first", "second"].map(|name| runtime.block_on(home(folder.path(), name)));
        (0..3).for_each(|_| runtime.block_on(grow(&mut rng, &first.store)).unwrap());
        let (before, file) = (runtime.block_on(contents(&first)).unwrap(), folder.path().join("archive"));
        std::fs::write(&file, &before.0).unwrap();
        for imported in [3, 0] {
            let report = second.import(&file).unwrap();
            assert_eq!(
                (report.imported, report.skipped, report.remarks),
                (imported, 3 - imported, vec![]),
                "seed {seed}"
            );
            let after = runtime.block_on(contents(&second)).unwrap();
            assert_eq!(after.1, before.1, "seed {seed}");
            assert!(after.0 == before.0, "seed {seed}");
        }
    }
}
