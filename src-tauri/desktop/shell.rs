use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use bobbin_domain::{MessageId, Result, ThreadId, Timestamp};
use bobbin_engine::{Engine, Home, Host, Notices, Presenter, Update};
use tauri::{AppHandle, Emitter, Manager};

/// What the commands share.
pub struct Shell {
    /// A history that cannot be opened is explained in the window, by every command.
    engine: Mutex<Result<Engine>>,
    pub home: Home,
    notices: Mutex<Option<Notices>>,
    presenter: Mutex<Presenter>,
    asked_thread: Mutex<Option<ThreadId>>,
    dropped: Mutex<Vec<PathBuf>>,
    /// The one that the user is being asked about.
    backup: Mutex<Option<PathBuf>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

async fn open_engine(home: &Home) -> (Result<Engine>, Option<Notices>) {
    match Engine::open(home.clone(), Host::Window).await {
        Ok((engine, notices)) => (Ok(engine), Some(notices)),
        Err(error) => (Err(error), None),
    }
}

impl Shell {
    pub fn open(home: Home, asked_thread: Option<ThreadId>) -> Self {
        let (engine, notices) = tauri::async_runtime::block_on(open_engine(&home));
        Self {
            engine: engine.into(),
            home,
            notices: notices.into(),
            presenter: Mutex::default(),
            asked_thread: asked_thread.into(),
            dropped: Mutex::default(),
            backup: Mutex::default(),
        }
    }

    pub fn engine(&self) -> Result<Engine> {
        lock(&self.engine).clone()
    }

    pub fn keep_dropped(&self, files: Vec<PathBuf>) {
        *lock(&self.dropped) = files;
    }

    pub fn take_dropped(&self) -> Vec<PathBuf> {
        std::mem::take(&mut lock(&self.dropped))
    }

    pub fn swap_backup(&self, file: Option<PathBuf>) -> Option<PathBuf> {
        std::mem::replace(&mut lock(&self.backup), file)
    }

    /// The thread from the command line, once: a reload stays where the user went since.
    pub fn take_asked_thread(&self) -> Option<ThreadId> {
        lock(&self.asked_thread).take()
    }
}

/// Emits under the presenter's lock, so that the page gets updates in the order they were made.
fn present(app: &AppHandle, make: impl FnOnce(&mut Presenter) -> Vec<Update>) {
    // A second start can call before the first has finished.
    let Some(shell) = app.try_state::<Shell>() else { return };
    let mut presenter = lock(&shell.presenter);
    // A page that is not listening takes a snapshot when it is back.
    let _ = app.emit("updates", make(&mut presenter));
}

pub fn tell(app: &AppHandle, update: Update) {
    present(app, |_| vec![update]);
}

pub fn forward_notices(app: AppHandle) {
    let Some(mut notices) = lock(&app.state::<Shell>().notices).take() else { return };
    // A thread of its own: rendering must not hold up the streams.
    std::thread::spawn(move || {
        let mut batch = Vec::new();
        while notices.blocking_recv_many(&mut batch, 256) > 0 {
            batch.iter().for_each(|notice| crate::attention::call_for(&app, notice));
            present(&app, |presenter| batch.drain(..).map(|notice| presenter.present(notice)).collect());
        }
    });
}

/// The engine is closed meanwhile, and opened again whatever the outcome.
pub async fn recover(app: &AppHandle, from: Option<Timestamp>) -> Result<()> {
    let shell = app.state::<Shell>();
    if let Ok(engine) = shell.engine() {
        engine.close().await;
    }
    let recovered = shell.home.recover(from).await;
    let (engine, notices) = open_engine(&shell.home).await;
    (*lock(&shell.engine), *lock(&shell.notices)) = (engine, notices);
    forward_notices(app.clone());
    recovered.map(drop)
}

pub fn follow(app: &AppHandle, message: MessageId, part: usize) {
    present(app, |presenter| presenter.follow(message, part).into_iter().collect());
}

pub fn unfollow(app: &AppHandle, message: &MessageId, part: usize) {
    lock(&app.state::<Shell>().presenter).unfollow(message, part);
}
