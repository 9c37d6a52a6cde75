<script lang="ts">
  import { untrack } from "svelte";
  import { call } from "../api/call";
  import type { Agent } from "../api/types";
  import { Attempt } from "../kit/attempt.svelte";
  import Dialog from "../kit/Dialog.svelte";
  import { startingValues, type Values } from "../kit/form-values";
  import FormFields from "../kit/FormFields.svelte";
  import { isSubmit } from "../kit/keys";
  import Problem from "../kit/Problem.svelte";
  import { Offers } from "./offers.svelte";

  /** `typed` is what follows the slash. */
  let { agent, typed, onfill }: { agent: Agent; typed: string; onfill: (text: string) => void } = $props();

  const offers = new Offers(untrack(() => agent));
  const attempt = new Attempt();
  type Prompt = (typeof offers.prompts)[number];

  const matches = $derived(offers.prompts.filter(({ name }) => name.toLowerCase().includes(typed.toLowerCase())));
  let active = $derived(matches[0]);
  let asking = $state.raw<Prompt>();
  let values = $state<Values>({});

  async function fill({ server, name }: Prompt): Promise<void> {
    onfill(await call("prompt_text", { server, prompt: name, values }));
  }

  function choose(prompt: Prompt): void {
    values = startingValues(prompt.arguments);
    if (prompt.arguments.length > 0) asking = prompt;
    else void attempt.run(() => fill(prompt));
  }

  /** Returns whether the key was the menu's. */
  export function take(event: KeyboardEvent): boolean {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!active) return offers.attempt.working && isSubmit(event);
    if (step) active = matches.at((matches.indexOf(active) + step) % matches.length);
    else if (isSubmit(event) || event.key === "Tab") choose(active);
    else return false;
    return true;
  }
</script>

{#each [...offers.failures, ...(attempt.failure && !asking ? [attempt.failure] : [])] as failure, index (index)}
  <Problem {failure} />
{/each}
{#if matches.length > 0}
  <div class="menu card" role="listbox" aria-label="Prompts">
    {#each matches as prompt (prompt)}
      <button
        class="item"
        role="option"
        tabindex="-1"
        aria-selected={prompt === active}
        onclick={() => choose(prompt)}
        {@attach (option) => void (prompt === active && option.scrollIntoView({ block: "nearest" }))}
      >
        <span class="label">/{prompt.name}</span>
        <span class="grow ellipsis muted" dir="auto">{prompt.description}</span>
        <span class="muted small">{prompt.server}</span>
      </button>
    {/each}
  </div>
{:else if offers.attempt.working}
  <p class="card card-row muted" role="status">Asking the agent's servers for their prompts…</p>
{/if}

{#if asking}
  {const prompt = $derived(asking)}
  <Dialog title={prompt.title ?? prompt.name} width={520} onclose={() => (asking = undefined)}>
    <form class="stack" id="prompt" onsubmit={attempt.submits(() => fill(prompt))}>
      {#if prompt.description}<p class="muted" dir="auto">{prompt.description}</p>{/if}
      <FormFields fields={prompt.arguments} bind:values />
      {#if attempt.failure}<Problem failure={attempt.failure} />{/if}
    </form>
    {#snippet buttons(close)}
      <button class="button" onclick={close}>Cancel</button>
      <button class="button primary" form="prompt" disabled={attempt.working}>Insert</button>
    {/snippet}
  </Dialog>
{/if}

<style>
  .menu {
    max-block-size: 216px;
    padding: 5px;
    overflow-y: auto;
  }

  .item {
    border: 0;
  }

  [aria-selected="true"] {
    background: var(--selected);
  }
</style>
