// Generated from the Rust types by scripts/types. Do not edit.

export type Agent = { id: AgentId, revision: RevisionId, is_default: boolean, 
/**
 * False for one that was imported, until the user has looked it over. Until then each of its calls asks.
 */
is_trusted: boolean, name: string, description: string, colour: Colour, instructions: string, model: ModelRef | null, tools: Array<ToolGrant>, generation: Generation, limits: RunLimits, 
/**
 * The agents that can take over from it.
 */
handoffs: Array<AgentId>, 
/**
 * The agents that it can ask.
 */
consults: Array<AgentId>, guardrails: Array<Guardrail>, 
/**
 * Their names.
 */
skills: Array<string>, 
/**
 * Whether it keeps notes from thread to thread.
 */
memory: boolean, };

export type AgentId = string;

/**
 * Everything that a user sets on an agent. A stored revision of it never changes once it was used.
 */
export type AgentSpec = { name: string, description: string, colour: Colour, instructions: string, model: ModelRef | null, tools: Array<ToolGrant>, generation: Generation, limits: RunLimits, 
/**
 * The agents that can take over from it.
 */
handoffs: Array<AgentId>, 
/**
 * The agents that it can ask.
 */
consults: Array<AgentId>, guardrails: Array<Guardrail>, 
/**
 * Their names.
 */
skills: Array<string>, 
/**
 * Whether it keeps notes from thread to thread.
 */
memory: boolean, };

export type Approval = "off" | "ask" | "allow";

/**
 * A file that the user sent with a message, or gave to an agent or a project.
 */
export type Attachment = { name: string, 
/**
 * The hash under which the store keeps the bytes. `None` if an import named the file, but did not hold it.
 */
file: string | null, media_type: string, bytes: number, };

/**
 * Who wrote an answer, as they were then.
 */
export type Author = { revision: RevisionId, agent: string, colour: Colour, provider: string, model: string, };

export type AutomaticBackup = { made_at: Timestamp, bytes: number, };

/**
 * What the user agrees to in restoring.
 */
export type BackupContents = { threads: number, agents: number, 
/**
 * What it would let Bobbin reach, start and read.
 */
powers: Array<string>, };

/**
 * What a run may use. The tokens include those of the agents that it consults.
 */
export type Budget = { turns: number, prompt_tokens: number | null, completion_tokens: number | null, };

export type BuiltinModels = { installed: Array<Installed>, suggestions: Array<Suggestion>, };

export type CallState = { "status": "requested" } | { "status": "awaiting_approval" } & Proposal | { "status": "approved" } & Proposal | { "status": "dispatched", at: Timestamp, 
/**
 * What it has written so far.
 */
output: string, } | { "status": "consulting", run: RunId, } | { "status": "ended" } & ToolResult;

export type ChangeKind = "created" | "changed" | "deleted";

/**
 * What one call did to the thread's folder.
 */
export type Changes = { 
/**
 * The thread's folder at the time, unless it was the private one.
 */
folder: string | null, 
/**
 * The first few.
 */
files: Array<FileChange>, count: number, 
/**
 * Of an edit.
 */
diff: Diff | null, 
/**
 * The images among the files, as they were then.
 */
pictures: Array<Image>, undone: boolean, };

export type Check = "keys" | "cards" | "pattern" | "question";

export type ClipFormat = "markdown" | "rich_text";

/**
 * What can go without any message or file of the present history being lost.
 */
export type Clutter = "requests" | "undo" | "caches" | "unused" | "backups" | "set_aside";

export type Colour = "indigo" | "teal" | "rust" | "plum" | "blue" | "green" | "rose" | "slate";

/**
 * What to do with files that someone else has changed too.
 */
export type Conflicts = "refuse" | "keep" | "overwrite";

export type ConnectorForm = { name: string, target: TargetForm, 
/**
 * A program's variables, or a request's headers.
 */
secrets: Array<NamedKeyForm>, };

/**
 * What a model is sent of a thread that is longer than its window.
 */
export type ContextStrategy = { "kind": "auto" } | { "kind": "last_messages", "count": number } | { "kind": "summarise" };

/**
 * What the model was last sent of a branch.
 */
export type ContextView = { 
/**
 * The depth from which it got every message.
 */
start: number, 
/**
 * Whether it also got the thread's first message.
 */
keeps_opening: boolean, 
/**
 * Stands for the messages before `start`.
 */
summary: string | null, 
/**
 * The window that the prompt was fitted to, if the model's is known.
 */
window: number | null, 
/**
 * Tokens in the prompt and the answer.
 */
used: number, 
/**
 * The service's token count over Bobbin's estimate.
 */
scale: number, 
/**
 * Names the model and settings that `start` and `scale` hold for.
 */
fitted_for: string, };

export type Decision = { "kind": "approve" } | { "kind": "approve_in_thread", offer: number, } | { "kind": "decline", reason: string, };

export type Diff = { lines: Array<DiffLine>, 
/**
 * What the lines do not show, as a sentence: that the file is not text, or how many lines are left out.
 */
remark: string | null, };

export type DiffLine = { kind: LineKind, 
/**
 * Without its line ending. For a gap, where the next line is, such as "line 40".
 */
text: string, };

export type Effort = "none" | "minimal" | "low" | "medium" | "high" | "xhigh" | "max";

/**
 * What went wrong, at the grain at which a host offers a remedy.
 */
export type ErrorCode = "invalid_input" | "not_found" | "name_taken" | "not_set_up" | "thread_busy" | "wrong_status" | "storage" | "newer_data" | "damaged_data" | "keyring_unavailable" | "key_missing" | "unauthorized" | "unknown_model" | "wrong_url" | "unreachable" | "certificate" | "timeout" | "rate_limit_exceeded" | "quota_exhausted" | "context_overflow" | "invalid_prompt" | "server_error" | "broken_stream" | "tool_server" | "sign_in_needed" | "guardrail" | "invalid_output" | "cancelled" | "internal";

/**
 * Something that happened in a run, told after it was saved.
 */
