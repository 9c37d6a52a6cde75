use bobbin_domain::*;
use tempfile::TempDir;

use crate::*;

async fn open() -> (TempDir, Store) {
    let home = TempDir::new().unwrap();
    let store = Store::open(&home.path().join("bobbin.db")).await.unwrap();
    (home, store)
}

async fn say(writer: &mut Writer, thread: &ThreadId, texts: &[&str]) {
    let branch = writer.thread(thread).await.unwrap().branch;
    for text in texts {
        writer.append_message(branch, &Message::new(Role::User, *text)).await.unwrap();
    }
}

async fn thread_of(writer: &mut Writer, texts: &[&str]) -> ThreadId {
    let thread = Thread::new(texts[0].into(), Recipient::default());
    writer.create_thread(&thread, None).await.unwrap();
    say(writer, &thread.id, texts).await;
    thread.id
}

async fn texts(reader: &mut Reader, thread: &ThreadId, depths: std::ops::Range<u32>) -> Vec<String> {
    let branch = reader.thread(thread).await.unwrap().branch;
    reader.messages(branch, depths, Detail::Neutral).await.unwrap().iter().map(Message::text).collect()
}

async fn fork(writer: &mut Writer, thread: &ThreadId, depth: u32) {
    let from = writer.thread(thread).await.unwrap().branch;
    let branch = writer.fork(from, depth).await.unwrap();
    writer.show_branch(branch).await.unwrap();
}

async fn step_in(writer: &mut Writer, thread: &ThreadId) -> StepId {
    writer.save_agent(&AgentId::generate(), &AgentSpec::default()).await.unwrap();
    let revision = writer.agents().await.unwrap().remove(0).revision;
    let author = Author { revision, agent: "A".into(), colour: Colour::Teal, provider: "P".into(), model: "m".into() };
    let model = ModelRef { provider: ProviderId::generate(), model: "m".into() };
    let run = Run::queued(thread.clone(), BranchKey::default(), author, model, OwnerId::generate());
    let step = Step::begin(StepKind::MessageCreation, &run);
    writer.create_run(&run).await.unwrap();
    writer.save_step(&run.id, &step).await.unwrap();
    step.id
}

fn home_holds(home: &TempDir, text: &str) -> bool {
    std::fs::read_dir(home.path())
        .unwrap()
        .any(|file| String::from_utf8_lossy(&std::fs::read(file.unwrap().path()).unwrap()).contains(text))
}

#[tokio::test]
async fn a_page_follows_the_current_branch_through_its_forks() {
    let (_home, store) = open().await;
    let mut writer = store.write(Durability::Process).await.unwrap();
    let thread = thread_of(&mut writer, &["a0", "a1", "a2", "a3"]).await;
    fork(&mut writer, &thread, 2).await;
    say(&mut writer, &thread, &["b2", "b3", "b4"]).await;
    fork(&mut writer, &thread, 4).await;
    say(&mut writer, &thread, &["c4", "c5"]).await;

    let branch = writer.thread(&thread).await.unwrap().branch;
    assert_eq!(writer.length(branch).await.unwrap(), 6);
    let second_of_two = |depth| Fork { depth, index: 1, count: 2 };
    assert_eq!(writer.forks(branch, 0..7).await.unwrap(), [second_of_two(2), second_of_two(4)]);
    assert_eq!(texts(&mut writer, &thread, 0..99).await, ["a0", "a1", "b2", "b3", "c4", "c5"]);
    assert_eq!(texts(&mut writer, &thread, 1..5).await, ["a1", "b2", "b3", "c4"]);
}

#[tokio::test]
async fn a_damaged_message_is_flagged_and_the_others_load() {
    let (_home, store) = open().await;
    let mut writer = store.write(Durability::Process).await.unwrap();
    let thread = thread_of(&mut writer, &["one", "two", "three"]).await;
    sqlx::query("UPDATE messages SET parts = '[{\"ty' WHERE depth = 1").execute(writer.db()).await.unwrap();

    let branch = writer.thread(&thread).await.unwrap().branch;
    let messages = writer.messages(branch, 0..3, Detail::Neutral).await.unwrap();
    assert_eq!(messages[1].parts, [Part::Damaged]);
    assert_eq!((messages[0].text(), messages[2].text()), ("one".into(), "three".into()));
}

