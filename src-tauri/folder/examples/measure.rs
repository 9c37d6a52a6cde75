//! Times search and undo in folders of small files: `cargo run --release -p bobbin-folder --example measure`.

use std::error::Error;
use std::fs;
use std::time::{Duration, Instant};

use bobbin_folder::{Conflicts, Folder, Undo};

fn main() -> Result<(), Box<dyn Error>> {
    for files in [1_000, 50_000] {
        let temp = tempfile::tempdir()?;
        let work = temp.path().join("work");
        for number in 0..files {
            let dir = work.join((number / 50).to_string());
            fs::create_dir_all(&dir)?;
            fs::write(dir.join(format!("{number}.txt")), format!("line of file {number:06}\n").repeat(200))?;
        }
        // Files this fresh would be read twice.
        std::thread::sleep(Duration::from_millis(200));
        let (folder, undo) = (Folder::open(&work)?, Undo::open(&temp.path().join("undo")));
        println!("{files} files of 4 kB");
        timed("search", || folder.search("nowhere", None, false))?;
        timed("foresee", || undo.foresee(&folder));
        for run in ["first", "second", "third"] {
            let watch = timed(&format!("before the {run} command"), || undo.watch(&folder, run))?;
            fs::write(work.join("0/0.txt"), run)?;
            timed("after it", || watch.finish())?;
        }
        let edit = folder.plan_write("0/1.txt", "new")?;
        timed("write a file", || undo.apply(&folder, "third", edit))?;
        timed("undo", || undo.restore("third", Conflicts::Refuse))?;
    }
    Ok(())
}

fn timed<T>(what: &str, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = work();
    println!("  {what}: {:.0?}", start.elapsed());
    result
}
