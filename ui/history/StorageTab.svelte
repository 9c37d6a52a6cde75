<script lang="ts">
  import { call } from "../api/call";
  import type { Storage, StorageShare } from "../api/types";
  import { navigation } from "../app/navigation.svelte";
  import { setup } from "../app/setup.svelte";
  import { Attempt } from "../kit/attempt.svelte";
  import Confirm from "../kit/Confirm.svelte";
  import { bytes } from "../kit/format";
  import { overlay } from "../kit/overlay.svelte";
  import Problem from "../kit/Problem.svelte";
  import { trash } from "../thread/actions";
  import EraseDialog from "./EraseDialog.svelte";
  import Recovery from "./Recovery.svelte";
  import Retention from "./Retention.svelte";
  import { backUp, restoreBackup } from "./transfers";

  let storage = $state.raw<Storage>();
  let clearing = $state.raw<StorageShare>();
  const attempt = new Attempt();

  const measure = () => attempt.run(async () => (storage = await call("storage")));

  // Again after each dialog, which may have erased or restored something.
  $effect(() => {
    if (!overlay.shown && !clearing) void measure();
  });
</script>

<section class="section">
  <h2 class="label">Moving to a new computer</h2>
  <div class="card">
    <div class="card-row wrap">
      <span class="grow muted">One file with everything but your keys.</span>
      <span class="row wrap">
        <button class="button" onclick={restoreBackup}>Restore a backup…</button>
        <button class="button" onclick={backUp}>Back up everything…</button>
      </span>
    </div>
  </div>
</section>

<section class="section" aria-label="Automatic backups">
  <h2 class="label">Automatic backups</h2>
  {#key clearing}<Recovery />{/key}
</section>

<Retention />

<section class="section" aria-label="Space">
  <div class="row">
    <h2 class="label grow">Space</h2>
    <span class="muted" role="status">{attempt.working ? "Measuring…" : storage && bytes(storage.total)}</span>
  </div>
  {#if attempt.failure}<Problem failure={attempt.failure} />{/if}
  {#if storage}
    <div class="card">
      {#each storage.shares.filter((share) => share.bytes > 0) as share (share.title)}
        <div class="card-row">
          <span class="grow">{share.title}</span>
          {#if share.clutter}<button class="link" aria-label="Clear: {share.title}" onclick={() => (clearing = share)}>
              Clear…
            </button>{/if}
          <progress aria-hidden="true" value={share.bytes} max={storage.total}></progress>
          <span class="size muted">{bytes(share.bytes)}</span>
        </div>
      {/each}
      {#if storage.in_trash > 0}
        <div class="card-row">
          <span class="grow">Of that in the trash</span>
          <button class="link" onclick={() => overlay.show(EraseDialog, {})}>Empty the trash…</button>
          <span class="size muted">{bytes(storage.in_trash)}</span>
        </div>
      {/if}
    </div>
  {/if}
  <p class="home muted small">Your history is kept in <bdi>{setup.home}</bdi>, and nowhere else.</p>
</section>

{#if storage?.largest.length}
  <section class="section" aria-label="Largest threads">
    <h2 class="label">Largest threads</h2>
    <div class="card">
      {#each storage.largest as [thread, size] (thread.id)}
        <div class="card-row">
          <button class="grow ellipsis" onclick={() => navigation.openThread(thread.id)}>
            <bdi>{thread.title}</bdi>
          </button>
          <button class="link" aria-label="Delete {thread.title}" onclick={() => trash([thread]).then(measure)}>
            Delete
          </button>
          <span class="size muted">{bytes(size)}</span>
        </div>
      {/each}
    </div>
  </section>
{/if}

{#if clearing?.clutter}
  {const [clutter, loss] = $derived(clearing.clutter)}
  <Confirm
    title="{clearing.title}: give back {bytes(clearing.bytes)}?"
    verb="Clear"
    action={() => call("clear", { clutter })}
    onclose={() => (clearing = undefined)}
  >
    {loss} No message or attachment goes.
  </Confirm>
{/if}

<style>
  progress {
    inline-size: 110px;
  }
  .size {
    flex: none;
    inline-size: 58px;
    text-align: end;
    font-variant-numeric: tabular-nums;
  }
  .home {
    overflow-wrap: anywhere;
  }
</style>