export type Event = { thread_id: ThreadId, run_id: RunId, 
/**
 * Counts a run's events from 1, without gaps.
 */
seq: number, 
/**
 * The outermost run, if this one is a consultation.
 */
consulted_by?: RunId, } & ({ "type": "run_status", status: RunStatus, usage: Usage | null, 
/**
 * In US dollars; `None` unless every call's price is known.
 */
cost: number | null, error: Failure | null, incomplete_reason: IncompleteReason | null, } | { "type": "agent_updated", agent: string, } | { "type": "message_started", message_id: MessageId, } | { "type": "text_delta", message_id: MessageId, part: number, text: string, } | { "type": "reasoning_delta", message_id: MessageId, part: number, text: string, } | { "type": "citation", message_id: MessageId, url: string, title: string, } | { "type": "image", message_id: MessageId, file: string, media_type: string, } | { "type": "message_output", message_id: MessageId, status: MessageStatus, text: string, } | { "type": "tool_call_started", call_id: string, name: string, hosted: boolean, } | { "type": "hosted_tool_ended", call_id: string, summary: string, } | { "type": "tool_call", call_id: string, name: string, arguments: JsonValue, raw_arguments: string | null, } | { "type": "approval_required", call_id: string, name: string, arguments: JsonValue, proposal: Proposal, } | { "type": "tool_output_delta", call_id: string, text: string, } | { "type": "tool_output", call_id: string, output: string, is_error: boolean, changes: Array<FileChange>, } | { "type": "question" } & OpenQuestion | { "type": "tools_unavailable", error: Failure, } | { "type": "images_unseen", error: Failure, } | { "type": "guardrail", rule: string, stage: Stage, action: GuardAction, } | { "type": "retrying", attempt: number, retries: number, at: Timestamp, error: Failure, } | { "type": "summarising" } | { "type": "budget_warning", spent: number, budget: number, } | { "type": "raw_response", data: JsonValue, });

export type EventKind = { "type": "run_status", status: RunStatus, usage: Usage | null, 
/**
 * In US dollars; `None` unless every call's price is known.
 */
cost: number | null, error: Failure | null, incomplete_reason: IncompleteReason | null, } | { "type": "agent_updated", agent: string, } | { "type": "message_started", message_id: MessageId, } | { "type": "text_delta", message_id: MessageId, part: number, text: string, } | { "type": "reasoning_delta", message_id: MessageId, part: number, text: string, } | { "type": "citation", message_id: MessageId, url: string, title: string, } | { "type": "image", message_id: MessageId, file: string, media_type: string, } | { "type": "message_output", message_id: MessageId, status: MessageStatus, text: string, } | { "type": "tool_call_started", call_id: string, name: string, hosted: boolean, } | { "type": "hosted_tool_ended", call_id: string, summary: string, } | { "type": "tool_call", call_id: string, name: string, arguments: JsonValue, raw_arguments: string | null, } | { "type": "approval_required", call_id: string, name: string, arguments: JsonValue, proposal: Proposal, } | { "type": "tool_output_delta", call_id: string, text: string, } | { "type": "tool_output", call_id: string, output: string, is_error: boolean, changes: Array<FileChange>, } | { "type": "question" } & OpenQuestion | { "type": "tools_unavailable", error: Failure, } | { "type": "images_unseen", error: Failure, } | { "type": "guardrail", rule: string, stage: Stage, action: GuardAction, } | { "type": "retrying", attempt: number, retries: number, at: Timestamp, error: Failure, } | { "type": "summarising" } | { "type": "budget_warning", spent: number, budget: number, } | { "type": "raw_response", data: JsonValue, };

export type ExportFormat = "md" | "html" | "bobbin";

export type ExportScope = { "threads": Array<ThreadId> } | { "project": ProjectId } | "all";

/**
 * A failure that the person has to hear of.
 */
export type Failure = { code: ErrorCode, 
/**
 * `advice` and `detail` as one line.
 */
message: string, 
/**
 * What happened and what to do, in sentences.
 */
advice: string, 
/**
 * The service's or the system's own words.
 */
detail: string | null, };

export type FieldChoice = { value: JsonValue, title: string, };

export type FieldKind = "string" | "number" | "integer" | "boolean" | "array" | "object";

export type FileChange = { 
/**
 * Relative to the thread's folder, with `/` between its names.
 */
path: string, kind: ChangeKind, 
/**
 * Its size afterwards.
 */
bytes: number, };

export type FileSource = "picker" | "drop" | "clipboard";

export type Finding = { preset: string, title: string, note: string, };

/**
 * A place where a thread goes on in several ways.
 */
export type Fork = { depth: number, 
/**
 * The one on show, counted from 0, oldest first.
 */
index: number, count: number, };

export type FormField = { name: string, title: string, description: string, kind: FieldKind, required: boolean, default: JsonValue | null, 
/**
 * If there are any, the value is one of them or, for a list, some of them.
 */
choices: Array<FieldChoice>, };

export type Found = { titles: Array<TitleHit>, messages: Array<MessageHit>, 
/**
 * Where the next page begins, if there may be one.
 */
next: SearchCursor | null, };

/**
 * How the model is to answer. What is not set is not sent.
 */
export type Generation = { temperature: number | null, top_p: number | null, max_output_tokens: number | null, effort: Effort | null, tool_choice: ToolChoice, 
/**
 * A JSON Schema that the answer has to follow.
 */
output_schema: JsonValue | null, 
/**
 * Lets the service search the web by itself.
 */
web_search: boolean, };

/**
 * Something that agents may do in one thread without asking again.
 */
export type Grant = { "kind": "edits" } | { "kind": "commands" } | { "kind": "network" } | { "kind": "public_sites" } | { "kind": "history" } | { "kind": "site", name: string, } | { "kind": "private_site", name: string, } | { "kind": "tool", name: string, definition: string, };

export type GuardAction = "block" | "redact";

export type Guardrail = { check: Check, 
/**
 * The pattern, or a question to which yes means that the rule acts.
 */
text?: string, 
/**
 * Who is asked the question. Otherwise the run's own model.
 */
model?: ModelRef, stages: Array<Stage>, action: GuardAction, };

export type Handoff = { from: AgentId, to: AgentId, name: string, colour: Colour, };

export type HeldFile = { attachment: Attachment, 
/**
 * `None` until it is first needed, if it came with an import.
 */
reading: Reading | null, };

/**
 * Whom a file was given to.
 */
export type Holder = { "thread": ThreadId } | { "agent": AgentId } | { "project": ProjectId } | { "skill": string };

/**
 * A tool that the service runs by itself, such as its web search.
 */
export type HostedCall = { id: string, name: string, 
/**
 * What it was asked, such as the query. `None` while it works.
 */
summary: string | null, };

export type Image = { 
/**
 * The hash under which the store keeps the bytes.
 */
file: string, media_type: string, };

