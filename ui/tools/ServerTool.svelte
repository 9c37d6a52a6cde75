<script lang="ts">
  import ChevronRight from "@lucide/svelte/icons/chevron-right";
  import { call } from "../api/call";
  import type { ServerTool } from "../api/types";
  import PlainText from "../thread/PlainText.svelte";
  import TryIt from "./TryIt.svelte";

  let { server, tool }: { server: string; tool: ServerTool } = $props();
  let open = $state(false);
</script>

<div>
  <div class="head row">
    <button class={["card-row grow", { open }]} aria-expanded={open} onclick={() => (open = !open)}>
      <ChevronRight size={16} color="var(--muted)" /><strong class="ellipsis">{tool.name}</strong>
      <span class="grow ellipsis muted"><bdi class="cut">{open ? "" : tool.description.slice(0, 200)}</bdi></span>
    </button>
    <input
      class="switch"
      type="checkbox"
      role="switch"
      aria-label="Use {tool.name}"
      checked={tool.on}
      onchange={({ currentTarget }) =>
        call("switch_server_tool", { name: server, tool: tool.name, on: currentTarget.checked })}
    />
  </div>
  {#if open}
    <div class="card-body stack">
      <div class="muted"><PlainText text={tool.description} /></div>
      <TryIt name={tool.key} fields={tool.fields} />
    </div>
  {/if}
</div>

<style>
  .head {
    padding-inline-end: 12px;
  }

  .open :global(svg) {
    rotate: 90deg;
  }

  .card-body {
    gap: 12px;
    padding-block-start: 0;
    padding-inline-start: 38px;
  }
</style>