#[tokio::test]
async fn requests_come_back_exactly_and_share_their_pieces() {
    let (_home, store) = open().await;
    let mut writer = store.write(Durability::Process).await.unwrap();
    let thread = thread_of(&mut writer, &["hello"]).await;
    let mut body = Vec::new();
    for turn in 0..40 {
        body.extend((0..500).flat_map(|word| format!("北{turn}.{word} ").into_bytes()));
        let step = step_in(&mut writer, &thread).await;
        writer.save_request(&thread, &step, &body).await.unwrap();
        assert_eq!(writer.request(&step).await.unwrap().as_ref(), Some(&body));
    }
    let query = sqlx::query_scalar("SELECT sum(length(bytes)) FROM request_pieces");
    let stored: u32 = query.fetch_one(writer.db()).await.unwrap();
    assert!((stored as usize) < 2 * body.len(), "{stored} bytes for a last request of {}", body.len());
}

#[tokio::test]
async fn an_erase_that_was_only_begun_finishes_at_the_next_start_and_leaves_no_byte() {
    let (home, store) = open().await;
    let mut writer = store.write(Durability::Disk).await.unwrap();
    let kept = thread_of(&mut writer, &["innocent"]).await;
    let erased = thread_of(&mut writer, &["xyzzy"]).await;
    for count in 0..300 {
        say(&mut writer, &erased, &[&"xyzzy ".repeat(count % 70 + 1)]).await;
        say(&mut writer, &kept, &[&"innocent ".repeat(count % 50 + 1)]).await;
    }
    let step = step_in(&mut writer, &erased).await;
    writer.save_request(&erased, &step, b"xyzzy").await.unwrap();
    writer.save_draft(Some(&erased), "xyzzy").await.unwrap();
    writer.enqueue(&erased, None, "xyzzy", &Default::default()).await.unwrap();
    writer.save_file(&erased, b"xyzzy").await.unwrap();
    let shared = writer.save_file(&erased, b"in both").await.unwrap();
    writer.save_file(&kept, b"in both").await.unwrap();
    writer.commit().await.unwrap();
    store.index_all().await.unwrap();
    let mut writer = store.write(Durability::Disk).await.unwrap();
    writer.begin_erasing(&erased).await.unwrap();
    writer.commit().await.unwrap();
    assert_eq!(store.read().await.unwrap().threads(Shelf::All, None, 9).await.unwrap().len(), 1);
    store.close().await;
    assert!(home_holds(&home, "xyzzy"));

    let store = Store::open(&home.path().join("bobbin.db")).await.unwrap();
    store.finish_erasing(async |_| Ok(())).await.unwrap();
    let mut reader = store.read().await.unwrap();
    assert_eq!(texts(&mut reader, &kept, 0..999).await.len(), 301);
    assert_eq!(reader.file(&shared).await.unwrap(), b"in both");
    assert!(!home_holds(&home, "xyzzy"));
}

#[tokio::test]
async fn a_newer_database_is_refused_untouched() {
    let (home, store) = open().await;
    sqlx::raw_sql("PRAGMA user_version = 999").execute(&mut *store.writing().await.unwrap()).await.unwrap();
    store.close().await;
    let file = home.path().join("bobbin.db");
    let before = std::fs::read(&file).unwrap();

    assert_eq!(Store::open(&file).await.err().unwrap().code, ErrorCode::NewerData);
    assert_eq!(std::fs::read(&file).unwrap(), before);
}

#[tokio::test]
async fn only_revisions_that_a_run_used_outlive_an_edit() {
    let (_home, store) = open().await;
    let mut writer = store.write(Durability::Process).await.unwrap();
    let thread = thread_of(&mut writer, &["hello"]).await;
    step_in(&mut writer, &thread).await;
    let used = writer.agents().await.unwrap().remove(0);
    let renamed = AgentSpec { name: "Renamed".into(), ..AgentSpec::default() };
    writer.save_agent(&used.id, &renamed).await.unwrap();
    let unused = writer.agents().await.unwrap().remove(0);
    writer.remove_agent(&used.id).await.unwrap();

    assert_eq!(writer.revision(&used.revision).await.unwrap().1, used.spec);
    assert!(writer.revision(&unused.revision).await.is_err());
}

#[tokio::test]
async fn settings_start_at_their_defaults_and_keep_changes() {
    let (_home, store) = open().await;
    let mut writer = store.write(Durability::Process).await.unwrap();
    assert_eq!(writer.settings().await.unwrap(), Settings::default());
    let changed = Settings { model_titles: false, monthly_budget: Some(2.5), ..Settings::default() };
    writer.save_settings(&changed).await.unwrap();
    assert_eq!(writer.settings().await.unwrap(), changed);
}