/**
 * How an import went. The counts are of threads, unless they say otherwise.
 */
export type ImportReport = { 
/**
 * Such as "ChatGPT".
 */
source: string, imported: number, 
/**
 * Those that were here, and got more.
 */
updated: number, 
/**
 * Those that were here whole, or are empty.
 */
skipped: number, failed: number, messages: number, 
/**
 * Sentences on what failed or was left out, and why.
 */
remarks: Array<string>, 
/**
 * The keys and folders that a restored backup needs.
 */
reconnect: Array<string>, cancelled: boolean, };

export type ImportedAgent = { agent: Agent, 
/**
 * Sentences on what it named that is not here.
 */
remarks: Array<string>, };

export type IncompleteReason = "interrupted" | "max_turns" | "max_tokens" | "max_prompt_tokens" | "max_completion_tokens" | "content_filter";

export type Installed = { name: string, 
/**
 * On disk.
 */
bytes: number, 
/**
 * What it will really take on this computer.
 */
context_window: number, calls_tools: boolean, reasons: boolean, 
/**
 * Otherwise, it is a download that can be resumed.
 */
is_complete: boolean, 
/**
 * A user's own GGUF file, which is never deleted.
 */
is_linked: boolean, };

export type JobId = string;

export type JsonValue = number | string | boolean | Array<JsonValue> | { [key in string]: JsonValue } | null;

export type KeyForm = { "kind": "keep" } | { "kind": "keyring", "value": string } | { "kind": "memory", "value": string } | { "kind": "environment", "value": string };

/**
 * Names a keyring entry. Random, so that two homes never share one.
 */
export type KeyId = string;

export type LineKind = "same" | "removed" | "added" | "gap";

/**
 * An event as it is kept: with what it refers to, and none of the text.
 */
export type LoggedEvent = { seq: number, at: Timestamp, 
/**
 * The event's type.
 */
kind: string, 
/**
 * How many deltas in a row it stands for.
 */
count: number, 
/**
 * A status, a name or a call's id.
 */
about: string, message_id: MessageId | null, };

/**
 * That a rule has acted. On a message of the user's it goes on acting, whichever agent reads that later.
 */
export type Mark = { rule: Guardrail, stage: Stage, sentence: string, };

/**
 * What is highlighted in a thread.
 */
export type Marking = { "kind": "words", "text": string } | { "kind": "letters", "text": string };

export type McpPrompt = { name: string, title: string | null, description: string, arguments: Array<FormField>, };

export type McpResource = { uri: string, name: string, description: string, media_type: string | null, };

export type McpServer = { name: string, target: Target, 
/**
 * A program's variables, or a request's headers.
 */
secrets: Array<NamedSecret>, 
/**
 * Its tools that no agent gets.
 */
off: Array<string>, 
/**
 * Where its OAuth tokens are.
 */
sign_in: Secret | null, };

export type McpStatus = { "kind": "stopped" } | { "kind": "starting" } | { "kind": "connected", name: string, version: string, protocol: string, } | { "kind": "needs_sign_in" } | { "kind": "failed", error: Failure, };

export type MessageHit = { thread_id: ThreadId, message_id: MessageId, title: string, 
/**
 * `None` for the user.
 */
agent: string | null, at: Timestamp, snippet: Array<Stretch>, };

export type MessageId = string;

export type MessageStatus = "in_progress" | "completed" | "incomplete" | "abandoned" | "deleted";

export type Method = "get" | "post" | "put" | "patch" | "delete";

export type ModelOption = { provider: ProviderId, id: string, context_window: number | null, max_output: number | null, price: Price | null, calls_tools: boolean | null, reasons: boolean | null, 
/**
 * The efforts that it can be asked for.
 */
efforts: Array<Effort> | null, 
/**
 * Whether its reasoning is set as a number of tokens, and not as a level.
 */
reasons_by_budget: boolean | null, 
/**
 * Whether it accepts a temperature and a top P.
 */
takes_sampling: boolean | null, sees_images: boolean | null, returns_images: boolean | null, };

/**
 * A model at a provider.
 */
export type ModelRef = { provider: ProviderId, model: string, };

/**
 * A header or a variable.
 */
export type NamedKeyForm = { name: string, value: KeyForm, };

/**
 * A header or a variable. Any may hold a key, so every value is kept as a key is.
 */
export type NamedSecret = { name: string, value: Secret, };

/**
 * One thing that an agent remembers.
 */
export type Note = { number: number, agent: AgentId, 
/**
 * Where the agent wrote it. It is erased with that thread, unless the user has edited it.
 */
thread: ThreadId | null, text: string, };

export type Occurrences = { depth: number, count: number, };

export type Offer = { 
/**
 * A button's words.
 */
label: string, grants: Array<Grant>, };

/**
 * A question as the user is shown it.
 */
export type OpenQuestion = { question_id: QuestionId, call_id: string, 
/**
 * The tool that asks.
 */
name: string, 
/**
 * The same, as people read it.
 */
title: string, message: string, fields: Array<FormField>, url: string | null, };

export type Opened = { snapshot: Snapshot, draft: SavedDraft, };

export type Outcome = "succeeded" | "failed" | "declined" | "not_run" | "unknown";

export type Outgoing = { 
/**
 * `None` starts a new thread.
 */
thread: ThreadId | null, 
/**
 * Sticks to the thread. `None` keeps the one it has.
 */
recipient: Recipient | null, 
/**
 * The folder for its tools. It sticks too.
 */
folder: string | null, 
/**
 * Of a new thread, which takes its agent and its folder unless others are given.
 */
project: ProjectId | null, 
/**
 * Whether a new thread is erased when it is closed.
 */
temporary: boolean, overrides: Overrides, text: string, };

/**
 * What holds for one message, in place of the thread's and the agent's own.
 */
export type Overrides = { agent: AgentId | null, model: ModelRef | null, effort: Effort | null, 
/**
 * Follow the agent's own.
 */
instructions: string, 
/**
 * Whether another agent has taken over since, for whom only the instructions hold.
 */
handed_over: boolean, };

export type OwnTool = { name: string, description: string, parameters: Array<Parameter>, target: Target, 
/**
 * A program's variables, or a request's headers.
 */
secrets: Array<NamedSecret>, };

export type OwnToolForm = { description: string, parameters: Array<Parameter>, name: string, target: TargetForm, 
/**
 * A program's variables, or a request's headers.
 */
secrets: Array<NamedKeyForm>, };

