// Generated from the Rust types by scripts/types. Do not edit.

export type Agent = { id: AgentId, revision: RevisionId, is_default: boolean, name: string, description: string, colour: Colour, instructions: string, model: ModelRef | null, tools: Array<ToolGrant>, generation: Generation, limits: RunLimits, };

export type AgentId = string;

/**
 * Everything that a user sets on an agent. A stored revision of it never changes once it was used.
 */
export type AgentSpec = { name: string, description: string, colour: Colour, instructions: string, model: ModelRef | null, tools: Array<ToolGrant>, generation: Generation, limits: RunLimits, };

export type Approval = "ask" | "allow";

/**
 * Who wrote an answer, as they were then.
 */
export type Author = { revision: RevisionId, agent: string, colour: Colour, provider: string, model: string, };

export type CallState = { "status": "requested" } | { "status": "awaiting_approval" } | { "status": "approved" } | { "status": "dispatched", at: Timestamp, } | { "status": "ended" } & ToolResult;

export type ClipFormat = "markdown" | "rich_text";

export type Colour = "indigo" | "teal" | "rust" | "plum" | "blue" | "green" | "rose" | "slate";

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

export type Decision = { "kind": "approve" } | { "kind": "decline", reason: string, };

export type Effort = "none" | "minimal" | "low" | "medium" | "high" | "xhigh" | "max";

/**
 * What went wrong, at the grain at which a host offers a remedy.
 */
export type ErrorCode = "invalid_input" | "not_found" | "name_taken" | "not_set_up" | "thread_busy" | "wrong_status" | "storage" | "newer_data" | "keyring_unavailable" | "key_missing" | "unauthorized" | "unknown_model" | "wrong_url" | "unreachable" | "certificate" | "timeout" | "rate_limit_exceeded" | "quota_exhausted" | "context_overflow" | "invalid_prompt" | "server_error" | "broken_stream" | "internal";

/**
 * Something that happened in a run, told after it was saved.
 */
export type Event = { thread_id: ThreadId, run_id: RunId, 
/**
 * Counts a run's events from 1, without gaps.
 */
seq: number, } & ({ "type": "run_status", status: RunStatus, usage: Usage | null, 
/**
 * In US dollars; `None` unless every call's price is known.
 */
cost: number | null, error: Failure | null, incomplete_reason: IncompleteReason | null, } | { "type": "agent_updated", agent: string, } | { "type": "message_started", message_id: MessageId, } | { "type": "text_delta", message_id: MessageId, part: number, text: string, } | { "type": "reasoning_delta", message_id: MessageId, part: number, text: string, } | { "type": "citation", message_id: MessageId, url: string, title: string, } | { "type": "image", message_id: MessageId, file: string, media_type: string, } | { "type": "message_output", message_id: MessageId, status: MessageStatus, text: string, } | { "type": "tool_call_started", call_id: string, name: string, hosted: boolean, } | { "type": "hosted_tool_ended", call_id: string, summary: string, } | { "type": "tool_call", call_id: string, name: string, arguments: JsonValue, raw_arguments: string | null, } | { "type": "approval_required", call_id: string, name: string, arguments: JsonValue, } | { "type": "tool_output", call_id: string, output: string, is_error: boolean, } | { "type": "retrying", attempt: number, retries: number, at: Timestamp, error: Failure, } | { "type": "summarising" } | { "type": "budget_warning", spent: number, budget: number, } | { "type": "raw_response", data: JsonValue, });

export type EventKind = { "type": "run_status", status: RunStatus, usage: Usage | null, 
/**
 * In US dollars; `None` unless every call's price is known.
 */
cost: number | null, error: Failure | null, incomplete_reason: IncompleteReason | null, } | { "type": "agent_updated", agent: string, } | { "type": "message_started", message_id: MessageId, } | { "type": "text_delta", message_id: MessageId, part: number, text: string, } | { "type": "reasoning_delta", message_id: MessageId, part: number, text: string, } | { "type": "citation", message_id: MessageId, url: string, title: string, } | { "type": "image", message_id: MessageId, file: string, media_type: string, } | { "type": "message_output", message_id: MessageId, status: MessageStatus, text: string, } | { "type": "tool_call_started", call_id: string, name: string, hosted: boolean, } | { "type": "hosted_tool_ended", call_id: string, summary: string, } | { "type": "tool_call", call_id: string, name: string, arguments: JsonValue, raw_arguments: string | null, } | { "type": "approval_required", call_id: string, name: string, arguments: JsonValue, } | { "type": "tool_output", call_id: string, output: string, is_error: boolean, } | { "type": "retrying", attempt: number, retries: number, at: Timestamp, error: Failure, } | { "type": "summarising" } | { "type": "budget_warning", spent: number, budget: number, } | { "type": "raw_response", data: JsonValue, };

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
 * Gateways take keys in headers of their own, so every value is kept as a key is.
 */
export type Header = { name: string, value: Secret, };

export type HeaderForm = { name: string, value: KeyForm, };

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

