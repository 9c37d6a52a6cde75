//! Bodies of bounded size, and failures in words.

use std::io::Read;

use bobbin_access::{TlsFailure, root_cause};
use flate2::read::{MultiGzDecoder, ZlibDecoder};
use reqwest::Response;
use reqwest::header::{CONTENT_ENCODING, HeaderName};

pub const MOST_BYTES: usize = 5_000_000;

pub const DOCUMENT_BYTES: usize = 50_000_000;

pub struct Body {
    pub bytes: Vec<u8>,
    pub is_cut: bool,
    compression: String,
    most: usize,
}

impl Body {
    /// Stops at the limit, however much more the server has.
    pub async fn read(mut response: Response, most: usize) -> reqwest::Result<Self> {
        let compression = header(&response, CONTENT_ENCODING).unwrap_or_default().to_ascii_lowercase();
        let mut bytes = Vec::new();
        while bytes.len() <= most
            && let Some(chunk) = response.chunk().await?
        {
            bytes.extend_from_slice(&chunk);
        }
        let is_cut = bytes.len() > most;
        bytes.truncate(most);
        Ok(Self { bytes, is_cut, compression, most })
    }

    /// Blocks. The limit holds for the result too.
    pub fn unpack(self) -> Result<Self, String> {
        let most = self.most;
        let source: Box<dyn Read> = match self.compression.as_str() {
            "gzip" | "x-gzip" => Box::new(MultiGzDecoder::new(&self.bytes[..])),
            "deflate" => Box::new(ZlibDecoder::new(&self.bytes[..])),
            name @ ("br" | "zstd") => {
                return Err(format!("The server sent {name}, a compression that was not asked for."));
            }
            _ => return Ok(self),
        };
        let mut bytes = Vec::new();
        let outcome = source.take(most as u64 + 1).read_to_end(&mut bytes);
        if outcome.is_err() && !self.is_cut && !self.bytes.is_empty() {
            return Err("The server's compressed answer is damaged. Try again.".into());
        }
        let is_cut = self.is_cut || bytes.len() > most;
        bytes.truncate(most);
        Ok(Self { bytes, is_cut, compression: String::new(), most })
    }

    pub fn cut_to(&mut self, most: usize) {
        self.is_cut |= self.bytes.len() > most;
        self.bytes.truncate(most);
    }
}

pub fn header(response: &Response, name: HeaderName) -> Option<String> {
    // Some servers put raw UTF-8 in `Location`, which browsers accept.
    response.headers().get(name).map(|value| String::from_utf8_lossy(value.as_bytes()).into_owned())
}

pub fn failure(host: &str, error: &reqwest::Error) -> String {
    let cause = root_cause(error);
    match TlsFailure::of(error) {
        Some(TlsFailure::Certificate) => {
            format!("The certificate of {host} is not trusted ({cause}), so nothing was sent.")
        }
        Some(TlsFailure::NotTls) => format!("{host} does not speak https. Try the address with http://."),
        None if error.is_connect() => format!("{host} cannot be reached ({cause}). Check the address and the network."),
        None => format!("The connection to {host} broke ({cause}). Try again."),
    }
}
