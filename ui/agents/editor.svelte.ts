import { call, coalesced, failureOf } from "../api/call";
import type { Agent, AgentSpec, Failure } from "../api/types";
import { setup } from "../app/setup.svelte";

/** One agent's page, saved as the user types. */
export class AgentEditor {
  spec = $state() as AgentSpec;
  failure = $state.raw<Failure>();
  status = $state<"" | "Saving…" | "Saved" | "Not saved">("");
  /** Counts the changes that were made elsewhere, for fields that hold text of their own. */
  edition = $state(0);

  readonly #id: string;
  #revision: string;
  #saved = "";

  constructor(agent: Agent) {
    this.#id = agent.id;
    this.#revision = agent.revision;
    this.#show(agent);
  }

  /** Call whenever `spec` may have changed. Reading it here is what makes an effect track it. */
  changed(): void {
    if (JSON.stringify(this.spec) !== this.#saved) void this.#save();
  }

  /** Takes over what a terminal has changed, unless the user is in the middle of something. */
  follow(agent: Agent): void {
    // Revisions are ordered by time.
    if (agent.revision <= this.#revision || this.status === "Saving…" || this.failure) return;
    this.#revision = agent.revision;
    this.#show(agent);
    this.edition++;
  }

  #show(agent: Agent): void {
    this.#saved = JSON.stringify({
      ...agent,
      id: undefined,
      revision: undefined,
      is_default: undefined,
      is_trusted: undefined,
    });
    this.spec = JSON.parse(this.#saved) as AgentSpec;
  }

  readonly #save = coalesced(async () => {
    await Promise.resolve();
    const spec = $state.snapshot(this.spec as object) as AgentSpec;
    this.#saved = JSON.stringify(spec);
    this.status = "Saving…";
    try {
      this.#revision = (await call("save_agent", { id: this.#id, spec })).revision;
      await setup.refresh();
      [this.status, this.failure] = ["Saved", undefined];
    } catch (error) {
      [this.status, this.failure] = ["Not saved", failureOf(error)];
    }
  });
}
