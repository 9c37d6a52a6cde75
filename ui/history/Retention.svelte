<script lang="ts">
  import { call } from "../api/call";
  import type { Thread } from "../api/types";
  import { setup } from "../app/setup.svelte";
  import Confirm from "../kit/Confirm.svelte";
  import { count, day } from "../kit/format";
  import Lines from "./Lines.svelte";

  const NAMED = 200;
  let preview = $state.raw<{ days: number; threads: Thread[] }>();

  const kept = $derived(setup.settings.retention_days);
  const choices = $derived([...new Set([7, 30, 90, 180, 365, 730, kept ?? 7])].sort((one, other) => one - other));

  async function choose(days: number | null): Promise<void> {
    const threads = days ? await call("stale_threads", { days }) : [];
    if (days && threads.length > 0) preview = { days, threads };
    else await setup.changeSettings({ retention_days: days });
  }
</script>

<section class="section">
  <h2 class="label">Retention</h2>
  <label class="card card-row">
    <span class="grow">Move untouched threads to the trash</span>
    <select class="input compact" bind:value={() => preview?.days ?? kept, choose}>
      <option value={null}>Never</option>
      {#each choices as days (days)}<option value={days}>After {count(days, "day")}</option>{/each}
    </select>
  </label>
  <p class="muted small">Pinned threads stay. An imported thread counts from its import.</p>
</section>

{#if preview}
  {const { days, threads } = $derived(preview)}
  <Confirm
    title="Move {count(threads.length, 'thread')} to the trash now?"
    verb="Move to the trash"
    action={() => setup.changeSettings({ retention_days: days })}
    onclose={() => (preview = undefined)}
  >
    <div class="stack">
      <p>From now on, threads go there after {count(days, "day")} untouched. The trash erases them 30 days later.</p>
      <Lines
        title={threads.length > NAMED ? `The newest ${NAMED}` : "These go"}
        lines={threads.slice(0, NAMED).map(({ title, updated_at }) => `${title} · ${day(updated_at)}`)}
      />
    </div>
  </Confirm>
{/if}

<style>
  select {
    border: 1px solid var(--line);
  }
</style>
