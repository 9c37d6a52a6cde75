import { call, coalesced } from "../api/call";
import type { Agent, AgentId, Provider, ProviderId, Settings, Setup } from "../api/types";
import { onUpdate } from "../api/updates";

/** The agents, providers and settings, as the engine last told them. */
class CurrentSetup {
  #value = $state.raw() as Setup;
  home = "";

  readonly agents = $derived(this.#value.agents);
  readonly providers = $derived(this.#value.providers);
  readonly projects = $derived(this.#value.projects);
  readonly isFirstRun = $derived(this.#value.is_first_run);
  readonly settings = $derived(this.#value.settings);
  readonly spending = $derived(this.#value.spending);

  readonly refresh = coalesced(async () => {
    const latest = await call("setup");
    if (JSON.stringify(latest) !== JSON.stringify(this.#value)) this.#value = latest;
  });

  start(value: Setup, home: string): void {
    this.#value = value;
    this.home = home;
    onUpdate((update) => {
      const warned = update.kind === "run" && update.event.type === "budget_warning";
      if (warned || update.kind === "everything") void this.refresh();
    });
  }

  /** The agent with that id, else the default one. */
  agent(id: AgentId | null): Agent | undefined {
    return this.agents.find((agent) => agent.id === id) ?? this.agents.find((agent) => agent.is_default);
  }

  worksWithFiles(id: AgentId | null): boolean {
    return !!this.agent(id)?.tools.some(({ tool }) => this.#value.folder_tools.includes(tool));
  }

  provider(id: ProviderId | undefined): Provider | undefined {
    return this.providers.find((provider) => provider.id === id);
  }

  async changeSettings(change: Partial<Settings>): Promise<void> {
    await call("save_settings", { settings: { ...this.settings, ...change } });
    await this.refresh();
  }
}

export const setup = new CurrentSetup();
