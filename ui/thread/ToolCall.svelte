<script lang="ts">
  import Check from "@lucide/svelte/icons/check";
  import ChevronRight from "@lucide/svelte/icons/chevron-right";
  import CircleSlash from "@lucide/svelte/icons/circle-slash";
  import LoaderCircle from "@lucide/svelte/icons/loader-circle";
  import X from "@lucide/svelte/icons/x";
  import type { Outcome, Run, ToolCall } from "../api/types";
  import Approval from "./Approval.svelte";
  import PlainText from "./PlainText.svelte";
  import ToolCard from "./ToolCard.svelte";

  interface Props {
    call: ToolCall;
    title: string | null;
    done: string | null;
    agent: string;
    run: Run | null;
  }

  let { call, title, done, agent, run }: Props = $props();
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
  };

  const result = $derived(call.state.status === "ended" ? call.state : null);
  const note = $derived(call.state.status === "ended" ? OUTCOMES[call.state.outcome] : STAGES[call.state.status]);
</script>

{#if call.state.status === "awaiting_approval" && run?.status === "requires_action"}
  <Approval {call} {title} {agent} run={run.id} />
{:else}
  <ToolCard>
    <details bind:open>
      <summary class="card-row">
        {#if !result}
          <LoaderCircle size={16} color="var(--accent)" />
        {:else if result.outcome === "succeeded"}
          <Check size={16} color="var(--ok)" />
        {:else if result.outcome === "failed"}
          <X size={16} color="var(--bad)" />
        {:else}
          <CircleSlash size={16} color="var(--muted)" />
        {/if}
        <span class="grow ellipsis">{(result?.outcome === "succeeded" ? done : title) ?? call.name}</span>
        <span class="muted small">{note}</span>
        <ChevronRight class="chevron" size={16} />
      </summary>
      {#if open}
        <dl class="card-body">
          <dt class="muted small">Call</dt>
          <dd><PlainText text="{call.name} {call.arguments}" /></dd>
          {#if result}
            <dt class="muted small">Result</dt>
            <dd><PlainText text={result.output} /></dd>
          {/if}
        </dl>
      {/if}
    </details>
  </ToolCard>
{/if}

<style>
  dl {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    align-items: baseline;
    gap: 6px 14px;
    margin: 0;
  }

  dd {
    margin: 0;
    font: 12.5px/1.6 var(--mono);
  }
</style>
