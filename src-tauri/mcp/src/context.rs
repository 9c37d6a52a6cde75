use std::sync::{Arc, Mutex};

use bobbin_access::Http;
use bobbin_domain::{Error, ErrorCode};

use crate::log::Log;
use crate::oauth::SignIn;
use crate::{Host, Limits, Tool, lock};

/// What outlasts a server's connections.
pub(crate) struct Context {
    pub name: String,
    pub host: Arc<dyn Host>,
    pub http: Arc<Http>,
    pub limits: Limits,
    pub log: Arc<Log>,
    pub sign_in: Arc<SignIn>,
    announced: Mutex<Option<Vec<Tool>>>,
}

impl Context {
    pub fn new(name: String, host: Arc<dyn Host>, http: Arc<Http>, limits: Limits) -> Self {
        let log = Arc::<Log>::default();
        let sign_in = Arc::new(SignIn::new(host.clone(), log.clone()));
        Self { name, host, http, limits, log, sign_in, announced: Mutex::default() }
    }

    /// `predicate` goes on from "The tool server X".
    pub fn error(&self, predicate: &str, detail: &str) -> Error {
        Error::new(ErrorCode::ToolServer, format!("The tool server {} {predicate}", self.name))
            .with_detail(self.log.fit_to_show(detail))
    }

    pub fn announce(&self, tools: &[Tool]) {
        let before = lock(&self.announced).replace(tools.to_vec());
        if before.as_deref() != Some(tools) {
            self.host.tools_changed(tools);
        }
    }
}
