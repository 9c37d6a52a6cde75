<script lang="ts">
  import { untrack } from "svelte";
  import type { Agent } from "../api/types";
  import { Attempt } from "../kit/attempt.svelte";
  import Dialog from "../kit/Dialog.svelte";
  import Problem from "../kit/Problem.svelte";
  import type { Draft } from "./draft.svelte";
  import { Offers } from "./offers.svelte";

  let { agent, draft, onclose }: { agent: Agent; draft: Draft; onclose: () => void } = $props();
  let dialog: Dialog;
  let filter = $state("");

  const SHOWN = 100;
  const offers = new Offers(untrack(() => agent));
  const attempt = new Attempt();
  const matches = $derived(
    offers.resources.filter(({ name, uri }) => `${name} ${uri}`.toLowerCase().includes(filter.toLowerCase())),
  );

  const attach = (server: string, uri: string) =>
    attempt.run(() => draft.attach(server, uri).then(() => dialog.close()));
</script>

<Dialog bind:this={dialog} title="Attach from a server" width={560} {onclose}>
  <input class="input" dir="auto" aria-label="Find a resource" placeholder="Find a resource" bind:value={filter} />
  {#each [...offers.failures, ...(attempt.failure ? [attempt.failure] : [])] as failure, index (index)}
    <Problem {failure} />
  {/each}
  <div>
    {#each matches.slice(0, SHOWN) as resource (resource)}
      <button
        class="item"
        title={resource.uri}
        disabled={attempt.working}
        onclick={() => attach(resource.server, resource.uri)}
      >
        <span class="ellipsis" dir="auto">{resource.name}</span>
        <span class="grow ellipsis muted small" dir="auto">{resource.description}</span>
        <span class="muted small">{resource.server}</span>
      </button>
    {:else}
      <p class="muted" role="status">
        {offers.attempt.working
          ? "Asking the agent's servers…"
          : filter
            ? "No resource matches."
            : "This agent's servers offer no resources."}
      </p>
    {/each}
    {#if matches.length > SHOWN}<p class="muted small">Type to find the other {matches.length - SHOWN}.</p>{/if}
  </div>
  {#snippet buttons(close)}<button class="button" onclick={close}>Cancel</button>{/snippet}
</Dialog>
