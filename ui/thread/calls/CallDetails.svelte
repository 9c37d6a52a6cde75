<script lang="ts">
  import { call as command } from "../../api/call";
  import type { ToolCall } from "../../api/types";
  import DiffView from "../../kit/DiffView.svelte";
  import { toasts } from "../../kit/toasts.svelte";
  import PlainText from "../PlainText.svelte";

  let { call }: { call: ToolCall } = $props();
  let whole = $state<string>();

  const result = $derived(call.state.status === "ended" ? call.state : null);
  const output = $derived(whole ?? result?.output ?? "");

  async function save(hash: string): Promise<void> {
    const file = await command("save_stored", { hash, name: "output.txt" });
    if (file) toasts.show({ text: "Saved", detail: file });
  }
</script>

{#if result?.changes?.diff}<DiffView diff={result.changes.diff} />{/if}
<dl class="card-body">
  <dt class="muted small">Call</dt>
  <dd class="verbatim"><PlainText text="{call.name} {call.arguments}" /></dd>
  {#if result}
    <dt class="muted small">Result</dt>
    <dd class="verbatim"><PlainText text={output || "(No output.)"} /></dd>
    {#if result.whole}
      {const hash = $derived(result.whole)}
      <dt class="muted small">Long</dt>
      <dd class="row wrap small">
        <span class="muted">The model got only its start and end.</span>
        {#if whole === undefined}
          <button class="link" onclick={async () => (whole = await command("whole_output", { result }))}>
            Show the whole
          </button>
        {/if}
        <button class="link" onclick={() => save(hash)}>Save the whole…</button>
      </dd>
    {/if}
  {/if}
</dl>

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
  }

  dd.verbatim {
    white-space: normal;
  }
</style>
