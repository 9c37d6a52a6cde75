<script lang="ts">
  import Globe from "@lucide/svelte/icons/globe";
  import Wrench from "@lucide/svelte/icons/wrench";
  import { call } from "../api/call";
  import type { AgentSpec, ToolInfo } from "../api/types";

  let { spec = $bindable(), modelCallsTools }: { spec: AgentSpec; modelCallsTools: boolean } = $props();

  function give(tool: ToolInfo, given: boolean): void {
    const others = spec.tools.filter((grant) => grant.tool !== tool.name);
    spec.tools = given ? [...others, { tool: tool.name, approval: tool.default_approval }] : others;
    const choice = spec.generation.tool_choice;
    if (!given && choice.kind === "tool" && choice.name === tool.name) spec.generation.tool_choice = { kind: "auto" };
  }
</script>

<section class="section">
  <h2 class="label">Tools</h2>
  <div class="card">
    {#await call("tools") then tools}
      {#each tools as tool (tool.name)}
        {const grant = $derived(spec.tools.find((grant) => grant.tool === tool.name))}
        <div class="card-row">
          <Wrench size={16} color="var(--muted)" />
          <strong>{tool.title}</strong>
          <span class="grow ellipsis muted">{tool.note}</span>
          {#if grant}
            <select class="input compact small" aria-label="Approval: {tool.title}" bind:value={grant.approval}>
              <option value="allow">Always</option>
              <option value="ask">Ask</option>
            </select>
          {/if}
          <input
            class="switch"
            type="checkbox"
            role="switch"
            aria-label={tool.title}
            bind:checked={() => !!grant, (given) => give(tool, given)}
          />
        </div>
      {/each}
    {/await}
    <div class="card-row">
      <Globe size={16} color="var(--muted)" />
      <strong>Search the web</strong>
      <span class="grow ellipsis muted">by the service itself, where it offers that</span>
      <input
        class="switch"
        type="checkbox"
        role="switch"
        aria-label="Search the web"
        bind:checked={spec.generation.web_search}
      />
    </div>
  </div>
  {#if !modelCallsTools && spec.tools.length > 0}
    <p class="muted small">This model cannot call tools, so it answers without them.</p>
  {/if}
</section>
