<script lang="ts">
  import { call } from "../api/call";
  import type { PastedServer } from "../api/types";
  import PageHeader from "../app/PageHeader.svelte";
  import { Attempt } from "../kit/attempt.svelte";
  import Field from "../kit/Field.svelte";
  import { focus } from "../kit/focus";
  import Problem from "../kit/Problem.svelte";
  import { entriesOf, pastedEntries } from "./connector";
  import ServerForm from "./ServerForm.svelte";

  let { pasting, onadded }: { pasting: boolean; onadded: (name: string) => void } = $props();

  const EXAMPLE = '{\n  "mcpServers": {\n    "notes": { "command": "npx", "args": ["-y", "…"] }\n  }\n}';

  const attempt = new Attempt();
  let text = $state("");
  let found = $state.raw<PastedServer[]>([]);
  let lastAdded: string | undefined;

  function settle(server: PastedServer, added?: string): void {
    found = found.filter((other) => other !== server);
    lastAdded = added ?? lastAdded;
    if (found.length === 0 && lastAdded) onadded(lastAdded);
  }
</script>

<PageHeader><h1>{pasting ? "Paste MCP JSON" : "Add an MCP server"}</h1></PageHeader>
<div class="page-body">
  <div class="column stack">
    {#if !pasting}
      <ServerForm start={entriesOf()} isNew onsaved={onadded} />
    {:else if found.length === 0}
      <form class="stack" onsubmit={attempt.submits(async () => (found = await call("read_pasted_servers", { text })))}>
        <Field
          label="JSON"
          hint="The whole file or just one server's part. Nothing starts until you have looked it over."
        >
          <textarea
            class="input verbatim"
            rows="12"
            spellcheck="false"
            placeholder={EXAMPLE}
            bind:value={text}
            {@attach focus}></textarea>
        </Field>
        {#if attempt.failure}<Problem failure={attempt.failure} />{/if}
        <p><button class="button primary">Look it over</button></p>
      </form>
    {/if}
    {#each found as server (server)}
      <section class="found card stack" aria-label={server.name}>
        {#each server.remarks as remark, index (index)}<p class="muted">{remark}</p>{/each}
        <ServerForm start={pastedEntries(server)} isNew onsaved={(name) => settle(server, name)}>
          <button class="button" type="button" onclick={() => settle(server)}>Skip</button>
        </ServerForm>
      </section>
    {/each}
  </div>
</div>

<style>
  .found {
    padding: 14px;
  }

  .found > :global(*) {
    border: 0;
  }
</style>
