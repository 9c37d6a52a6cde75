<script lang="ts">
  import type { ExportFormat, ExportScope } from "../api/types";
  import Dialog from "../kit/Dialog.svelte";
  import { count } from "../kit/format";

  let {
    scope,
    onchoose,
    onclose,
  }: { scope: ExportScope; onchoose: (format: ExportFormat) => unknown; onclose: () => void } = $props();
  let format = $state<ExportFormat>("md");

  const FORMATS = [
    ["md", "Markdown", "The branch on show, as text for notes and editors."],
    ["html", "Web page", "The branch on show, as one file that looks like this window."],
    ["bobbin", "Bobbin archive", "Every branch, with runs, agents and attachments, to import again."],
  ] as const;

  const what = $derived.by(() => {
    if (scope === "all") return "all threads";
    if ("project" in scope) return "this project";
    return scope.threads.length === 1 ? "this thread" : count(scope.threads.length, "thread");
  });
</script>

<Dialog title="Export {what}" width={500} {onclose}>
  <div class="card" role="radiogroup" aria-label="Format">
    {#each FORMATS as [value, title, note] (value)}
      <label class="card-row">
        <input type="radio" name="format" {value} bind:group={format} />
        <span><strong>{title}</strong><br /><span class="muted small">{note}</span></span>
      </label>
    {/each}
  </div>
  {#snippet buttons(close)}
    <button class="button" onclick={close}>Cancel</button>
    <button
      class="button primary"
      onclick={() => {
        onchoose(format);
        close();
      }}
    >
      Save as…
    </button>
  {/snippet}
</Dialog>
