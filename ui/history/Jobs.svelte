<script lang="ts">
  import X from "@lucide/svelte/icons/x";
  import { call } from "../api/call";
  import { jobs } from "./jobs.svelte";
</script>

{#each jobs.all.filter(({ progress }) => progress !== undefined) as { id, title, progress } (id)}
  <div class="row small">
    <span>{title}</span>
    <progress class="grow" aria-label={title} value={progress}></progress>
    <button
      class="icon-button"
      aria-label="Cancel: {title}"
      title="Cancel"
      onclick={() => call("cancel_job", { job: id })}
    >
      <X size={15} />
    </button>
  </div>
{/each}

<style>
  div {
    padding-inline-start: 10px;
  }
</style>
