<script lang="ts">
  import type { ImportReport } from "../api/types";
  import Dialog from "../kit/Dialog.svelte";
  import { count } from "../kit/format";
  import Lines from "./Lines.svelte";

  let { title, report, onclose }: { title: string; report: ImportReport; onclose: () => void } = $props();
</script>

<Dialog title={report.cancelled ? "Cancelled" : title} width={540} {onclose}>
  <dl class="card row">
    {#each ["imported", "updated", "skipped", "failed"] as const as kind (kind)}
      <div class={["grow", { bad: kind === "failed" && report.failed > 0 }]}>
        <dt class="muted small">{kind}</dt>
        <dd>{report[kind]}</dd>
      </div>
    {/each}
  </dl>
  <p class="muted">
    {count(report.messages, "new message")}.
    {#if report.skipped > 0}Threads that are here already, or are empty, are skipped.{/if}
    {#if report.cancelled}What was saved stays, and running it again adds the rest.{/if}
  </p>
  <Lines title="To reconnect" lines={report.reconnect} />
  <Lines title="Notes" lines={report.remarks} />
  {#snippet buttons(close)}<button class="button primary" onclick={close}>Done</button>{/snippet}
</Dialog>

<style>
  dl {
    margin: 0;
    padding-block: 10px;
  }
  dl > div {
    display: flex;
    flex-direction: column-reverse;
    align-items: center;
    border: 0;
  }
  dd {
    margin: 0;
    font-size: 20px;
    font-weight: 620;
  }
  .bad {
    color: var(--bad);
  }
</style>