export type IncompleteReason = "interrupted" | "max_turns" | "max_tokens" | "max_prompt_tokens" | "max_completion_tokens" | "content_filter";

export type JsonValue = number | string | boolean | Array<JsonValue> | { [key in string]: JsonValue } | null;

export type KeyForm = { "kind": "keep" } | { "kind": "keyring", "value": string } | { "kind": "memory", "value": string } | { "kind": "environment", "value": string };

/**
 * Names a keyring entry. Random, so that two homes never share one.
 */
export type KeyId = string;

export type MessageId = string;

export type MessageStatus = "in_progress" | "completed" | "incomplete" | "abandoned" | "deleted";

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
takes_sampling: boolean | null, returns_images: boolean | null, };

/**
 * A model at a provider.
 */
export type ModelRef = { provider: ProviderId, model: string, };

export type Outcome = "succeeded" | "failed" | "declined" | "not_run" | "unknown";

export type Outgoing = { 
/**
 * `None` starts a new thread.
 */
thread: ThreadId | null, 
/**
 * Sticks to the thread. `None` keeps the one it has.
 */
recipient: Recipient | null, text: string, };

export type Page = { messages: Array<ShownMessage>, };

/**
 * One piece of a message.
 */
export type Part = { "type": "text", text: string, } | { "type": "reasoning", text: string, } | { "type": "tool_call" } & ToolCall | { "type": "hosted_call" } & HostedCall | { "type": "image" } & Image | { "type": "sources", sources: Array<Source>, } | { "type": "damaged" };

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
thread: ThreadId | null, };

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
key_variable: string | null, keys_page: string | null, };

/**
 * US dollars per million tokens.
 */
export type Price = { input: number, output: number, cache_read: number | null, cache_write: number | null, };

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
preset: string | null, key: Secret | null, headers: Array<Header>, 
/**
 * A PEM file of authorities to trust besides the system's.
 */
ca_file: string | null, retries: number, };

/**
 * A provider as a user describes it.
 */
export type ProviderForm = { name: string, protocol: Protocol, url: string, preset: string | null, key: KeyForm | null, headers: Array<HeaderForm>, ca_file: string | null, retries: number | null, };

export type ProviderId = string;

/**
 * A message that was sent while its thread had a live run.
 */
export type QueuedMessage = { id: MessageId, text: string, 
/**
 * It waits for the user, because the run before it did not complete.
 */
held: boolean, };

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

export type RevisionId = string;

export type Role = "user" | "assistant";

export type Run = { id: RunId, thread_id: ThreadId, status: RunStatus, 
/**
 * The ended run that this one continues or retries.
 */
resumes: RunId | null, author: Author, model: ModelRef, spend: Spend, error: Failure | null, incomplete_reason: IncompleteReason | null, 
/**
 * Model calls that were answered.
 */
turns: number, 
/**
 * The newest message of the thread when the run last changed status.
 */
anchor: MessageId | null, 
/**
 * Every status that it has had, the present one last.
 */
history: Array<StatusChange>, };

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

export type RunStatus = "queued" | "in_progress" | "requires_action" | "cancelling" | "completed" | "incomplete" | "failed" | "cancelled" | "expired";

export type Secret = { 
/**
 * The scheme, host and port that it was given for. It is sent nowhere else.
 */
origin: string, place: SecretPlace, };

export type SecretPlace = { "kind": "keyring", entry: KeyId, } | { "kind": "environment", variable: string, } | { "kind": "memory", entry: KeyId, };

export type Sent = { "kind": "started", thread: ThreadId, run: RunId, } | { "kind": "queued", thread: ThreadId, message: MessageId, };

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
monthly_budget: number | null, favourite_models: Array<ModelRef>, };

/**
 * What every screen needs.
 */
export type Setup = { agents: Array<Agent>, providers: Array<Provider>, settings: Settings, spending: Spending, };

/**
 * A list of threads, newest first.
 */
export type Shelf = "all" | "pinned" | "unpinned" | "trash";

export type Shortfall = { run_id: RunId, sentence: string, error: Failure | null, };

export type ShownMessage = { id: MessageId, depth: number, role: Role, status: MessageStatus, parts: Array<ShownPart>, author: Author | null, run_id: RunId | null, spend: Spend | null, reasoning_ms: number | null, created_at: Timestamp, 
/**
 * The last run that ended here short of an answer.
 */
shortfall: Shortfall | null, };

export type ShownPart = { "type": "markdown", html: string, complete: boolean, } | { "type": "thought", html: string, complete: boolean, } | { "type": "call", call: ToolCall, title: string | null, done: string | null, } | Part;

/**
 * All that the window needs to show a thread's end, from one instant.
 */
export type Snapshot = { thread: Thread, 
/**
 * How many messages the current branch has.
 */
length: number, newest: Page, last_run: Run | null, 
/**
 * The event that says what the live run is waiting for.
 */
delay: EventKind | null, queue: Array<QueuedMessage>, context: ContextView | null, };