export type OwnToolState = { config: OwnTool, target: TargetForm, 
/**
 * For trying it.
 */
fields: Array<FormField>, };

export type Page = { messages: Array<ShownMessage>, 
/**
 * Where the next message would stand, which may still be to come.
 */
fork_after: Fork | null, };

export type Parameter = { name: string, kind: FieldKind, description: string, required: boolean, };

/**
 * One piece of a message.
 */
export type Part = { "type": "text", text: string, } | { "type": "reasoning", text: string, } | { "type": "tool_call" } & ToolCall | { "type": "hosted_call" } & HostedCall | { "type": "image" } & Image | { "type": "attachment" } & Attachment | { "type": "sources", sources: Array<Source>, } | { "type": "guarded" } & Mark | { "type": "damaged" };

/**
 * A stretch of a file's text. In order, a file's passages are all of it.
 */
export type Passage = { file: string, place: number, 
/**
 * Such as "page 3".
 */
label: string, text: string, };

/**
 * A server from pasted JSON, for the user to look over. Nothing has been saved or started.
 */
export type PastedServer = { name: string, target: TargetForm, secrets: Array<[string, string]>, remarks: Array<string>, };

/**
 * Gives one element a new ending: from the place named on, its content becomes `html`.
 */
export type Patch = { 
/**
 * The index among `childNodes` at each step from the container down to the element.
 */
path: Array<number>, 
/**
 * How many of its child nodes stay as they are.
 */
keep: number, 
/**
 * How many UTF-16 units of the text node after those stay too.
 */
text: number, html: string, };

export type Preferences = { theme: Theme, zoom: number, 
/**
 * The thread that was open last.
 */
thread: ThreadId | null, 
/**
 * Brings up a new thread from any program.
 */
global_key: string | null, };

/**
 * A service that Bobbin knows.
 */
export type Preset = { id: string, name: string, protocol: Protocol, url: string, 
/**
 * `url` only shows the shape of the user's own address.
 */
url_is_example: boolean, needs_key: boolean, 
/**
 * It runs on the user's own computer.
 */
local: boolean, 
/**
 * The environment variable that its own tools take the key from.
 */
key_variable: string | null, keys_page: string | null, 
/**
 * How its keys begin, where no other service's do.
 */
key_prefix: string | null, };

export type Preview = { "kind": "diff" } & Diff | { "kind": "text", text: string, } | { "kind": "address", url: string, site: string, private: boolean, };

/**
 * US dollars per million tokens.
 */
export type Price = { input: number, output: number, cache_read: number | null, cache_write: number | null, };

/**
 * A group of threads, and what they share.
 */
export type Project = { id: ProjectId, name: string, 
/**
 * Who answers in its new threads.
 */
agent: AgentId | null, 
/**
 * Follow the agent's own.
 */
instructions: string, 
/**
 * Where the tools of its new threads work.
 */
folder: string | null, };

export type ProjectId = string;

/**
 * What a prompt was made of, in estimated tokens.
 */
export type PromptShares = { instructions: number, tools: number, tool_count: number, messages: number, message_count: number, 
/**
 * How many earlier messages did not fit.
 */
left_out: number, has_summary: boolean, };

/**
 * Exactly what a call will do, as the user is shown it.
 */
export type Proposal = { 
/**
 * New each time, unlike a call's id, so that an answer can name exactly what was shown.
 */
id: ProposalId, 
/**
 * Completes "The agent wants to …", together with `subject`.
 */
action: string, subject: string, preview: Preview, 
/**
 * Whether it can be undone, in words. `None` where there is nothing to undo.
 */
undo: string | null, 
/**
 * Sentences that the user should read first.
 */
cautions: Array<string>, 
/**
 * Ways to allow this and its like for the rest of the thread, the narrowest first.
 */
offers: Array<Offer>, 
/**
 * Stands for all that was shown. An approval holds only while the call would still have the same.
 */
seal: string, };

/**
 * One putting of a call to the user.
 */
export type ProposalId = string;

export type Protocol = "chat" | "responses" | "anthropic" | "gemini";

/**
 * A model service. It says where its secrets are, and never holds one.
 */
export type Provider = { id: ProviderId, name: string, protocol: Protocol, 
/**
 * The base URL, normalised.
 */
url: string, 
/**
 * The preset that it was made from or recognised as, which selects a dialect.
 */
preset: string | null, key: Secret | null, headers: Array<NamedSecret>, 
/**
 * A PEM file of authorities to trust besides the system's.
 */
ca_file: string | null, retries: number, };

/**
 * A provider as a user describes it.
 */
export type ProviderForm = { name: string, protocol: Protocol, url: string, preset: string | null, key: KeyForm | null, headers: Array<NamedKeyForm>, ca_file: string | null, retries: number | null, };

export type ProviderId = string;

export type PullStage = "downloading" | "checking" | "preparing";

export type QuestionId = string;

/**
 * A message that was sent while its thread had a live run.
 */
export type QueuedMessage = { id: MessageId, text: string, 
/**
 * It waits for the user, because the run before it did not complete.
 */
held: boolean, };

/**
 * What a download would take.
 */
export type Quote = { name: string, 
/**
 * What is still to fetch.
 */
download_bytes: number, 
/**
 * What the model takes once it is ready. Until then, the download lies beside it.
 */
disk_bytes: number, memory_bytes: number, caution: string | null, };

/**
 * What was made of a file's bytes.
 */
export type Reading = { 
/**
 * Such as "12 pages".
 */
note: string, 
/**
 * The length of its text, in bytes.
 */
length: number, passages: number, 
/**
 * Why it cannot be read.
 */
problem: string | null, };

/**
 * Who answers a thread's next message.
 */
export type Recipient = { 
/**
 * `None`, like an agent that was deleted, means the default agent.
 */
agent: AgentId | null, 
/**
 * Overrides the agent's model.
 */
model: ModelRef | null, };

export type Response = { "kind": "accept", values: { [key in string]: JsonValue }, } | { "kind": "decline" } | { "kind": "cancel" };

export type Reversal = { path: string, 
/**
 * What the run did.
 */
kind: ChangeKind, 
/**
 * What undoing will do.
 */
diff: Diff, 
/**
 * Someone else has changed it too, or may have.
 */
conflict: boolean, 
/**
 * No copy was kept, so it stays as it is.
 */
lost: boolean, };

