use bobbin_domain::{Error, Result};

/// Does work that blocks away from the threads that carry the streams. Its error is a sentence for the user.
pub(crate) async fn off_thread<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, String> + Send + 'static,
) -> Result<T> {
    let done = tokio::task::spawn_blocking(work).await.unwrap_or_else(|error| Err(error.to_string()));
    done.map_err(Error::invalid)
}
