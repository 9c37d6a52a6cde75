<script lang="ts">
  import TriangleAlert from "@lucide/svelte/icons/triangle-alert";
  import { call } from "../../api/call";
  import type { Decision, Proposal, RunId } from "../../api/types";
  import DiffView from "../../kit/DiffView.svelte";
  import { focus } from "../../kit/focus";
  import Waiting from "./Waiting.svelte";

  let { proposal, agent, run }: { proposal: Proposal; agent: string; run: RunId } = $props();
  let reason = $state<string>();
  let deciding = $state(false);
  // A card can appear where the last one's button was, under the second half of a double click.
  let isNew = $state(true);
  setTimeout(() => (isNew = false), 400);

  const { action, subject, preview, undo, cautions, offers } = $derived(proposal);

  async function decide(decision: Decision): Promise<void> {
    deciding = true;
    await call("decide", { run, call: proposal.id, decision }).finally(() => (deciding = false));
  }

  function decline(event: SubmitEvent): void {
    event.preventDefault();
    void decide({ kind: "decline", reason: reason ?? "" });
  }
</script>

<Waiting label="Approval" note={undo ?? ""}>
  {#snippet heading()}<bdi>{agent}</bdi> wants to {action} <code class="verbatim">{subject}</code>{/snippet}
  {#if preview.kind === "diff"}
    <DiffView diff={preview} />
  {:else}
    <!-- Never folded or scrolled: the buttons come after all that they approve. -->
    <div class="preview verbatim">{preview.kind === "text" ? preview.text : preview.url}</div>
  {/if}
  {#each cautions as caution (caution)}
    <p class="caution card-row small"><TriangleAlert size={15} color="var(--bad)" />{caution}</p>
  {/each}
  {#if reason === undefined}
    <div class="card-row wrap">
      <button class="button primary" disabled={deciding || isNew} onclick={() => decide({ kind: "approve" })}>
        Allow
      </button>
      {#each offers as { label }, offer (label)}
        <button
          class="button"
          disabled={deciding || isNew}
          onclick={() => decide({ kind: "approve_in_thread", offer })}
        >
          {label}
        </button>
      {/each}
      <button class="decline button" onclick={() => (reason = "")}>Decline…</button>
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
</Waiting>

<style>
  .preview {
    padding: 10px 12px;
  }

  .caution {
    min-block-size: 0;
    overflow-wrap: anywhere;
  }

  .decline {
    margin-inline-start: auto;
  }
</style>