export type RevisionId = string;

export type Role = "user" | "assistant";

export type Run = { id: RunId, thread_id: ThreadId, status: RunStatus, 
/**
 * The ended run that this one continues or retries.
 */
resumes: RunId | null, 
/**
 * The first of the runs that answer one message side by side, else its own id.
 */
group: RunId, 
/**
 * The outermost run, if this one is a consultation. It pauses and ends with that.
 */
consulted_by: RunId | null, 
/**
 * These two change with a handoff.
 */
author: Author, model: ModelRef, overrides: Overrides, budget: Budget, spend: Spend, error: Failure | null, incomplete_reason: IncompleteReason | null, 
/**
 * Model calls that were answered.
 */
turns: number, 
/**
 * `None` unless it has changed files.
 */
undo: UndoState | null, 
/**
 * The newest message of the thread when the run last changed status.
 */
anchor: MessageId | null, 
/**
 * Every status that it has had, the present one last.
 */
history: Array<StatusChange>, };

export type RunEvents = { 
/**
 * Each with a glimpse of what it refers to.
 */
events: Array<[LoggedEvent, string]>, 
/**
 * The service's own payloads, one a line, if they are still held.
 */
raw: string | null, };

export type RunId = string;

export type RunLimits = { 
/**
 * Model calls in one run.
 */
max_turns: number, 
/**
 * Overrides what the server or the catalogue says.
 */
context_window: number | null, context: ContextStrategy, 
/**
 * Budgets for a whole run.
 */
max_prompt_tokens: number | null, max_completion_tokens: number | null, };

export type RunPage = { run: Run, messages: Array<ShownMessage>, delay: EventKind | null, shortfall: string | null, };

export type RunSheet = { run: Run, timeline: Array<Span>, };

export type RunStatus = "queued" | "in_progress" | "requires_action" | "cancelling" | "completed" | "incomplete" | "failed" | "cancelled" | "expired";

export type SavedDraft = { text: string, attachments: Array<Attachment>, };

export type SavedPrompt = { 
/**
 * What follows the slash.
 */
name: string, text: string, };

export type Search = { text: string, 
/**
 * An agent's name.
 */
agent: string | null, 
/**
 * The first and the last day, such as `2027-01-31`.
 */
since: string | null, until: string | null, after: SearchCursor | null, most_titles: number, most_messages: number, };

/**
 * Where a page of hits ended.
 */
export type SearchCursor = { 
/**
 * Whole words come first, and then the words that only begin so.
 */
among_prefixes: boolean, key: number, };

export type SearchForm = { service: SearchService, 
/**
 * Empty for the service's own.
 */
url: string, key: KeyForm | null, };

export type SearchService = "searxng" | "brave" | "tavily";

export type Secret = { 
/**
 * The scheme, host and port, or else the program, that it was given for. It is sent nowhere else.
 */
origin: string, place: SecretPlace, };

export type SecretPlace = { "kind": "keyring", entry: KeyId, } | { "kind": "environment", variable: string, } | { "kind": "memory", entry: KeyId, };

export type Sent = { "kind": "started", thread: ThreadId, runs: Array<RunId>, } | { "kind": "queued", thread: ThreadId, message: MessageId, };

export type ServerOffers = { server: string, prompts: Array<McpPrompt>, resources: Array<McpResource>, error: Failure | null, };

export type ServerState = { config: McpServer, target: TargetForm, 
/**
 * In this process.
 */
status: McpStatus, 
/**
 * Its tools and its status in a few words.
 */
gist: string, 
/**
 * As it last listed them.
 */
tools: Array<ServerTool>, };

export type ServerTool = { name: string, 
/**
 * What an agent's list of tools calls it.
 */
key: string, description: string, fields: Array<FormField>, on: boolean, };

/**
 * What the window and the terminal share. The window's own preferences are kept apart.
 */
export type Settings = { 
/**
 * Whether the window asks the model for a new thread's title.
 */
model_titles: boolean, 
/**
 * US dollars a month, past which Bobbin warns.
 */
monthly_budget: number | null, favourite_models: Array<ModelRef>, 
/**
 * Unpinned threads that nobody has touched for this long go to the trash.
 */
retention_days: number | null, 
/**
 * Instructions that every agent gets.
 */
about_me: string, prompts: Array<SavedPrompt>, };

/**
 * What every screen needs.
 */
export type Setup = { agents: Array<Agent>, projects: Array<Project>, providers: Array<Provider>, settings: Settings, spending: Spending, 
/**
 * The tools that work in a thread's folder.
 */
folder_tools: Array<string>, 
/**
 * Whether no agent could answer yet.
 */
is_first_run: boolean, };

/**
 * A list of threads, newest first.
 */
export type Shelf = "all" | "pinned" | "unpinned" | "archived" | { "project": ProjectId } | "trash";

export type Shortfall = { run_id: RunId, sentence: string, error: Failure | null, };

export type ShownCall = { 
/**
 * With its arguments laid out for reading.
 */
call: ToolCall, 
/**
 * Such as "Read", or "Ran" once it has.
 */
verb: string, 
/**
 * Such as the file or the command.
 */
subject: string, 
/**
 * Those of its changed files that may be handed to another program.
 */
openable: Array<string>, consultation: RunId | null, };

export type ShownGrant = { key: string, label: string, grant: Grant, };

export type ShownMessage = { id: MessageId, depth: number, role: Role, status: MessageStatus, parts: Array<ShownPart>, author: Author | null, run_id: RunId | null, spend: Spend | null, reasoning_ms: number | null, created_at: Timestamp, 
/**
 * The last run that ended here short of an answer.
 */
shortfall: Shortfall | null, 
/**
 * The run that ended here, if it changed files.
 */
undo: [RunId, UndoState] | null, 
/**
 * If the thread goes on in other ways here too.
 */
fork: Fork | null, };

export type ShownPart = { "type": "markdown", html: string, complete: boolean, } | { "type": "thought", html: string, complete: boolean, } | { "type": "call" } & ShownCall | Part;

export type ShownPassage = { passage: Passage, 
/**
 * How many its file has.
 */
count: number, };

/**
 * An Agent Skill, as its `SKILL.md` has it.
 */
export type Skill = { name: string, description: string, };

/**
 * All that the window needs to show a thread's end, from one instant.
 */
