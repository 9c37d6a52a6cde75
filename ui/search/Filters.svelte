<script lang="ts">
  import type { Search } from "../api/types";
  import { setup } from "../app/setup.svelte";
  import { startOfDay } from "../kit/format";

  let { filter = $bindable() }: { filter: Pick<Search, "agent" | "since" | "until"> } = $props();
  let period = $state<number | "any" | "dates">("any");

  function choosePeriod(chosen: typeof period): void {
    period = chosen;
    const date = new Date(typeof chosen === "number" ? startOfDay(chosen) : NaN);
    const day = [date.getFullYear(), date.getMonth() + 1, date.getDate()].map((part) => `${part}`.padStart(2, "0"));
    [filter.since, filter.until] = [typeof chosen === "number" ? day.join("-") : null, null];
  }
</script>

<div class="row wrap small">
  <select class="input compact" aria-label="Agent" bind:value={filter.agent}>
    <option value={null}>Any agent</option>
    {#each setup.agents as { id, name } (id)}<option value={name}>{name}</option>{/each}
  </select>
  <select class="input compact" aria-label="Date" bind:value={() => period, choosePeriod}>
    <option value="any">Any time</option>
    <option value={0}>Today</option>
    <option value={7}>Past 7 days</option>
    <option value={30}>Past 30 days</option>
    <option value={365}>Past year</option>
    <option value="dates">Between…</option>
  </select>
  {#if period === "dates"}
    {#each [["since", "First day"], ["until", "Last day"]] as const as [end, label] (end)}
      <input
        class="input compact"
        type="date"
        aria-label={label}
        bind:value={() => filter[end], (day) => (filter[end] = day || null)}
      />
    {/each}
  {/if}
</div>

<style>
  div {
    padding: 0 14px 10px;
    border-block-end: 1px solid var(--line);
  }
  select {
    max-inline-size: 200px;
  }
</style>
