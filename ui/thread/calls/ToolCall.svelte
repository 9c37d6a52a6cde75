<script lang="ts">
  import Check from "@lucide/svelte/icons/check";
  import ChevronRight from "@lucide/svelte/icons/chevron-right";
  import CircleSlash from "@lucide/svelte/icons/circle-slash";
  import Clock from "@lucide/svelte/icons/clock";
  import LoaderCircle from "@lucide/svelte/icons/loader-circle";
  import X from "@lucide/svelte/icons/x";
  import type { Outcome, Run, ShownCall } from "../../api/types";
  import Log from "../../kit/Log.svelte";
  import RunCard from "../RunCard.svelte";
  import Approval from "./Approval.svelte";
  import CallDetails from "./CallDetails.svelte";
  import Handoff from "./Handoff.svelte";
  import ToolCard from "./ToolCard.svelte";

  let { shown, agent, run }: { shown: ShownCall; agent: string; run: Run | null } = $props();
  let open = $state(false);

  const OUTCOMES: Record<Outcome, string> = {
    succeeded: "",
    failed: "failed",
    declined: "declined",
    not_run: "not run",
    unknown: "outcome unknown",
  };
  const STAGES = {
    requested: "preparing…",
    awaiting_approval: "needs approval",
    approved: "approved",
    dispatched: "running…",
    consulting: "",
  };

  const stage = $derived(shown.call.state);
  const isWaiting = $derived(run?.status === "requires_action");
  const note = $derived.by(() => {
    if (stage.status !== "ended")
      return isWaiting && stage.status === "requested" ? "waits its turn" : STAGES[stage.status];
    const took = stage.duration_ms >= 100 ? `${(stage.duration_ms / 1000).toFixed(1)} s` : "";
    return [OUTCOMES[stage.outcome], stage.note, took, stage.changes?.undone && "undone"].filter(Boolean).join(" · ");
  });
</script>

{#if stage.status === "awaiting_approval" && run && isWaiting}
  {#key stage.id}<Approval proposal={stage} {agent} run={run.id} />{/key}
{:else if stage.status === "ended" && stage.handoff}
  <Handoff handoff={stage.handoff} />
{:else}
  <ToolCard>
    <details bind:open>
      <summary class="card-row">
        {#if stage.status !== "ended"}
          {#if isWaiting}<Clock size={16} color="var(--muted)" />{:else}<LoaderCircle
              size={16}
              color="var(--accent)"
            />{/if}
        {:else if stage.outcome === "succeeded"}
          <Check size={16} color="var(--ok)" />
        {:else if stage.outcome === "failed"}
          <X size={16} color="var(--bad)" />
        {:else}
          <CircleSlash size={16} color="var(--muted)" />
        {/if}
        <span class="grow ellipsis">{shown.verb} <bdi class="subject">{shown.subject}</bdi></span>
        <span class="muted small">{note}</span>
        <ChevronRight class="chevron" size={16} />
      </summary>
      {#if open}<CallDetails call={shown.call} />{/if}
    </details>
    {#if shown.consultation && (open || stage.status === "consulting")}
      <div class="inner" role="group" aria-label="Consultation">
        {#key shown.consultation}<RunCard id={shown.consultation} outer={run} />{/key}
      </div>
    {/if}
    {#if stage.status === "dispatched" && stage.output}
      <div class="live"><Log label="Output" text={stage.output.trimEnd()} height={160} /></div>
    {/if}
  </ToolCard>
{/if}

<style>
  .subject {
    font: 12.5px var(--mono);
    font-variant-ligatures: none;
  }

  .inner {
    margin-block-end: 10px;
    margin-inline: 19px 12px;
    padding-inline-start: 17px;
    border-inline-start: 2px solid var(--line);
  }

  .live {
    margin-block-end: 10px;
    margin-inline: 38px 12px;
  }
</style>
