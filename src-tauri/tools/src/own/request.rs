use std::fmt;

use bobbin_access::{Http, origin, root_cause};
use bobbin_domain::{Error, Method, Parameter, plain, word};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use secrecy::{ExposeSecret, SecretString};
use serde_json::Value;
use url::Url;

use super::{OUTPUT_BYTES, too_much};
use crate::Output;

const SYNTAX: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

fn placeholders(template: &str) -> impl Iterator<Item = &str> {
    template.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0))
}

pub fn check_template(template: &str, parameters: &[Parameter]) -> Result<(), Error> {
    let (fixed, _) = template.split_once('{').unwrap_or((template, ""));
    let after_scheme = fixed.split_once("://").map_or("", |(_, rest)| rest);
    if template.contains('{') && !after_scheme.trim_start_matches('/').contains(['/', '?']) {
        return Err(Error::invalid("A parameter can only stand in the address's path or query, after its host."));
    }
    origin(fixed)?;
    match placeholders(template).find(|name| !parameters.iter().any(|known| known.required && known.name == *name)) {
        Some(name) => Err(Error::invalid(format!("The address has {{{name}}}, so add a required parameter {name}."))),
        None => Ok(()),
    }
}

/// A request with its arguments in place.
pub struct Filled {
    method: Method,
    url: Url,
    body: Option<Value>,
}

impl Filled {
    /// Arguments that the address has no place for go in the query or, where there is one, in the body.
    pub fn new(method: Method, template: &str, arguments: &Value) -> Result<Self, String> {
        let (mut address, mut rest) = (template.to_owned(), arguments.as_object().cloned().unwrap_or_default());
        for name in placeholders(template) {
            let value = plain(&arguments[name]);
            // These would name another path, and no encoding hides them from a URL's parser.
            if matches!(value.as_str(), "" | "." | "..") {
                return Err(format!("The argument {name} cannot be empty or only dots."));
            }
            address = address.replace(&format!("{{{name}}}"), &utf8_percent_encode(&value, SYNTAX).to_string());
            rest.shift_remove(name);
        }
        let mut url = Url::parse(&address).map_err(|error| format!("The tool's address is not valid: {error}"))?;
        if !matches!(method, Method::Get | Method::Delete) {
            return Ok(Self { method, url, body: Some(rest.into()) });
        }
        for (name, value) in &rest {
            url.query_pairs_mut().append_pair(name, &plain(value));
        }
        Ok(Self { method, url, body: None })
    }

    fn method(&self) -> String {
        word(&self.method).to_uppercase()
    }

    pub async fn send(self, http: &Http, headers: Vec<(String, SecretString)>) -> Result<Output, String> {
        let failed = |error: reqwest::Error| format!("The request to {} failed: {}", self.url, root_cause(&error));
        let client = http.client(&self.url, None).await.map_err(|error| error.message)?;
        let mut request = client.request(self.method().parse().expect("a known method"), self.url.clone());
        for (name, value) in &headers {
            request = request.header(name, value.expose_secret());
        }
        if let Some(body) = &self.body {
            request = request.json(body);
        }
        let mut response = request.send().await.map_err(failed)?;
        let mut bytes = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(failed)? {
            bytes.extend(chunk);
            if bytes.len() > OUTPUT_BYTES {
                return Err(too_much());
            }
        }
        let (status, text) = (response.status(), String::from_utf8_lossy(&bytes));
        Ok(match status.is_success() {
            true => Output::noted(text, status.to_string()),
            false => Output::failure(format!("The server answered {status}.\n{text}").trim_end().into()),
        })
    }
}

impl fmt::Display for Filled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.method(), self.url)?;
        self.body.iter().try_for_each(|body| write!(f, "\n\n{body:#}"))
    }
}

#[cfg(test)]
mod tests {
    use bobbin_domain::FieldKind;
    use serde_json::json;

    use super::*;

    #[test]
    fn arguments_never_become_url_syntax() {
        let fill =
            |city| Filled::new(Method::Get, "https://example.com/{city}/now?a=1", &json!({ "city": city, "n": 2 }));
        let url = fill("../x?b=2#{n} é").unwrap().url;
        assert_eq!(url.as_str(), "https://example.com/..%2Fx%3Fb%3D2%23%7Bn%7D%20%C3%A9/now?a=1&n=2");
        assert!(fill("..").is_err() && fill("").is_err());
    }

    #[test]
    fn a_parameter_cannot_choose_the_host() {
        let known =
            [Parameter { name: "a".into(), kind: FieldKind::String, description: String::new(), required: true }];
        for template in
            ["https://{a}.example.com/", "https://example.com{a}", "https:///{a}", "{a}", "https://example.com/{b}"]
        {
            assert!(check_template(template, &known).is_err(), "{template}");
        }
        assert!(check_template("https://example.com?q={a}", &known).is_ok());
    }
}