export type Snapshot = { thread: Thread, 
/**
 * How many messages the current branch has.
 */
length: number, 
/**
 * Differs for each branch, so that the window knows when its messages are of another.
 */
branch: number, newest: Page, last_run: Run | null, 
/**
 * The event that says what the live run is waiting for.
 */
delay: EventKind | null, queue: Array<QueuedMessage>, context: ContextView | null, grants: Array<ShownGrant>, questions: Array<OpenQuestion>, 
/**
 * The runs whose answers stand side by side, and the depth at which they begin.
 */
comparing: [Array<RunId>, number] | null, };

export type Source = { url: string, title: string, };

/**
 * A stretch of a run's time.
 */
export type Span = { kind: SpanKind, title: string, 
/**
 * How it ended, or why it failed.
 */
note: string, state: SpanState, 
/**
 * How many consultations deep it is.
 */
level: number, start: Timestamp, end: Timestamp | null, first_token_ms: number | null, spend: Spend | null, 
/**
 * Of a model call.
 */
step: StepId | null, prompt: PromptShares | null, };

export type SpanKind = "model" | "retry" | "summary" | "guardrail" | "tool" | "consultation" | "handoff";

export type SpanState = "working" | "waiting" | "done" | "failed";

/**
 * What one or more model calls took.
 */
export type Spend = { 
/**
 * `None` until a call reports its tokens.
 */
usage: Usage | null, 
/**
 * US dollars for the calls whose cost is known; `None` if there is no such call.
 */
cost: number | null, 
/**
 * Calls that `cost` leaves out, because their price or their tokens are unknown.
 */
unpriced_calls: number, };

/**
 * This calendar month, against the amount that the user set.
 */
export type Spending = { budget: number | null, over_budget: boolean, 
/**
 * `None` until a call reports its tokens.
 */
usage: Usage | null, 
/**
 * US dollars for the calls whose cost is known; `None` if there is no such call.
 */
cost: number | null, 
/**
 * Calls that `cost` leaves out, because their price or their tokens are unknown.
 */
unpriced_calls: number, };

/**
 * Where a message is on show.
 */
export type Spot = { thread: ThreadId, depth: number, };

export type Stage = "input" | "output" | "tools";

export type Start = { setup: Setup, preferences: Preferences, 
/**
 * The one from the command line, or else the one that was open last, if it is still there.
 */
thread: ThreadId | null, 
/**
 * Unless that cannot be read.
 */
opened: Opened | null, home: string, };

export type StatusChange = { status: RunStatus, at: Timestamp, };

export type StepId = string;

export type Storage = { total: number, 
/**
 * They add up to the total.
 */
shares: Array<StorageShare>, in_trash: number, largest: Array<[Thread, number]>, };

export type StorageShare = { title: string, bytes: number, 
/**
 * With what is lost by clearing it.
 */
clutter: [Clutter, string] | null, };

/**
 * A piece of a text, cut so that it can be shown without being parsed.
 */
export type Stretch = { text: string, is_match: boolean, };

/**
 * A model worth downloading. Its sizes are estimates, until a quote is asked for.
 */
export type Suggestion = { 
/**
 * Its name at the hub.
 */
name: string, title: string, note: string, download_bytes: number, memory_bytes: number, calls_tools: boolean, 
/**
 * Exactly one is, by this computer's memory and cores.
 */
recommended: boolean, fits: boolean, };

/**
 * Where a call goes.
 */
export type Target = { "kind": "program", command: string, arguments: Array<string>, 
/**
 * Where it starts. Otherwise the thread's folder for a tool, and the user's home for a server.
 */
directory: string | null, } | { "kind": "http", url: string, method: Method, };

export type TargetForm = { "kind": "program", line: string, directory: string | null, } | { "kind": "http", url: string, method: Method, };

export type Template = { name: string, description: string, };

export type Theme = "system" | "light" | "dark";

export type Thread = { id: ThreadId, title: string, 
/**
 * The folder that the user picked for its tools. Otherwise they get a private one.
 */
folder: string | null, grants: Array<Grant>, project: ProjectId | null, pinned: boolean, archived: boolean, 
/**
 * It is in no list, search or export, and is erased when it is closed.
 */
temporary: boolean, unread: boolean, 
/**
 * The status of its live run, if it has one.
 */
live: RunStatus | null, spend: Spend, created_at: Timestamp, updated_at: Timestamp, trashed_at: Timestamp | null, 
/**
 * `None`, like an agent that was deleted, means the default agent.
 */
agent: AgentId | null, 
/**
 * Overrides the agent's model.
 */
model: ModelRef | null, };

export type ThreadChange = { "title": string } | { "recipient": Recipient } | { "folder": string | null } | { "project": ProjectId | null } | { "pinned": boolean } | { "archived": boolean } | "kept" | { "unread": boolean } | { "trashed": boolean };

/**
 * Where a page of threads ended.
 */
export type ThreadCursor = { updated_at: Timestamp, id: ThreadId, };

export type ThreadId = string;

/**
 * Milliseconds since the Unix epoch.
 */
export type Timestamp = number;

export type TitleHit = { thread_id: ThreadId, 
/**
 * Its first.
 */
message_id: MessageId | null, title: Array<Stretch>, at: Timestamp, };

/**
 * A model's request to run a tool, and what became of it. Call and result are one record, so
 * nothing that cuts, pages or copies history can part them.
 */
export type ToolCall = { 
/**
 * Unique within its message only: some services number their calls from zero in every turn.
 */
id: string, name: string, 
/**
 * As the model wrote them, which need not be valid JSON.
 */
arguments: string, state: CallState, };

/**
 * A forced choice holds only for the model call that follows the user's message, or the run could never end.
 */
export type ToolChoice = { "kind": "auto" } | { "kind": "none" } | { "kind": "required" } | { "kind": "tool", "name": string };

export type ToolGrant = { 
/**
 * A tool's name, `mcp:SERVER`, or `mcp:SERVER/TOOL`, which goes before its server's.
 */
tool: string, approval: Approval, };

/**
 * Tools that are given to an agent together.
 */
export type ToolGroup = { kind: ToolKind, title: string, note: string, 
/**
 * Stands for all of a server's tools, also those that it lists later.
 */
key: string | null, tools: Array<ToolGrant>, };

/**
 * Tools that a user thinks of as one.
 */
export type ToolKind = "reading" | "editing" | "commands" | "pages" | "search" | "history" | "time" | "implied" | "own" | "server";

