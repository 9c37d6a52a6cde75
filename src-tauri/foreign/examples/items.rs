//! Prints what an export holds: `items FILE`, or `items FILE --count` for the totals alone.

use std::ops::ControlFlow;
use std::path::PathBuf;

use bobbin_foreign::Item;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = PathBuf::from(std::env::args_os().nth(1).ok_or("name an export")?);
    let quiet = std::env::args().any(|argument| argument == "--count");
    let (mut conversations, mut messages) = (0, 0);
    bobbin_foreign::read(&path, &std::env::temp_dir(), &mut |item| {
        conversations += usize::from(matches!(item, Item::Conversation(_)));
        messages += usize::from(matches!(item, Item::Message(_)));
        if !quiet && !matches!(item, Item::Progress { .. }) {
            println!("{item:?}");
        }
        ControlFlow::Continue(())
    })?;
    println!("{conversations} conversations, {messages} messages");
    Ok(())
}
