<script lang="ts" module>
  import type { FormField, SearchService, WebSearch } from "../api/types";

  export const SERVICES: Record<SearchService, string> = {
    searxng: "SearXNG",
    brave: "Brave Search",
    tavily: "Tavily",
  };
</script>

<script lang="ts">
  import { untrack } from "svelte";
  import { call } from "../api/call";
  import PageHeader from "../app/PageHeader.svelte";
  import { Attempt } from "../kit/attempt.svelte";
  import Field from "../kit/Field.svelte";
  import Problem from "../kit/Problem.svelte";
  import { keyForm, savedKey } from "../providers/form";
  import KeyInput from "../providers/KeyInput.svelte";
  import TryIt from "./TryIt.svelte";

  let { search }: { search: WebSearch | null } = $props();

  const QUERY: FormField = {
    name: "query",
    title: "Search for",
    description: "",
    kind: "string",
    required: true,
    default: null,
    choices: [],
  };
  const VARIABLES = { searxng: null, brave: "BRAVE_API_KEY", tavily: "TAVILY_API_KEY" };

  const attempt = new Attempt();
  const entriesOf = (search: WebSearch | null, service = search?.service ?? "searxng") => ({
    service,
    url: search?.url ?? "",
    key: savedKey(search?.key ?? null),
  });
  let entries = $state(entriesOf(untrack(() => search)));

  async function save(): Promise<void> {
    await call("save_web_search", { form: { ...entries, key: keyForm(entries.key) } });
    entries = entriesOf((await call("tools")).search);
  }

  async function forget(): Promise<void> {
    await call("save_web_search", { form: null });
    entries = entriesOf(null);
  }
</script>

<PageHeader><h1>Web search</h1></PageHeader>
<div class="page-body">
  <div class="column stack">
    <p class="muted">
      Agents that have “Search the web” send their queries to this service. It works with any model that calls tools.
    </p>
    <form class="stack" onsubmit={attempt.submits(save)}>
      <div class="fields">
        <Field label="Service">
          <!-- The address and the key were meant for another service. -->
          <select class="input" bind:value={() => entries.service, (service) => (entries = entriesOf(null, service))}>
            {#each Object.entries(SERVICES) as [value, name] (value)}<option {value}>{name}</option>{/each}
          </select>
        </Field>
        <Field label="Address">
          <input
            class="input"
            spellcheck="false"
            placeholder={entries.service === "searxng" ? "http://localhost:8888" : "The service's own"}
            bind:value={entries.url}
          />
        </Field>
      </div>
      {#if entries.service !== "searxng"}
        <div class="section">
          <span class="label">Key</span>
          <KeyInput
            label="Key"
            placeholder="Paste your key"
            variable={VARIABLES[entries.service]}
            bind:key={entries.key}
          />
        </div>
      {/if}
      {#if attempt.failure}<Problem failure={attempt.failure} />{/if}
      <div class="row">
        <button class="button primary" disabled={attempt.working}>Save</button>
        {#if search}<button class="button" type="button" onclick={() => attempt.run(forget)}>Forget it</button>{/if}
      </div>
    </form>
    {#if search}<section class="card" aria-label="Try it">
        <div class="trial"><TryIt name="web_search" fields={[QUERY]} /></div>
      </section>{/if}
  </div>
</div>

<style>
  .trial {
    padding: 12px;
  }
</style>
