//! The OS keyring, whose calls can block for as long as an unlock prompt stays open.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use bobbin_domain::{Error, ErrorCode, KeyId, Result};
use keyring_core::{CredentialStore, Entry, Error as KeyringError};
use secrecy::zeroize::Zeroizing;
use secrecy::{ExposeSecret, SecretString};
use tokio::sync::oneshot;

const SERVICE: &str = "bobbin";
/// Long enough to type a password into an unlock prompt.
const PATIENCE: Duration = Duration::from_secs(20);
/// What an entry holds on Windows. A longer value goes on in further entries.
const PIECE_BYTES: usize = 2560;

pub async fn write(id: &KeyId, value: SecretString) -> Result<()> {
    call(id, move |slot, abandoned| {
        let written = slot.write(value.expose_secret().as_bytes());
        // Nobody has this id, so nobody else could ever remove the entry.
        if abandoned() {
            slot.delete()?;
        }
        written
    })
    .await
}

pub async fn read(id: &KeyId) -> Result<Option<SecretString>> {
    call(id, |slot, _| slot.read()).await
}

pub async fn delete(id: &KeyId) -> Result<()> {
    call(id, |slot, _| slot.delete()).await
}

/// Runs `work` on a plain thread: a runtime waits for its blocking tasks at exit, and a process does not for this.
async fn call<T: Send + 'static>(
    id: &KeyId,
    work: impl Fn(&Slot, &dyn Fn() -> bool) -> keyring::Result<T> + Send + 'static,
) -> Result<T> {
    let id = id.clone();
    let (sender, receiver) = oneshot::channel();
    let task = move || {
        let attempt = || {
            let result = open().and_then(|store| work(&Slot { store, id: id.clone() }, &|| sender.is_closed()));
            result.inspect_err(|_| *opened() = None)
        };
        let result = match attempt() {
            // The service may have restarted, which ends its sessions.
            Err(KeyringError::PlatformFailure(_)) if cfg!(target_os = "linux") && !sender.is_closed() => attempt(),
            result => result,
        };
        let _ = sender.send(result);
    };
    std::thread::Builder::new().name("keyring".into()).spawn(task).map_err(unavailable)?;
    let answer = tokio::time::timeout(PATIENCE, receiver).await;
    let answer = answer.map_err(|_| unavailable(format!("no answer in {} seconds", PATIENCE.as_secs())))?;
    answer.map_err(unavailable)?.map_err(unavailable)
}

fn unavailable(cause: impl ToString) -> Error {
    let advice = "The system's keyring is locked or not running, and Bobbin never keeps a key in a file. \
                  Unlock or start the keyring and try again, or give the key in an environment variable.";
    Error::new(ErrorCode::KeyringUnavailable, advice).with_detail(cause)
}

fn opened() -> MutexGuard<'static, Option<Arc<CredentialStore>>> {
    static STORE: Mutex<Option<Arc<CredentialStore>>> = Mutex::new(None);
    STORE.lock().unwrap_or_else(PoisonError::into_inner)
}

fn open() -> keyring::Result<Arc<CredentialStore>> {
    if let Some(store) = opened().clone() {
        return Ok(store);
    }
    let store = connect()?;
    Ok(opened().insert(store).clone())
}

fn connect() -> keyring::Result<Arc<CredentialStore>> {
    // `keyring` starts its store only once, but a Secret Service may start, or start anew, after Bobbin.
    #[cfg(all(unix, not(target_os = "macos")))]
    {
        use std::sync::atomic::{AtomicBool, Ordering};
        static HAS_TRIED: AtomicBool = AtomicBool::new(false);
        if HAS_TRIED.swap(true, Ordering::Relaxed) {
            return Ok(zbus_secret_service_keyring_store::Store::new()?);
        }
    }
    match keyring::Entry::store_status() {
        Ok(()) => keyring_core::get_default_store().ok_or(KeyringError::NoDefaultStore),
        Err(error) => Err(KeyringError::NoStorageAccess(error.to_string().into())),
    }
}

/// The entries that hold one value.
struct Slot {
    store: Arc<CredentialStore>,
    id: KeyId,
}

impl Slot {
    fn piece(&self, index: usize) -> keyring::Result<Entry> {
        let name = if index == 0 { self.id.to_string() } else { format!("{}.{index}", self.id) };
        Entry::new_in_store(&self.store, SERVICE, &name)
    }

    fn write(&self, value: &[u8]) -> keyring::Result<()> {
        match self.piece(0)?.set_secret(value) {
            Err(KeyringError::TooLong(..)) => {}
            whole => return whole,
        }
        let mut pieces = value.chunks(PIECE_BYTES).enumerate();
        pieces.try_for_each(|(index, piece)| self.piece(index)?.set_secret(piece)).or_else(|error| {
            self.delete()?;
            Err(error)
        })
    }

    fn read(&self) -> keyring::Result<Option<SecretString>> {
        let mut value = Zeroizing::new(Vec::new());
        for index in 0.. {
            match self.piece(index)?.get_secret().map(Zeroizing::new) {
                Ok(piece) => value.extend_from_slice(&piece),
                Err(KeyringError::NoEntry) => break,
                Err(error) => return Err(error),
            }
            if value.len() != (index + 1) * PIECE_BYTES {
                break;
            }
        }
        Ok((!value.is_empty()).then(|| String::from_utf8_lossy(&value).as_ref().into()))
    }

    fn delete(&self) -> keyring::Result<()> {
        match (0..).try_for_each(|index| self.piece(index)?.delete_credential()) {
            Err(KeyringError::NoEntry) => Ok(()),
            other => other,
        }
    }
}

#[cfg(test)]
mod tests {
    use keyring_core::mock;

    use super::*;

    #[test]
    fn a_value_too_long_for_one_entry_is_stored_and_removed_whole() {
        for length in [4096, 2 * PIECE_BYTES] {
            let slot = Slot { store: mock::Store::new().unwrap(), id: KeyId::generate() };
            let first = slot.piece(0).unwrap();
            let refusal = KeyringError::TooLong("secret".into(), 2560);
            first.as_any().downcast_ref::<mock::Cred>().unwrap().set_error(refusal);
            let value: String = ('a'..='z').cycle().take(length).collect();

            slot.write(value.as_bytes()).unwrap();
            assert_eq!(first.get_secret().unwrap().len(), PIECE_BYTES);
            assert_eq!(slot.read().unwrap().unwrap().expose_secret(), value);

            slot.delete().unwrap();
            assert!(slot.read().unwrap().is_none() && slot.piece(1).unwrap().get_secret().is_err());
        }
    }
}
