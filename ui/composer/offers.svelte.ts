import { call } from "../api/call";
import type { Agent, ServerOffers } from "../api/types";
import { Attempt } from "../kit/attempt.svelte";

export const hasServers = (agent?: Agent): boolean => !!agent?.tools.some(({ tool }) => tool.startsWith("mcp:"));

/** The prompts and resources of an agent's MCP servers. Making one starts those. */
export class Offers {
  readonly attempt = new Attempt();
  #servers = $state.raw<ServerOffers[]>([]);

  readonly prompts = $derived(
    this.#servers.flatMap(({ server, prompts }) => prompts.map((prompt) => ({ server, ...prompt }))),
  );
  readonly resources = $derived(
    this.#servers.flatMap(({ server, resources }) => resources.map((resource) => ({ server, ...resource }))),
  );
  readonly failures = $derived(
    [this.attempt.failure, ...this.#servers.map(({ error }) => error)].filter((failure) => !!failure),
  );

  constructor(agent: Agent) {
    if (hasServers(agent))
      void this.attempt.run(async () => (this.#servers = await call("offers", { agent: agent.id })));
  }
}
