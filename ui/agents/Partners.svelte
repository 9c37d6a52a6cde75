<script lang="ts">
  import type { AgentId, AgentSpec } from "../api/types";
  import { setup } from "../app/setup.svelte";
  import Avatar from "../kit/Avatar.svelte";

  let { id, spec = $bindable() }: { id: AgentId; spec: AgentSpec } = $props();

  const WAYS = ["No", "Can take over", "Can be consulted", "Both"];
  const others = $derived(setup.agents.filter((agent) => agent.id !== id));

  const wayWith = (other: AgentId) => Number(spec.handoffs.includes(other)) + 2 * Number(spec.consults.includes(other));

  function choose(other: AgentId, way: number): void {
    const listed = (ids: AgentId[], isIn: number) => [...ids.filter((one) => one !== other), ...(isIn ? [other] : [])];
    [spec.handoffs, spec.consults] = [listed(spec.handoffs, way & 1), listed(spec.consults, way & 2)];
  }
</script>

{#if others.length > 0}
  <section class="section">
    <h2 class="label">Works with</h2>
    <div class="card">
      {#each others as { id, name, colour, description } (id)}
        <div class="card-row">
          <Avatar {name} {colour} /><bdi class="ellipsis">{name}</bdi>
          <span class="grow ellipsis muted"><bdi class="cut">{description}</bdi></span>
          <select
            class="input compact"
            aria-label="Works with {name}"
            bind:value={() => wayWith(id), (way) => choose(id, way)}
          >
            {#each WAYS as label, way (way)}<option value={way}>{label}</option>{/each}
          </select>
        </div>
      {/each}
    </div>
  </section>
{/if}
