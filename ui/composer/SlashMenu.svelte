<script lang="ts">
  import { untrack } from "svelte";
  import { call } from "../api/call";
  import type { Agent } from "../api/types";
  import { setup } from "../app/setup.svelte";
  import { Attempt } from "../kit/attempt.svelte";
  import Dialog from "../kit/Dialog.svelte";
  import { startingValues, type Values } from "../kit/form-values";
  import FormFields from "../kit/FormFields.svelte";
  import { isSubmit } from "../kit/keys";
  import Problem from "../kit/Problem.svelte";
  import { Offers } from "./offers.svelte";
  import Suggestions from "./Suggestions.svelte";

  /** `typed` is what follows the slash. */
  let { agent, typed, onfill }: { agent: Agent; typed: string; onfill: (text: string) => void } = $props();

  const offers = new Offers(untrack(() => agent));
  const attempt = new Attempt();
  type Prompt = (typeof offers.prompts)[number];

  let list: Suggestions;
  const matches = $derived(
    [
      ...setup.settings.prompts.map(({ name, text }) => ({
        label: `/${name}`,
        note: text.slice(0, 200),
        action: () => onfill(text),
      })),
      ...offers.prompts.map((prompt) => ({
        label: `/${prompt.name}`,
        note: prompt.description ?? "",
        source: prompt.server,
        action: () => choose(prompt),
      })),
    ].filter(({ label }) => label.toLowerCase().includes(typed.toLowerCase())),
  );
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
    return list.take(event) || (offers.attempt.working && isSubmit(event));
  }
</script>

{#each [...offers.failures, ...(attempt.failure && !asking ? [attempt.failure] : [])] as failure, index (index)}
  <Problem {failure} />
{/each}
<Suggestions bind:this={list} label="Prompts" items={matches} />
{#if matches.length === 0 && offers.attempt.working}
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
