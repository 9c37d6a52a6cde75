//! Sorts a service's report by who can act on it. Its words count before its status, which services use loosely.

use bobbin_domain::ErrorCode;

use super::{Report, Verdict, not_a_service, overflow, refusal};
use crate::preset::Service;
use crate::prompt::Parameter;
use crate::server::Server;
use crate::{Remedy, Request};

const BAD_KEY: &[&str] = &[
    "api key not valid",
    "api key expired",
    "incorrect api key",
    "invalid api key",
    "api_key_invalid",
    "invalid_api_key",
    "authentication_error",
];
const NO_CREDIT: &[&str] = &[
    "insufficient_quota",
    "billing_error",
    "billing_hard_limit",
    "credit balance",
    "insufficient balance",
    "insufficient credits",
    "spending limit",
    "api usage limits",
    "requestsperday",
];
const NO_MODEL: &[&str] = &[
    "model_not_found",
    "model not found",
    "model not exist",
    "invalid model",
    "invalid_model",
    "unknown model",
    "unknown_model",
    "not a valid model",
    "model_decommissioned",
    "deploymentnotfound",
];
const FILTERED: &[&str] = &["content_filter", "content_policy", "content management policy"];
/// Local servers answer these with a 500, though they will never pass.
const LASTING: &[&str] = &["--jinja", "jinja exception", "mmproj", "requires more system memory"];

pub fn of(report: &Report, server: &Server, request: Option<&Request>) -> Verdict {
    let name = &server.name;
    let status = report.status.unwrap_or_else(|| implied_status(report));
    let for_person = |code, advice| (code, advice, Remedy::Person);
    let again = |code, advice| match report.should_retry {
        Some(false) => for_person(code, advice),
        _ => (code, advice, Remedy::Retry { after: report.retry_after }),
    };

    if let Some(location) = &report.location {
        // The rest of a redirect's URL may hold a token.
        let target = server.base.join(location).map(|url| url.origin().ascii_serialization()).unwrap_or_default();
        let advice = format!(
            "{name} redirects to {target}, and Bobbin does not follow with your key or your messages. \
             If you trust that address, make it the provider's URL."
        );
        return for_person(ErrorCode::WrongUrl, advice);
    }
    if status == 402 || report.says(NO_CREDIT) {
        let advice = format!("Your credit or quota at {name} is used up. Add to it there, or choose another provider.");
        return for_person(ErrorCode::QuotaExhausted, advice);
    }
    if status == 401 || report.says(BAD_KEY) {
        let advice = match server.secrets.is_empty() {
            true => format!("{name} needs an API key. Give the provider one."),
            false => format!("{name} refused the API key. Check that it is whole and still valid, and enter it again."),
        };
        return for_person(ErrorCode::Unauthorized, advice);
    }
    if let Some(request @ Request { model, sent, .. }) = request {
        if let Some(remedy) = overflow::remedy(report, status) {
            let advice =
                format!("The conversation is too long for {model} at {name}. Shorten it, or choose a larger model.");
            return (ErrorCode::ContextOverflow, advice, remedy);
        }
        if let Some(parameter) = refusal::refused(report, status, sent).map(Parameter::name) {
            let advice = format!("{model} at {name} does not take the setting {parameter}. Try again without it.");
            return (ErrorCode::InvalidPrompt, advice, Remedy::Omit(parameter));
        }
        if lacks_model(report, status, model) {
            let fix = match server.service {
                Service::Ollama => format!("Check its name, or get it with: ollama pull {model}"),
                Service::Azure => "Give the name of one of your deployments.".into(),
                _ => "Check its name, or choose one from the provider's list.".into(),
            };
            return for_person(ErrorCode::UnknownModel, format!("{name} has no model {model} for you. {fix}"));
        }
        if let Some(image) = refusal::suspect_image(report, status, request).filter(|_| !report.says(FILTERED)) {
            let advice = format!("{model} at {name} refused a request with an image. Try again without it.");
            return (ErrorCode::InvalidPrompt, advice, Remedy::Omit(image.name()));
        }
    }
    match status {
        429 => {
            again(ErrorCode::RateLimitExceeded, format!("{name} is limiting requests. Wait a little, and try again."))
        }
        408 | 504 => again(ErrorCode::Timeout, format!("{name} took too long to answer. Try again.")),
        407 => for_person(
            ErrorCode::Unreachable,
            format!("The proxy on the way to {name} wants a password. Put it in the proxy's URL in the environment."),
        ),
        403 => for_person(
            ErrorCode::Unauthorized,
            format!("{name} denied access. Check the API key, and that it may use this model from where you are."),
        ),
        300..=399 | 404 | 405 | 501 => not_a_service(server),
        400..=499 if report.is_page => not_a_service(server),
        400..=499 if report.says(FILTERED) => for_person(
            ErrorCode::InvalidPrompt,
            format!("The content filter at {name} refused this conversation. Reword it, or choose another model."),
        ),
        _ if (status == 409 || status >= 500) && !report.says(LASTING) || report.should_retry == Some(true) => {
            again(ErrorCode::ServerError, format!("{name} failed or is overloaded. Try again in a moment."))
        }
        _ => for_person(
            ErrorCode::InvalidPrompt,
            format!("{name} refused the request. Change what it objects to, or choose another model."),
        ),
    }
}

/// For an error inside a stream, whose status was 200.
fn implied_status(report: &Report) -> u16 {
    let kinds: [(&[&str], u16); 4] = [
        (&["rate_limit", "too_many_requests", "resource_exhausted"], 429),
        (&["invalid_request", "invalid_prompt", "invalid_argument", "content_filter"], 400),
        (&["permission_error"], 403),
        (&["not_found_error", "unexpected endpoint"], 404),
    ];
    kinds.iter().find(|(phrases, _)| report.says(phrases)).map_or(500, |(_, status)| *status)
}

fn lacks_model(report: &Report, status: u16, model: &str) -> bool {
    // A server that lacks the route may quote it, and Gemini's route has the model in it.
    let quotes_route = report.says(&[":streamgeneratecontent", "/chat/completions", "/v1/"]);
    let names_it = report.says(&["model", "no endpoints found"]) || model.len() > 3 && report.message.contains(model);
    match status {
        _ if report.says(NO_MODEL) => status < 500,
        404 => names_it && !quotes_route,
        400 => {
            report.says(&["model"]) && report.message.contains(model) && report.says(&["not found", "does not exist"])
        }
        _ => false,
    }
}
