<script lang="ts">
  import Hand from "@lucide/svelte/icons/hand";
  import { call as command } from "../api/call";
  import type { Decision, RunId, ToolCall } from "../api/types";
  import { focus } from "../kit/keys";
  import PlainText from "./PlainText.svelte";

  let { call, title, agent, run }: { call: ToolCall; title: string | null; agent: string; run: RunId } = $props();
  let reason = $state<string>();
  let deciding = $state(false);

  async function decide(decision: Decision): Promise<void> {
    deciding = true;
    await command("decide", { run, call: call.id, decision }).finally(() => (deciding = false));
  }

  function decline(event: SubmitEvent): void {
    event.preventDefault();
    void decide({ kind: "decline", reason: reason ?? "" });
  }
</script>

<div class="approval card" role="group" aria-label="Approval">
  <p class="ask card-row">
    <Hand size={16} /><span><bdi>{agent}</bdi> wants to {title?.toLowerCase() ?? `use ${call.name}`}</span>
  </p>
  <div class="call"><PlainText text="{call.name} {call.arguments}" /></div>
  {#if reason === undefined}
    <div class="card-row">
      <button class="button primary" disabled={deciding} onclick={() => decide({ kind: "approve" })}>Allow</button>
      <span class="grow"></span>
      <button class="button" onclick={() => (reason = "")}>Decline…</button>
    </div>
  {:else}
    <form class="card-row" onsubmit={decline}>
      <input
        class="input"
        dir="auto"
        aria-label="Reason"
        placeholder="Tell it why (optional)"
        bind:value={reason}
        {@attach focus}
      />
      <button class="button" type="button" onclick={() => (reason = undefined)}>Back</button>
      <button class="button primary" disabled={deciding}>Decline</button>
    </form>
  {/if}
</div>

<style>
  .approval {
    margin-block: 10px;
    overflow: hidden;
    border-color: var(--warn);
  }

  .card-row {
    padding-block: 8px;
  }

  .ask {
    min-block-size: 38px;
    background: var(--warn-soft);
    color: var(--warn);
    font-weight: 600;
  }

  .call {
    padding: 10px 12px;
    border: 0;
    font: 12.5px/1.6 var(--mono);
  }
</style>
