<script lang="ts">
  import X from "@lucide/svelte/icons/x";
  import { call, coalesced } from "../api/call";
  import type { RunId, RunSheet, RunStatus, StepId } from "../api/types";
  import { onUpdate } from "../api/updates";
  import { Attempt } from "../kit/attempt.svelte";
  import { dollars, elapsed, number } from "../kit/format";
  import Problem from "../kit/Problem.svelte";
  import { EFFORTS } from "../models/efforts";
  import Events from "./Events.svelte";
  import ModelCall from "./ModelCall.svelte";
  import Timeline from "./Timeline.svelte";

  let { id, onclose }: { id?: RunId; onclose: () => void } = $props();
  let sheet = $state.raw<RunSheet>();
  let tab = $state<"Steps" | "Events">("Steps");
  let chosen = $state<StepId>();
  let now = $state(Date.now());
  const attempt = new Attempt();

  const STATUSES: Record<RunStatus, string> = {
    queued: "Queued",
    in_progress: "Working",
    requires_action: "Waiting for you",
    cancelling: "Stopping",
    completed: "Completed",
    incomplete: "Cut short",
    failed: "Failed",
    cancelled: "Stopped",
    expired: "Expired",
  };

  const refresh = coalesced(async () => {
    await attempt.run(async () => id && ([sheet, now] = [await call("run_sheet", { run: id }), Date.now()]));
    // A quick run would have the whole sheet read for each of its events.
    await new Promise((resolve) => setTimeout(resolve, 50 + (sheet?.timeline.length ?? 0)));
  });
  void refresh();

  $effect(() =>
    onUpdate((update) => {
      const event = update.kind === "run" && !update.event.type.endsWith("_delta") ? update.event : undefined;
      if (update.kind === "everything" || (event && (event.consulted_by ?? event.run_id) === id)) void refresh();
    }),
  );

  const isWorking = $derived(["queued", "in_progress", "cancelling"].includes(sheet?.run.status ?? ""));
  $effect(() => {
    const timer = isWorking ? setInterval(refresh, 1000) : undefined;
    return () => clearInterval(timer);
  });

  const start = $derived(sheet?.run.history[0]?.at ?? 0);
  const end = $derived(isWorking ? now : (sheet?.run.history.at(-1)?.at ?? 0));
  const modelCall = $derived(
    sheet?.timeline.findLast(({ step, prompt, level }) => (chosen ? step === chosen : prompt && level === 0)),
  );
</script>

<aside aria-label="Run">
  <header class="row">
    <h2 class="label grow">Run</h2>
    {#if sheet}<span class="chip {sheet.run.status}" role="status">{STATUSES[sheet.run.status]}</span>{/if}
    <button class="icon-button" aria-label="Close the run panel" onclick={onclose}><X size={16} /></button>
  </header>
  <div class="sheet">
    {#if attempt.failure}<section><Problem failure={attempt.failure} /></section>{/if}
    {#if sheet}
      {const { spend, history, overrides, error } = $derived(sheet.run)}
      <section class="figures">
        <p><strong>{elapsed(end - start)}</strong><span class="muted small">time</span></p>
        <p>
          <strong>{spend.usage ? number(spend.usage.input + spend.usage.output) : "–"}</strong><span
            class="muted small"
          >
            tokens
          </span>
        </p>
        <p>
          <strong>{spend.cost === null ? "–" : dollars(spend.cost)}</strong><span class="muted small">
            {spend.cost === null ? "cost unknown" : spend.unpriced_calls ? "at least" : "cost"}
          </span>
        </p>
      </section>
      <section>
        <div class="tabs row">
          {#each ["Steps", "Events"] as const as name (name)}<button
              class={["label", { muted: tab !== name }]}
              aria-pressed={tab === name}
              onclick={() => (tab = name)}
            >
              {name}
            </button>{/each}
        </div>
        {#if tab === "Events"}<Events {sheet} />{:else}<Timeline
            timeline={sheet.timeline}
            {start}
            {end}
            chosen={modelCall?.step}
            onchoose={(step) => (chosen = step)}
          />{/if}
      </section>
      {#if tab === "Steps"}
        {#if modelCall}<section><ModelCall span={modelCall} /></section>{/if}
        {#if overrides.effort || overrides.model || overrides.instructions}
          <section>
            <h3 class="label">For this message</h3>
            {const until = $derived(overrides.handed_over ? ", until the handoff" : "")}
            {#if overrides.model}<p class="small">{overrides.model.model}{until}</p>{/if}
            {#if overrides.effort}<p class="small">{EFFORTS[overrides.effort]} effort{until}</p>{/if}
            <p class="small" dir="auto">{overrides.instructions}</p>
          </section>
        {/if}
        <section>
          <h3 class="label">Status</h3>
          {#each history as { status, at }, index (index)}<p class="row small">
              <span class="grow">{STATUSES[status]}</span><span class="muted">{elapsed(at - start)}</span>
            </p>{/each}
          {#if error}<Problem failure={error} />{/if}
        </section>
      {/if}
    {:else if !id}
      <section class="muted">
        No agent has answered here yet. Each answer's steps, cost and prompt will show here.
      </section>
    {/if}
  </div>
</aside>

<style>
  aside {
    display: flex;
    flex: none;
    flex-direction: column;
    inline-size: 320px;
    max-inline-size: 100%;
    border-inline-start: 1px solid var(--line);
    background: var(--bg);
    contain: strict;
  }
  header {
    flex: none;
    block-size: 50px;
    padding-inline: 18px 10px;
    border-block-end: 1px solid var(--line);
  }
  .sheet {
    overflow-y: auto;
    overflow-wrap: anywhere;
  }
  section {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 6px;
    padding: 14px 18px;
    border-block-end: 1px solid var(--line);
  }
  .figures {
    grid-template-columns: repeat(3, auto);
  }
  strong {
    display: block;
    font-size: 17px;
    font-weight: 620;
  }
  .tabs {
    gap: 16px;
  }
  .requires_action {
    background: var(--warn-soft);
    color: var(--warn);
  }
  .failed {
    background: var(--bad-soft);
    color: var(--bad);
  }
</style>