export type ToolResult = { outcome: Outcome, 
/**
 * What the model is sent.
 */
output: string, 
/**
 * If `output` is trimmed, the hash under which the store keeps the whole.
 */
whole: string | null, duration_ms: number, 
/**
 * A few words for the user, such as "412 lines".
 */
note: string | null, 
/**
 * What the tool returned for the model to look at.
 */
images: Array<Image>, sources: Array<Source>, changes: Changes | null, ended_at: Timestamp | null, 
/**
 * The run of the agent that answered.
 */
consulted: RunId | null, handoff: Handoff | null, };

/**
 * What the Tools page shows.
 */
export type Tools = { own: Array<OwnToolState>, servers: Array<ServerState>, search: WebSearch | null, 
/**
 * What an OAuth client has to be registered with.
 */
redirect_url: string, };

export type Trial = { 
/**
 * What a model would be sent.
 */
output: string, is_error: boolean, 
/**
 * As `data:` URLs.
 */
images: Array<string>, duration_ms: number, };

export type UndoState = "possible" | "done";

export type Undone = { 
/**
 * The folder that has the files as they were just before.
 */
replaced: string | null, restored: Array<string>, 
/**
 * Kept conflicts, files without a copy, and files that could not be written. They can be tried again.
 */
left: Array<string>, };

export type Update = { "kind": "run", event: Event, patches: Array<Patch>, } | { "kind": "part", message_id: MessageId, part: number, html: string, } | { "kind": "thread", id: ThreadId, } | { "kind": "tools" } | { "kind": "progress", job: JobId, done: number, total: number, } | { "kind": "pulling", job: JobId, stage: PullStage, done: number, total: number, } | { "kind": "summoned", thread: ThreadId | null, } | { "kind": "trouble", failure: Failure, } | { "kind": "everything" };

/**
 * Tokens as a service counted them.
 */
export type Usage = { 
/**
 * All prompt tokens, cached ones included.
 */
input: number, 
/**
 * All generated tokens, reasoning included.
 */
output: number, };

export type UsageReport = { total: Spend, 
/**
 * Every day, oldest first.
 */
days: Array<[string, Spend]>, 
/**
 * These two with the most tokens first.
 */
agents: Array<[string, Spend]>, models: Array<[string, Spend]>, };

/**
 * Where `web_search` looks.
 */
export type WebSearch = { service: SearchService, url: string, key: Secret | null, };

