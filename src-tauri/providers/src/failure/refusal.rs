//! Finds the parameter that a service refused.

use bobbin_domain::word;

use super::Report;
use crate::Request;
use crate::prompt::Parameter::{self, *};

/// Phrases that blame one parameter by themselves, the narrowest first.
const TELLTALES: &[(Parameter, &[&str])] = &[
    (ThinkingBinding, &["thinking-binding"]),
    (EffortWithTools, &["tools with reasoning_effort"]),
    (
        WebSearchWithTools,
        &[
            "cannot be combined",
            "tool use with function calling",
            "multiple tools are supported only",
            "server_side_tool_invocations",
        ],
    ),
    (
        OutputSchema,
        &[
            "response mime type",
            "json mode cannot be combined",
            "json mode is not enabled",
            "response_format type is unavailable",
        ],
    ),
    (ReasoningSummary, &["reasoning summaries"]),
    (EncryptedReasoning, &["encrypted content is not supported"]),
    (
        ReasoningEcho,
        &[
            "invalid `signature`",
            "invalid_encrypted_content",
            "corrupted thought signature",
            "thought signature is not valid",
            "blocks in the latest assistant message cannot be modified",
        ],
    ),
    (RepeatedRoles, &["must alternate", "should alternate", "successive user", "after role 'tool'"]),
    (SystemRole, &["system role not supported", "does not support 'system'", "developer instruction is not enabled"]),
    (ToolChoice, &["forces tool use", "support the provided 'tool_choice'"]),
    (
        Tools,
        &[
            "not support tools",
            "support tool use",
            "--jinja",
            "--enable-auto-tool-choice",
            "function calling is not enabled",
        ],
    ),
    (Effort, &["not support thinking"]),
    (ImagesInResults, &["multimodal function response"]),
    (SeveralImages, &["too many images", "image(s) may be provided", "only supports one image", "number of images"]),
    (
        Images,
        &[
            "support image input",
            "not support images",
            "n't support images",
            "not support vision",
            "image input is not supported",
            "image inputs are not supported",
            "image input modality is not enabled",
            "image_url is only supported",
            "unknown variant `image_url`",
            "not a multimodal model",
            "missing data required for image input",
            "content must be a string",
            "only 'text' content type",
            "allowed values: ['text']",
        ],
    ),
];

/// How services name each parameter. A name counts only beside one of [`REFUSALS`]: a wrong value, such as a bad
/// schema, is for the person to mend.
const SPELLINGS: &[(Parameter, &[&str])] = &[
    (ThinkingBinding, &["block_binding"]),
    (StreamOptions, &["stream_options", "include_usage"]),
    (TopP, &["top_p", "topp"]),
    (Temperature, &["temperature"]),
    (MaxTokens, &["max_tokens", "max_output_tokens"]),
    (MaxCompletionTokens, &["max_completion_tokens"]),
    (Caching, &["cache_control", "prompt_cache_key"]),
    (ToolChoice, &["tool_choice", "tool choice"]),
    (WebSearch, &["web_search", "web search", "google_search", "googlesearch", "search grounding", "browser_search"]),
    (WebSearchWithTools, &["google_search", "googlesearch", "search grounding"]),
    (
        ReasoningSummary,
        &["reasoning.summary", "thinking.display", "adaptive.display", "include_thoughts", "includethoughts"],
    ),
    (
        ReasoningEcho,
        &[
            "reasoning_content",
            "reasoning_details",
            "thinking_blocks",
            "property 'reasoning'",
            "assistant.reasoning",
            "].reasoning",
        ],
    ),
    (ThinkingLevel, &["adaptive", "thinking level", "thinking_level", "thinkinglevel"]),
    (
        OutputSchema,
        &[
            "response_format",
            "json_schema",
            "text.format",
            "output_config.format",
            "output format",
            "structured output",
        ],
    ),
    (Effort, &["effort", "thinking", "think value", "'reasoning'"]),
    (ReasoningSummary, &["thinking", "'reasoning'"]),
    (EncryptedReasoning, &["encrypted_content", "'include'"]),
    (Store, &["'store'", "\"store\"", "`store`"]),
    (
        Tools,
        &["tools is", "tools are", "'tools'", "`tools`", "\"tools\"", "tool calling", "function calling", "tool use"],
    ),
];

const REFUSALS: &[&str] = &[
    "unsupported",
    "not support",
    "n't support",
    "unknown",
    "unrecognized",
    "unexpected",
    "not permitted",
    "not allowed",
    "not enabled",
    "not available",
    "extra_forbidden",
    "deprecated",
    "cannot both",
    "does not match any of the expected tags",
];

pub fn refused(report: &Report, status: u16, sent: &[Parameter]) -> Option<Parameter> {
    let named = |table: &[(Parameter, &[&str])]| {
        table.iter().find(|(parameter, phrases)| sent.contains(parameter) && report.says(phrases)).map(|row| row.0)
    };
    match status {
        _ if blames_schema(report) => None,
        400 | 422 => refused_effort(report, sent)
            .or_else(|| named(TELLTALES))
            .or_else(|| named(SPELLINGS).filter(|_| report.says(REFUSALS)))
            .or_else(|| {
                let takes_others =
                    report.says(&["effort", "think value"]) && report.says(&["invalid value", "must be", "should be"]);
                (takes_others && sent.contains(&Effort)).then_some(Effort)
            }),
        404 | 500 => named(TELLTALES),
        _ => None,
    }
}

/// A schema's own faults are quoted with the names of its properties, which can be anything.
fn blames_schema(report: &Report) -> bool {
    report.says(&["invalid schema", "input_schema", "function_declarations[", "tool_use_failed"])
}

/// The newest image, for a refusal that nothing else explains. The older ones have usually passed before.
pub fn suspect_image(report: &Report, status: u16, request: &Request) -> Option<Parameter> {
    let names_image = report.says(&["image"]);
    let is_suspect = match status {
        // A model without sight may refuse in any words.
        400 | 415 | 422 => names_image || request.sees_images.is_none(),
        500 => names_image,
        _ => false,
    };
    let newest = request.sent.iter().copied().find(|parameter| matches!(parameter, Image(_)));
    newest.filter(|_| is_suspect && !blames_schema(report))
}

/// One effort that a model lacks, which says nothing about its others.
fn refused_effort(report: &Report, sent: &[Parameter]) -> Option<Parameter> {
    let effort =
        sent.iter().find_map(|parameter| if let EffortOf(effort) = parameter { Some(*effort) } else { None })?;
    let level = word(&effort);
    let mut words = report.clues.split(|c: char| !c.is_alphanumeric() && c != '_');
    let is_named = words.any(|word| word == level) && report.says(&["effort", "thinking level", "value: '"]);
    let cannot_stop =
        level == "none" && report.says(&["thinking.type.disabled", "only works in thinking mode", "level minimal"]);
    (cannot_stop || is_named && !report.says(&["tools with reasoning_effort", "temperature", "top_p"]))
        .then_some(EffortOf(effort))
}
