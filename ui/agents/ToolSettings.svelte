<script lang="ts">
  import Globe from "@lucide/svelte/icons/globe";
  import { call, coalesced } from "../api/call";
  import type { AgentSpec, ToolGroup } from "../api/types";
  import { onUpdate } from "../api/updates";
  import { navigation } from "../app/navigation.svelte";
  import ToolGroupRows from "./ToolGroupRows.svelte";

  let { spec = $bindable(), modelCallsTools }: { spec: AgentSpec; modelCallsTools: boolean } = $props();
  let groups = $state.raw<ToolGroup[]>([]);

  const refresh = coalesced(async () => void (groups = await call("tool_groups")));
  void refresh();
  $effect(() => onUpdate(({ kind }) => (kind === "tools" || kind === "everything") && refresh()));
</script>

<section class="section">
  <div class="row">
    <h2 class="label grow">Tools</h2>
    <button class="link small" onclick={() => navigation.go({ page: "tools" })}>Add tools</button>
  </div>
  <div class="card">
    {#each groups as group (group.kind + group.title)}<ToolGroupRows {group} bind:spec />{/each}
    <div class="card-row">
      <Globe size={16} color="var(--muted)" />
      <strong>The provider's own search</strong>
      <span class="grow ellipsis muted">where it offers one</span>
      <input
        class="switch"
        type="checkbox"
        role="switch"
        aria-label="The provider's own search"
        bind:checked={spec.generation.web_search}
      />
    </div>
  </div>
  {#if !modelCallsTools && spec.tools.length > 0}
    <p class="muted small">This model cannot call tools, so it answers without them.</p>
  {/if}
</section>