export type Source = { url: string, title: string, };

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

export type Start = { setup: Setup, preferences: Preferences, 
/**
 * From the command line.
 */
asked_thread: ThreadId | null, home: string, };

export type StatusChange = { status: RunStatus, at: Timestamp, };

export type Theme = "system" | "light" | "dark";

export type Thread = { id: ThreadId, title: string, pinned: boolean, unread: boolean, 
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

export type ThreadChange = { "title": string } | { "recipient": Recipient } | { "pinned": boolean } | { "unread": boolean } | { "trashed": boolean };

/**
 * Where a page of threads ended.
 */
export type ThreadCursor = { updated_at: Timestamp, id: ThreadId, };

export type ThreadId = string;

/**
 * Milliseconds since the Unix epoch.
 */
export type Timestamp = number;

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
 * A forced choice holds for a run's first model call only, or the run could never end.
 */
export type ToolChoice = { "kind": "auto" } | { "kind": "none" } | { "kind": "required" } | { "kind": "tool", "name": string };

export type ToolGrant = { tool: string, approval: Approval, };

/**
 * A tool as the user is told of it.
 */
export type ToolInfo = { name: string, 
/**
 * An imperative, such as "Check the time".
 */
title: string, note: string, 
/**
 * What a call of it did, such as "Checked the time".
 */
done: string, default_approval: Approval, };

export type ToolResult = { outcome: Outcome, output: string, duration_ms: number, };

export type Update = { "kind": "run", event: Event, patches: Array<Patch>, } | { "kind": "part", message_id: MessageId, part: number, html: string, } | { "kind": "thread", id: ThreadId, } | { "kind": "everything" };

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

export type Commands = {
  start: { arguments: [], reply: Start },
  setup: { arguments: [], reply: Setup },
  save_settings: { arguments: [{ settings: Settings }], reply: null },
  save_preferences: { arguments: [{ preferences: Preferences }], reply: null },
  presets: { arguments: [], reply: Array<Preset> },
  save_provider: { arguments: [{ id: ProviderId | null, form: ProviderForm }], reply: Provider },
  test_provider: { arguments: [{ id: ProviderId | null, form: ProviderForm }], reply: number },
  remove_provider: { arguments: [{ id: ProviderId }], reply: null },
  models: { arguments: [{ provider: ProviderId }], reply: Array<ModelOption> },
  refresh_models: { arguments: [{ provider: ProviderId }], reply: Array<ModelOption> },
  model: { arguments: [{ model: ModelRef }], reply: ModelOption },
  tools: { arguments: [], reply: Array<ToolInfo> },
  add_agent: { arguments: [], reply: Agent },
  add_assistant: { arguments: [{ model: ModelRef }], reply: Agent },
  save_agent: { arguments: [{ id: AgentId, spec: AgentSpec }], reply: Agent },
  remove_agent: { arguments: [{ id: AgentId }], reply: null },
  set_default_agent: { arguments: [{ id: AgentId }], reply: null },
  threads: { arguments: [{ shelf: Shelf, after: ThreadCursor | null, limit: number }], reply: Array<Thread> },
  thread: { arguments: [{ id: ThreadId }], reply: Thread },
  change_thread: { arguments: [{ id: ThreadId, change: ThreadChange }], reply: null },
  erase_thread: { arguments: [{ id: ThreadId }], reply: null },
  empty_trash: { arguments: [], reply: null },
  export_thread: { arguments: [{ id: ThreadId }], reply: string | null },
  snapshot: { arguments: [{ id: ThreadId, from: number | null }], reply: Snapshot },
  page: { arguments: [{ id: ThreadId, from: number, to: number }], reply: Page },
  part_html: { arguments: [{ message: MessageId, part: number }], reply: string },
  image_url: { arguments: [{ image: Image }], reply: string },
  follow: { arguments: [{ message: MessageId, part: number }], reply: null },
  unfollow: { arguments: [{ message: MessageId, part: number }], reply: null },
  draft: { arguments: [{ thread: ThreadId | null }], reply: string },
  save_draft: { arguments: [{ thread: ThreadId | null, text: string }], reply: null },
  send: { arguments: [{ outgoing: Outgoing }], reply: Sent },
  edit_queued: { arguments: [{ thread: ThreadId, message: MessageId, text: string }], reply: null },
  take_back: { arguments: [{ thread: ThreadId, message: MessageId }], reply: string },
  release_queue: { arguments: [{ thread: ThreadId }], reply: null },
  stop: { arguments: [{ run: RunId }], reply: null },
  resume: { arguments: [{ run: RunId }], reply: RunId },
  decide: { arguments: [{ run: RunId, call: string, decision: Decision }], reply: boolean },
  copy_message: { arguments: [{ message: MessageId, format: ClipFormat }], reply: null },
  copy_table: { arguments: [{ message: MessageId, part: number, index: number, format: ClipFormat }], reply: null },
  copy_text: { arguments: [{ text: string }], reply: null },
  open_link: { arguments: [{ url: string }], reply: null },
};
