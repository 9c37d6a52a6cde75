<script lang="ts">
  import ChevronRight from "@lucide/svelte/icons/chevron-right";
  import type { AgentSpec, Approval, ToolGrant, ToolGroup } from "../api/types";
  import { ICONS } from "../tools/icons";

  let { group, spec = $bindable() }: { group: ToolGroup; spec: AgentSpec } = $props();
  let open = $state(false);

  const Icon = $derived(ICONS[group.kind]);
  const inGroup = (tool: string) =>
    group.key
      ? tool === group.key || tool.startsWith(`${group.key}/`)
      : group.tools.some((member) => member.tool === tool);
  const granted = (tool: string | null) => spec.tools.find((grant) => grant.tool === tool)?.approval;
  const approvalOf = (tool: string) => granted(tool) ?? granted(group.key) ?? "off";
  const approvals = $derived([
    ...new Set(spec.tools.filter(({ tool }) => inGroup(tool)).map(({ approval }) => approval)),
  ]);
  const isOn = $derived(approvals.some((approval) => approval !== "off"));
  const isWhole = $derived(
    approvals.length === 1 && group.tools.every(({ tool }) => approvalOf(tool) === approvals[0]),
  );

  function replace(goes: (tool: string) => boolean, grants: ToolGrant[]): void {
    spec.tools = [...spec.tools.filter(({ tool }) => !goes(tool)), ...grants];
    const choice = spec.generation.tool_choice;
    if (choice.kind === "tool" && !granted(choice.name)) spec.generation.tool_choice = { kind: "auto" };
  }

  /** Without an approval, each tool gets its usual one. */
  function giveAll(approval?: Approval): void {
    const usual: ToolGrant[] = group.key ? [{ tool: group.key, approval: "ask" }] : group.tools;
    replace(
      inGroup,
      usual.map((grant) => ({ ...grant, approval: approval ?? grant.approval })),
    );
  }

  function giveOne(tool: string, approval: Approval): void {
    replace((other) => other === tool, approval === (granted(group.key) ?? "off") ? [] : [{ tool, approval }]);
  }
</script>

<div class="card-row">
  <Icon size={16} color="var(--muted)" />
  <strong class="ellipsis" dir="auto">{group.title}</strong>
  <span class="grow ellipsis muted"><bdi class="cut">{group.note}</bdi></span>
  {#if isOn}
    {#if group.tools.length > 1}
      <button
        class={["icon-button", { open }]}
        aria-label="Each tool: {group.title}"
        title="Each tool"
        aria-expanded={open}
        onclick={() => (open = !open)}
      >
        <ChevronRight size={16} />
      </button>
    {/if}
    <select
      class="input compact small"
      aria-label="Approval: {group.title}"
      bind:value={() => (isWhole ? approvals[0] : undefined), giveAll}
    >
      <option value="allow">Always</option>
      <option value="ask">Ask</option>
      {#if !isWhole}<option value={undefined} disabled>Mixed</option>{/if}
    </select>
  {/if}
  <input
    class="switch"
    type="checkbox"
    role="switch"
    aria-label={group.title}
    bind:checked={() => isOn, (on) => (on ? giveAll() : replace(inGroup, []))}
  />
</div>
{#if open && isOn}
  <div class="each">
    {#each group.tools as { tool } (tool)}
      {const name = $derived(group.key ? tool.slice(group.key.length + 1) : tool)}
      <label class="row">
        <span class="verbatim grow">{name}</span>
        <select
          class="input compact small"
          aria-label="Approval: {name}"
          bind:value={() => approvalOf(tool), (approval) => giveOne(tool, approval)}
        >
          <option value="allow">Always</option>
          <option value="ask">Ask</option>
          <option value="off">Off</option>
        </select>
      </label>
    {/each}
  </div>
{/if}

<style>
  .open :global(svg) {
    rotate: 90deg;
  }

  .each {
    display: grid;
    gap: 4px;
    padding-block: 0 8px;
    padding-inline: 38px 54px;
    border: 0;
  }
</style>
