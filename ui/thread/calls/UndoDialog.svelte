<script lang="ts">
  import { untrack } from "svelte";
  import { call } from "../../api/call";
  import type { Conflicts, Reversal, RunId } from "../../api/types";
  import { Attempt } from "../../kit/attempt.svelte";
  import Dialog from "../../kit/Dialog.svelte";
  import DiffView from "../../kit/DiffView.svelte";
  import { count } from "../../kit/format";
  import { gradually } from "../../kit/pace.svelte";
  import Problem from "../../kit/Problem.svelte";
  import { toasts } from "../../kit/toasts.svelte";

  let { run, ondone, onclose }: { run: RunId; ondone: () => void; onclose: () => void } = $props();

  const SHOWN = 100;
  const STEPS = { created: "Remove", changed: "Restore", deleted: "Bring back" };

  const attempt = new Attempt();
  let files = $state.raw<Reversal[]>();
  const edited = $derived(files?.filter((file) => file.conflict && !file.lost) ?? []);
  // What needs a decision comes first, and is never among those left out.
  const shown = $derived([...edited, ...(files ?? []).filter((file) => !edited.includes(file)).slice(0, SHOWN)]);

  const listed = gradually(() => shown, 2);

  const preview = async () => (files = await call("undo_preview", { run: untrack(() => run) }));
  void attempt.run(preview);

  async function undo(conflicts: Conflicts, close: () => void): Promise<void> {
    // A file may have been edited since the preview, which then has to say so.
    const { restored, left } = await call("undo", { run, conflicts }).catch(async (error: unknown) => {
      await preview();
      throw error;
    });
    const detail = left.length > 0 ? `Left as they are: ${left.slice(0, 5).join(", ")}` : null;
    toasts.show({ text: `Undid the changes to ${count(restored.length, "file")}`, detail });
    ondone();
    close();
  }
</script>

<Dialog title="Undo this answer's changes?" width={720} {onclose}>
  {#if attempt.failure}<Problem failure={attempt.failure} />{/if}
  {#if edited.length > 0}
    <p>{count(edited.length, "file")} changed again after this answer. Overwriting undoes those later edits too.</p>
  {/if}
  {#each listed() as { path, kind, diff, conflict, lost } (path)}
    <div class="file card">
      <p class="card-row">
        <span class="grow">{lost ? "Cannot restore" : STEPS[kind]} <bdi class="verbatim">{path}</bdi></span>
        <span class="problem small">{lost ? "no copy was kept" : conflict ? "edited since" : ""}</span>
      </p>
      {#if diff.lines.length > 0 || diff.remark}<DiffView {diff} />{/if}
    </div>
  {:else}
    <p class="muted" role="status">
      {files ? "The files are already as they were." : attempt.failure ? "" : "Comparing the files…"}
    </p>
  {/each}
  {#if files && files.length > shown.length}<p class="muted">
      And {count(files.length - shown.length, "more file")}.
    </p>{/if}
  {#snippet buttons(close)}
    {const disabled = $derived(attempt.working || !files)}
    {const undoing = (conflicts: Conflicts) => () => attempt.run(() => undo(conflicts, close))}
    <button class="button" onclick={close}>Cancel</button>
    {#if edited.length > 0}
      <button class="button danger" {disabled} onclick={undoing("overwrite")}>Overwrite later edits</button>
      {#if edited.length !== files?.length}
        <button class="button primary" {disabled} onclick={undoing("keep")}>Undo the rest</button>
      {/if}
    {:else}
      <button class="button primary" {disabled} onclick={undoing("refuse")}>Undo</button>
    {/if}
  {/snippet}
</Dialog>

<style>
  .file {
    overflow: hidden;
  }

  .problem {
    color: var(--bad);
  }
</style>
