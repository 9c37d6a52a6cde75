<script lang="ts">
  import { call } from "../api/call";
  import type { Failure, FileSource, HeldFile, Holder } from "../api/types";
  import Problem from "../kit/Problem.svelte";
  import { Drop } from "./drop.svelte";
  import FileChip from "./FileChip.svelte";

  let { holder, hint }: { holder: Holder; hint: string } = $props();
  let files = $state.raw<HeldFile[]>([]);
  let failures = $state.raw<Failure[]>([]);
  let reading = $state(0);
  let shown = $state(60);

  const drop = new Drop(() => add("drop"));
  const load = async () => (files = await call("held_files", { holder }));
  void load();

  async function add(source: FileSource): Promise<void> {
    reading++;
    failures = await call("give_files", { holder, source }).finally(() => reading--);
    await load();
  }
</script>

<section class="section" aria-label="Files">
  <div class="row">
    <h2 class="label grow">Files</h2>
    {#if reading}<span class="muted small" role="status">Reading…</span>{/if}
    <button class="link" onclick={() => add("picker")}>Add files…</button>
  </div>
  {#each failures as failure, index (index)}<Problem {failure} />{/each}
  <div class={["card", { over: drop.isOver }]}>
    <div class="card-row wrap">
      {#each files.slice(0, shown) as { attachment } (attachment)}
        <FileChip {attachment} onremove={() => call("remove_file", { holder, name: attachment.name }).then(load)} />
      {:else}
        <p class="muted">{hint}</p>
      {/each}
      {#if files.length > shown}<button class="link small" onclick={() => (shown *= 4)}>
          {files.length - shown} more
        </button>{/if}
    </div>
  </div>
</section>

<style>
  .card-row {
    gap: 6px;
    padding-block: 8px;
  }
  .over {
    border-color: var(--accent);
    background: var(--accent-soft);
  }
</style>
