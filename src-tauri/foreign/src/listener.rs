use std::cell::{Cell, RefCell};
use std::io::{self, Read};
use std::ops::ControlFlow;

use crate::Item;
use crate::limits::MB;

/// The caller's end. Once it has asked to stop, it hears nothing more and every read fails.
pub struct Listener<'a> {
    take: RefCell<&'a mut dyn FnMut(Item) -> ControlFlow<()>>,
    stopped: Cell<bool>,
    done: Cell<u64>,
    total: Cell<u64>,
}

impl<'a> Listener<'a> {
    pub fn new(take: &'a mut dyn FnMut(Item) -> ControlFlow<()>) -> Self {
        Self { take: RefCell::new(take), stopped: Cell::new(false), done: Cell::new(0), total: Cell::new(0) }
    }

    pub fn stopped(&self) -> bool {
        self.stopped.get()
    }

    pub fn send(&self, item: Item) -> io::Result<()> {
        if self.stopped() || (self.take.borrow_mut())(item).is_break() {
            self.stopped.set(true);
            return Err(io::Error::other("stopped"));
        }
        Ok(())
    }

    pub fn expect(&self, bytes: u64) {
        self.total.set(self.total.get().saturating_add(bytes));
    }

    /// Also the caller's chance to stop work that yields nothing else.
    pub fn progress(&self) -> io::Result<()> {
        self.send(Item::Progress { done: self.done.get().min(self.total.get()), total: self.total.get() })
    }

    pub fn meter<R: Read>(&self, reader: R) -> Metered<'_, 'a, R> {
        Metered { reader, listener: self }
    }
}

pub struct Metered<'l, 'a, R> {
    reader: R,
    listener: &'l Listener<'a>,
}

impl<R: Read> Read for Metered<'_, '_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.reader.read(buffer)?;
        let done = &self.listener.done;
        if done.replace(done.get() + count as u64) / MB != done.get() / MB {
            self.listener.progress()?;
        }
        Ok(count)
    }
}
