//! `secure_delete` clears a row where it is. But when SQLite moves rows to balance its pages, it leaves copies in the
//! unused middle of the pages that they came from. This layer under SQLite clears that middle whenever a page goes
//! into the database file, so that an erase need not rewrite the file, which would hold up every other writer.
#![expect(unsafe_code, reason = "SQLite's interface for file systems is C")]

use std::ffi::{CStr, c_int, c_void};
use std::ops::Range;
use std::sync::{Mutex, Once, PoisonError};

use libsqlite3_sys::{
    SQLITE_IOERR_WRITE, SQLITE_OK, SQLITE_OPEN_MAIN_DB, sqlite3_file, sqlite3_filename, sqlite3_io_methods,
    sqlite3_vfs, sqlite3_vfs_find, sqlite3_vfs_register,
};

const NAME: &CStr = c"bobbin";

/// Pages that hold no tree start with a page's number. Below this, none starts with the byte that marks a tree's.
pub const MOST_PAGES: u32 = (1 << 25) - 1;

/// Between the list of cells and the cells, in a page that can hold text: <https://sqlite.org/fileformat2.html>.
fn unused_middle(page: &[u8]) -> Option<Range<usize>> {
    let number = |at: usize| Some(usize::from(u16::from_be_bytes([*page.get(at)?, *page.get(at + 1)?])));
    let (cells, content) = (number(3)?, number(5)?);
    let header = match page[0] {
        10 | 13 => 8,
        // Without cells it would be a pointer map, had another program switched those on.
        2 if cells > 0 => 12,
        _ => return None,
    };
    Some(header + 2 * cells..content).filter(|middle| !middle.is_empty() && middle.end <= page.len())
}

/// The system's methods, but for writing.
#[repr(C)]
struct Methods {
    own: sqlite3_io_methods,
    system: &'static sqlite3_io_methods,
}

/// The name to open a database with.
pub fn file_system() -> &'static str {
    static REGISTERED: Once = Once::new();
    // SAFETY: SQLite always has a default file system, and the copy is never freed.
    REGISTERED.call_once(|| unsafe {
        // This is the first use of SQLite. Counting its memory would take a global lock for each allocation.
        libsqlite3_sys::sqlite3_config(libsqlite3_sys::SQLITE_CONFIG_MEMSTATUS, 0 as c_int);
        let system = *sqlite3_vfs_find(std::ptr::null());
        let own = sqlite3_vfs { zName: NAME.as_ptr(), xOpen: Some(open), ..system };
        sqlite3_vfs_register(Box::into_raw(Box::new(own)), 0);
    });
    NAME.to_str().expect("the name is ASCII")
}

unsafe extern "C" fn open(
    _: *mut sqlite3_vfs,
    name: sqlite3_filename,
    file: *mut sqlite3_file,
    flags: c_int,
    out_flags: *mut c_int,
) -> c_int {
    // The system picks among a few sets of methods, by the kind of disk.
    static KNOWN: Mutex<Vec<&Methods>> = Mutex::new(Vec::new());
    // SAFETY: the arguments are SQLite's, passed on. A file that opened has methods, which are static.
    unsafe {
        let vfs = sqlite3_vfs_find(std::ptr::null());
        let code = (*vfs).xOpen.expect("a file system opens files")(vfs, name, file, flags, out_flags);
        if code == SQLITE_OK && flags & SQLITE_OPEN_MAIN_DB != 0 {
            let (system, mut known) = (&*(*file).pMethods, KNOWN.lock().unwrap_or_else(PoisonError::into_inner));
            let methods = known.iter().copied().find(|known| std::ptr::eq(known.system, system)).unwrap_or_else(|| {
                let own = sqlite3_io_methods { xWrite: Some(write), ..*system };
                let methods = &*Box::leak(Box::new(Methods { own, system }));
                known.push(methods);
                methods
            });
            (*file).pMethods = std::ptr::from_ref(methods).cast();
        }
        code
    }
}

unsafe extern "C" fn write(file: *mut sqlite3_file, bytes: *const c_void, length: c_int, offset: i64) -> c_int {
    // SAFETY: only `open` installs this function, as part of a `Methods`. SQLite passes `length` readable bytes.
    unsafe {
        let Some(write) = (*(*file).pMethods.cast::<Methods>()).system.xWrite else { return SQLITE_IOERR_WRITE };
        // A database file is written a page at a time. The first starts with "SQLite", and holds only the schema.
        let page = std::slice::from_raw_parts(bytes.cast::<u8>(), length as usize);
        match unused_middle(page).filter(|middle| page[middle.clone()].iter().any(|byte| *byte != 0)) {
            Some(middle) => {
                let mut clean = page.to_vec();
                clean[middle].fill(0);
                write(file, clean.as_ptr().cast(), length, offset)
            }
            None => write(file, bytes, length, offset),
        }
    }
}
