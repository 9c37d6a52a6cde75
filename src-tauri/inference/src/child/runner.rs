//! Bobbin's side of the child that answers.

use std::collections::HashMap;
use std::io;
use std::time::Duration;

use bobbin_domain::Result;
use ring::rand::{SecureRandom, SystemRandom};
use secrecy::{ExposeSecret, SecretString};

use super::{Admission, Admitted, Child, Model, SERVE, cannot_start};
use crate::shelf::hex;

/// The child answers from a thread that does nothing else.
const ANSWER_LIMIT: Duration = Duration::from_secs(60);

#[derive(Clone, Debug)]
pub struct Endpoint {
    /// `http://127.0.0.1:PORT/v1`
    pub url: String,
    /// It also says which model is meant.
    pub key: SecretString,
}

/// One child serves every model in turn, so asking for another does not cut off an answer.
#[derive(Default)]
pub struct Runner {
    child: Option<Child>,
    /// By model name, for this child only.
    keys: HashMap<String, SecretString>,
    admissions: u64,
}

impl Runner {
    pub async fn serve(&mut self, model: Model) -> Result<Endpoint> {
        // A child that answers has also restarted its idle clock.
        if self.child.is_some()
            && let Ok(endpoint) = self.admit(&model).await
        {
            return Ok(endpoint);
        }
        self.stop().await;
        self.child = Some(Child::start(SERVE)?);
        self.admit(&model).await.map_err(cannot_start)
    }

    async fn admit(&mut self, model: &Model) -> io::Result<Endpoint> {
        let child = self.child.as_mut().ok_or(io::ErrorKind::NotConnected)?;
        let mut random = [0; 32];
        SystemRandom::new().fill(&mut random).map_err(|_| io::Error::other("the system gave no random numbers"))?;
        let key = self.keys.entry(model.name.clone()).or_insert_with(|| hex(&random).into()).clone();
        self.admissions += 1;
        let admission = Admission { number: self.admissions, key: key.expose_secret().into(), model: model.clone() };
        let exchange = async {
            child.tell(&admission).await?;
            loop {
                // Earlier numbers belong to calls that were cancelled.
                let Admitted { number, port } = child.hear().await?;
                if number == admission.number {
                    return Ok(Endpoint { url: format!("http://127.0.0.1:{port}/v1"), key });
                }
            }
        };
        tokio::time::timeout(ANSWER_LIMIT, exchange).await?
    }

    /// Frees a model's memory, if it may be loaded.
    pub async fn forget(&mut self, name: &str) {
        if self.keys.contains_key(name) {
            self.stop().await;
        }
    }

    pub async fn stop(&mut self) {
        self.keys.clear();
        if let Some(mut child) = self.child.take() {
            // This fails only if it has ended already.
            let _ = child.process.kill().await;
        }
    }
}