export type Commands = {
  start: { arguments: [], reply: Start },
  setup: { arguments: [], reply: Setup },
  save_settings: { arguments: [{ settings: Settings }], reply: null },
  save_preferences: { arguments: [{ preferences: Preferences }], reply: null },
  discover: { arguments: [], reply: Array<Finding> },
  adopt: { arguments: [{ preset: string }], reply: Provider },
  builtin_models: { arguments: [], reply: BuiltinModels },
  quote_model: { arguments: [{ name: string }], reply: Quote },
  pull_model: { arguments: [{ job: JobId, name: string }], reply: ModelRef },
  link_model: { arguments: [], reply: ModelRef | null },
  remove_model: { arguments: [{ name: string }], reply: null },
  close_window: { arguments: [], reply: null },
  presets: { arguments: [], reply: Array<Preset> },
  save_provider: { arguments: [{ id: ProviderId | null, form: ProviderForm }], reply: Provider },
  test_provider: { arguments: [{ id: ProviderId | null, form: ProviderForm }], reply: number },
  remove_provider: { arguments: [{ id: ProviderId }], reply: null },
  models: { arguments: [{ provider: ProviderId }], reply: Array<ModelOption> },
  refresh_models: { arguments: [{ provider: ProviderId }], reply: Array<ModelOption> },
  model: { arguments: [{ model: ModelRef }], reply: ModelOption },
  tools: { arguments: [], reply: Tools },
  tool_groups: { arguments: [], reply: Array<ToolGroup> },
  try_tool: { arguments: [{ name: string, values: { [key in string]: JsonValue } }], reply: Trial },
  save_own_tool: { arguments: [{ form: OwnToolForm, is_new: boolean }], reply: OwnTool },
  remove_own_tool: { arguments: [{ name: string }], reply: null },
  save_web_search: { arguments: [{ form: SearchForm | null }], reply: null },
  read_pasted_servers: { arguments: [{ text: string }], reply: Array<PastedServer> },
  save_server: { arguments: [{ form: ConnectorForm, is_new: boolean }], reply: McpServer },
  remove_server: { arguments: [{ name: string }], reply: null },
  start_server: { arguments: [{ name: string }], reply: null },
  stop_server: { arguments: [{ name: string }], reply: null },
  server_log: { arguments: [{ name: string }], reply: Array<string> },
  switch_server_tool: { arguments: [{ name: string, tool: string, on: boolean }], reply: null },
  sign_in: { arguments: [{ name: string, client_id: string, client_secret: string }], reply: null },
  sign_out: { arguments: [{ name: string }], reply: null },
  offers: { arguments: [{ agent: AgentId }], reply: Array<ServerOffers> },
  prompt_text: { arguments: [{ server: string, prompt: string, values: { [key in string]: JsonValue } }], reply: string },
  add_agent: { arguments: [], reply: Agent },
  add_assistant: { arguments: [{ model: ModelRef }], reply: Agent },
  save_agent: { arguments: [{ id: AgentId, spec: AgentSpec }], reply: Agent },
  remove_agent: { arguments: [{ id: AgentId }], reply: null },
  templates: { arguments: [], reply: Array<Template> },
  add_from_template: { arguments: [{ name: string }], reply: Agent },
  duplicate_agent: { arguments: [{ id: AgentId }], reply: Agent },
  export_agent: { arguments: [{ id: AgentId }], reply: string | null },
  import_agent: { arguments: [], reply: ImportedAgent | null },
  skills: { arguments: [], reply: Array<Skill> },
  add_skill: { arguments: [], reply: Skill | null },
  remove_skill: { arguments: [{ name: string }], reply: null },
  notes: { arguments: [{ agent: AgentId }], reply: Array<Note> },
  save_note: { arguments: [{ agent: AgentId, number: number | null, text: string }], reply: null },
  erase_notes: { arguments: [{ agent: AgentId, number: number | null }], reply: null },
  trust_agent: { arguments: [{ id: AgentId }], reply: null },
  set_default_agent: { arguments: [{ id: AgentId }], reply: null },
  threads: { arguments: [{ shelf: Shelf, after: ThreadCursor | null, limit: number }], reply: Array<Thread> },
  thread: { arguments: [{ id: ThreadId }], reply: Thread },
  change_threads: { arguments: [{ ids: Array<ThreadId>, change: ThreadChange }], reply: null },
  erase_threads: { arguments: [{ ids: Array<ThreadId> }], reply: null },
  empty_trash: { arguments: [], reply: null },
  private_files: { arguments: [{ ids: Array<ThreadId> | null }], reply: string },
  stale_threads: { arguments: [{ days: number }], reply: Array<Thread> },
  storage: { arguments: [], reply: Storage },
  clear: { arguments: [{ clutter: Clutter }], reply: null },
  automatic_backups: { arguments: [], reply: Array<AutomaticBackup> },
  recover: { arguments: [{ from: Timestamp | null }], reply: null },
  add_project: { arguments: [{ name: string }], reply: Project },
  save_project: { arguments: [{ project: Project }], reply: Project },
  remove_project: { arguments: [{ id: ProjectId }], reply: null },
  held_files: { arguments: [{ holder: Holder }], reply: Array<HeldFile> },
  give_files: { arguments: [{ holder: Holder, source: FileSource }], reply: Array<Failure> },
  remove_file: { arguments: [{ holder: Holder, name: string }], reply: null },
  passage: { arguments: [{ name: string, file: string, place: number }], reply: ShownPassage },
  export: { arguments: [{ job: JobId, scope: ExportScope, format: ExportFormat }], reply: string | null },
  back_up: { arguments: [{ job: JobId }], reply: string | null },
  import: { arguments: [{ job: JobId }], reply: ImportReport | null },
  choose_backup: { arguments: [], reply: BackupContents | null },
  restore: { arguments: [{ job: JobId }], reply: [ImportReport, Preferences] },
  cancel_job: { arguments: [{ job: JobId }], reply: null },
  search: { arguments: [{ search: Search }], reply: Found },
  find: { arguments: [{ thread: ThreadId, text: string }], reply: Array<Occurrences> },
  marks: { arguments: [{ marking: Marking, texts: Array<string> }], reply: Array<Array<[number, number]>> },
  reveal: { arguments: [{ message: MessageId }], reply: Spot },
  message_source: { arguments: [{ message: MessageId }], reply: string },
  edit_message: { arguments: [{ message: MessageId, text: string }], reply: Array<RunId> },
  regenerate: { arguments: [{ message: MessageId, recipient: Recipient | null }], reply: Array<RunId> },
  take_way: { arguments: [{ thread: ThreadId, depth: number, index: number }], reply: null },
  fork_thread: { arguments: [{ message: MessageId }], reply: ThreadId },
  delete_message: { arguments: [{ message: MessageId }], reply: null },
  snapshot: { arguments: [{ id: ThreadId, from: number | null }], reply: Snapshot },
  page: { arguments: [{ id: ThreadId, from: number, to: number }], reply: Page },
  part_html: { arguments: [{ message: MessageId, part: number }], reply: string },
  image_url: { arguments: [{ image: Image }], reply: string },
  follow: { arguments: [{ message: MessageId, part: number }], reply: null },
  unfollow: { arguments: [{ message: MessageId, part: number }], reply: null },
  draft: { arguments: [{ thread: ThreadId | null }], reply: SavedDraft },
  save_draft: { arguments: [{ thread: ThreadId | null, text: string }], reply: null },
  attach_resource: { arguments: [{ thread: ThreadId | null, server: string, uri: string }], reply: SavedDraft },
  attach_files: { arguments: [{ thread: ThreadId | null, source: FileSource }], reply: Array<Failure> },
  attach_text: { arguments: [{ thread: ThreadId | null, text: string }], reply: SavedDraft },
  detach: { arguments: [{ thread: ThreadId | null, name: string }], reply: SavedDraft },
  send: { arguments: [{ outgoing: Outgoing }], reply: Sent },
  edit_queued: { arguments: [{ thread: ThreadId, message: MessageId, text: string }], reply: null },
  take_back: { arguments: [{ thread: ThreadId, message: MessageId }], reply: SavedDraft },
  release_queue: { arguments: [{ thread: ThreadId }], reply: null },
  stop: { arguments: [{ run: RunId }], reply: null },
  pick: { arguments: [{ run: RunId }], reply: null },
  addressees: { arguments: [{ text: string }], reply: Array<AgentId> },
  run_page: { arguments: [{ run: RunId }], reply: RunPage },
  run_sheet: { arguments: [{ run: RunId }], reply: RunSheet },
  run_events: { arguments: [{ run: RunId }], reply: RunEvents },
  request: { arguments: [{ step: StepId }], reply: string | null },
  usage: { arguments: [{ days: number }], reply: UsageReport },
  resume: { arguments: [{ run: RunId }], reply: RunId },
  decide: { arguments: [{ run: RunId, call: string, decision: Decision }], reply: RunId },
  respond: { arguments: [{ question: QuestionId, response: Response }], reply: null },
  broad_grants: { arguments: [], reply: Array<ShownGrant> },
  grant: { arguments: [{ thread: ThreadId, grant: Grant }], reply: null },
  revoke: { arguments: [{ thread: ThreadId, key: string }], reply: null },
  undo_preview: { arguments: [{ run: RunId }], reply: Array<Reversal> },
  undo: { arguments: [{ run: RunId, conflicts: Conflicts }], reply: Undone },
  open_replaced: { arguments: [{ run: RunId }], reply: null },
  pick_folder: { arguments: [], reply: string | null },
  open_folder: { arguments: [{ thread: ThreadId }], reply: null },
  open_file: { arguments: [{ message: MessageId, path: string }], reply: null },
  show_file: { arguments: [{ message: MessageId, path: string }], reply: null },
  save_file: { arguments: [{ message: MessageId, path: string }], reply: string | null },
  whole_output: { arguments: [{ result: ToolResult }], reply: string },
  save_stored: { arguments: [{ hash: string, name: string }], reply: string | null },
  copy_message: { arguments: [{ message: MessageId, format: ClipFormat }], reply: null },
  copy_table: { arguments: [{ message: MessageId, part: number, index: number, format: ClipFormat }], reply: null },
  copy_text: { arguments: [{ text: string }], reply: null },
  open_link: { arguments: [{ url: string }], reply: null },
  watch_preview: { arguments: [{ running: boolean }], reply: null },
};
