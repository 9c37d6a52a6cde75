<script lang="ts">
  import X from "@lucide/svelte/icons/x";
  import { call } from "../api/call";
  import type { AgentId, Note } from "../api/types";
  import { Attempt } from "../kit/attempt.svelte";
  import Confirm from "../kit/Confirm.svelte";
  import Fold from "../kit/Fold.svelte";
  import { count } from "../kit/format";
  import Problem from "../kit/Problem.svelte";

  let { agent, isOn = $bindable() }: { agent: AgentId; isOn: boolean } = $props();
  let notes = $state.raw<Note[]>([]);
  let added = $state("");
  let erasing = $state(false);
  const attempt = new Attempt();

  const load = async () => (notes = await call("notes", { agent }));
  void load();

  const save = (number: number | null, text: string) => call("save_note", { agent, number, text }).then(load);
  const erase = (number: number | null) => call("erase_notes", { agent, number }).finally(load);
</script>

<Fold title="Memory" gist={isOn ? count(notes.length, "note") : "off"}>
  <label class="row">
    <span class="grow">Keep notes from thread to thread</span>
    <input class="switch" type="checkbox" role="switch" bind:checked={isOn} />
  </label>
  <div class="section">
    {#each notes as { number, text } (number)}
      <div class="row">
        <textarea
          class="input"
          rows={Math.ceil(text.length / 90)}
          dir="auto"
          aria-label="Note {number}"
          value={text}
          onchange={({ currentTarget }) => attempt.run(() => save(number, currentTarget.value))}></textarea>
        <button
          class="icon-button"
          aria-label="Erase note {number}"
          title="Erase"
          onclick={() => attempt.run(() => erase(number))}
        >
          <X size={15} />
        </button>
      </div>
    {/each}
    <form class="row" onsubmit={attempt.submits(() => save(null, added).then(() => (added = "")))}>
      <input
        class="input"
        dir="auto"
        aria-label="New note"
        placeholder="Something that it should remember"
        bind:value={added}
      />
      <button class="button" disabled={!added.trim()}>Add</button>
    </form>
  </div>
  {#if attempt.failure}<Problem failure={attempt.failure} />{/if}
  <div class="row small">
    <span class="grow muted">A note that the agent wrote is erased with its thread, unless you have edited it.</span>
    {#if notes.length > 1}<button class="link" onclick={() => (erasing = true)}>Erase all…</button>{/if}
  </div>
</Fold>

{#if erasing}
  <Confirm
    title="Erase {count(notes.length, 'note')}?"
    verb="Erase"
    action={() => erase(null)}
    onclose={() => (erasing = false)}
  >
    The threads that they came from stay. This cannot be undone.
  </Confirm>
{/if}