/// Threads that grow in turns share pages, which SQLite then balances as rows go.
#[tokio::test]
async fn erasing_leaves_no_copy_of_a_row_that_sqlite_once_moved() {
    let (home, store) = open().await;
    let mut random = fastrand::Rng::with_seed(7);
    let mut writer = store.write(Durability::Process).await.unwrap();
    let mut threads = Vec::new();
    for number in 0..12 {
        let word = format!("xyzzy{number}q ");
        threads.push((thread_of(&mut writer, &[&word]).await, word));
    }
    // So that most of the file stays in use, and it is not rewritten.
    writer.save_file(&threads[0].0, &vec![1; 4 << 20]).await.unwrap();
    for _ in 0..2500 {
        let (thread, word) = &threads[random.usize(..threads.len())];
        say(&mut writer, thread, &[&word.repeat(random.usize(1..90))]).await;
    }
    writer.commit().await.unwrap();
    store.index_all().await.unwrap();

    for (thread, word) in &threads[1..] {
        let mut writer = store.write(Durability::Process).await.unwrap();
        writer.begin_erasing(thread).await.unwrap();
        writer.commit().await.unwrap();
        store.finish_erasing(async |_| Ok(())).await.unwrap();
        assert!(!home_holds(&home, word.trim()), "{word}is left");
    }
    let verdict: String =
        sqlx::query_scalar("PRAGMA integrity_check").fetch_one(&mut *store.writing().await.unwrap()).await.unwrap();
    assert_eq!(verdict, "ok");
    assert!(home_holds(&home, &threads[0].1));
}

#[tokio::test]
async fn a_deferred_write_that_fails_takes_its_transaction_along_even_if_the_error_is_ignored() {
    let (_home, store) = open().await;
    let mut writer = store.write_lazily(Durability::Process).await.unwrap();
    let thread = thread_of(&mut writer, &["one"]).await;
    writer.save_request(&ThreadId::generate(), &StepId::generate(), b"of no thread").await.unwrap();
    assert!(writer.thread(&thread).await.is_err());
    assert!(writer.save_settings(&Settings::default()).await.is_err());
    assert!(writer.commit().await.unwrap_err().detail.unwrap().contains("FOREIGN KEY"));

    let mut writer = store.write(Durability::Process).await.unwrap();
    assert_eq!(writer.thread(&thread).await.unwrap_err().code, ErrorCode::NotFound);
}

#[tokio::test]
async fn a_part_that_fails_takes_back_its_own_deferred_writes_and_no_others() {
    let (_home, store) = open().await;
    let mut writer = store.write(Durability::Process).await.unwrap();
    let thread = thread_of(&mut writer, &["one"]).await;
    writer.save_draft(Some(&thread), "before").await.unwrap();
    let failing_late = writer.apart(async |writer| {
        writer.save_draft(Some(&thread), "within").await?;
        writer.save_request(&ThreadId::generate(), &StepId::generate(), b"of no thread").await
    });
    assert!(failing_late.await.unwrap().is_err());
    let giving_up = writer.apart(async |writer| {
        writer.save_draft(Some(&thread), "within").await?;
        Err::<(), _>(Error::invalid("No."))
    });
    assert_eq!(giving_up.await.unwrap().unwrap_err().advice, "No.");
    writer.save_draft(None, "after? $1;").await.unwrap();
    writer.commit().await.unwrap();

    let mut reader = store.read().await.unwrap();
    assert_eq!(reader.draft(Some(&thread)).await.unwrap(), "before");
    assert_eq!(reader.draft(None).await.unwrap(), "after? $1;");
}

#[tokio::test]
async fn a_lazy_write_waits_for_another_process_and_is_then_made_once() {
    let (home, store) = open().await;
    let other = Store::open(&home.path().join("bobbin.db")).await.unwrap();
    let mut holder = other.write(Durability::Process).await.unwrap();
    let thread = thread_of(&mut holder, &["one"]).await;
    let branch = holder.thread(&thread).await.unwrap().branch;
    let waiting = async {
        let mut writer = store.write_lazily(Durability::Process).await.unwrap();
        writer.append_message(branch, &Message::new(Role::User, "two")).await.unwrap();
        writer.commit().await.unwrap();
    };
    let holding = async {
        tokio::time::sleep(std::time::Duration::from_millis(50)).await;
        holder.commit().await.unwrap();
    };
    tokio::join!(waiting, holding);
    assert_eq!(texts(&mut store.read().await.unwrap(), &thread, 0..9).await, ["one", "two"]);
}
