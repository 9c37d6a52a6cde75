<script lang="ts">
  import { call } from "../api/call";
  import type { Timestamp } from "../api/types";
  import Confirm from "../kit/Confirm.svelte";
  import { Attempt } from "../kit/attempt.svelte";
  import { bytes, moment } from "../kit/format";
  import Problem from "../kit/Problem.svelte";

  /** A history that does not open can also be left for an empty one. */
  let { isDamaged = false }: { isDamaged?: boolean } = $props();
  let chosen = $state.raw<{ from: Timestamp | null }>();
  const attempt = new Attempt();

  const recover = (from: Timestamp | null) =>
    attempt.run(() => call("recover", { from }).then(() => location.reload()));
</script>

{#await call("automatic_backups") then backups}
  <div class="card">
    {#each backups as { made_at, bytes: size } (made_at)}
      <div class="card-row">
        <span class="grow">{moment(made_at)} <span class="muted">· {bytes(size)}</span></span>
        <button class="button" onclick={() => (chosen = { from: made_at })}>Go back to this…</button>
      </div>
    {:else}
      <div class="card-row muted">There is no automatic backup yet. Bobbin makes one a day, and keeps three.</div>
    {/each}
    {#if isDamaged}
      <div class="card-row">
        <span class="grow">An empty history <span class="muted">· to restore a backup of your own</span></span>
        <button class="button" onclick={() => (chosen = { from: null })}>Start empty…</button>
      </div>
    {/if}
  </div>
{/await}
{#if attempt.failure}<Problem failure={attempt.failure} />{/if}

{#if chosen}
  {const { from } = $derived(chosen)}
  <Confirm
    title={from === null ? "Start with an empty history?" : `Go back to the backup of ${moment(from)}?`}
    verb={from === null ? "Start empty" : "Go back"}
    action={() => recover(from)}
    onclose={() => (chosen = undefined)}
  >
    Threads, agents and settings {from === null ? "start anew" : "become as they were then"}. The present database is
    not deleted: it moves to the folder “set-aside” beside your history, which erasing does not reach.
  </Confirm>
{/if}
