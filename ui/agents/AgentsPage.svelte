<script lang="ts">
  import Plus from "@lucide/svelte/icons/plus";
  import { call } from "../api/call";
  import type { AgentId } from "../api/types";
  import { navigation } from "../app/navigation.svelte";
  import PageHeader from "../app/PageHeader.svelte";
  import { setup } from "../app/setup.svelte";
  import Avatar from "../kit/Avatar.svelte";
  import AgentPage from "./AgentPage.svelte";

  let { id }: { id?: AgentId } = $props();
  let added = $state<AgentId>();

  const current = $derived(setup.agent(id ?? null));

  // Making another agent the default must not change the page.
  $effect(() => {
    if (current && current.id !== id) navigation.go({ page: "agents", id: current.id });
  });

  async function add(): Promise<void> {
    added = (await call("add_agent")).id;
    await setup.refresh();
    navigation.go({ page: "agents", id: added });
  }
</script>

<nav aria-label="Agents">
  <div class="top row">
    <h2 class="label grow">Agents</h2>
    <button class="icon-button" aria-label="New agent" title="New agent" onclick={add}><Plus size={17} /></button>
  </div>
  <div class="list">
    {#each setup.agents as agent (agent.id)}
      <button
        class="item"
        aria-current={agent.id === current?.id ? "page" : undefined}
        title={agent.name}
        onclick={() => navigation.go({ page: "agents", id: agent.id })}
      >
        <Avatar name={agent.name} colour={agent.colour} />
        <span class="words grow">
          <span class="row">
            <span class="ellipsis" dir="auto">{agent.name}</span>
            {#if agent.is_default}<span class="badge">Default</span>{/if}
          </span>
          <span class="note ellipsis muted small">
            <bdi>{agent.description || agent.model?.model || "No model yet"}</bdi>
          </span>
        </span>
      </button>
    {/each}
  </div>
</nav>
{#if current}
  {#key current.id}<AgentPage agent={current} isNew={current.id === added} />{/key}
{:else}
  <div class="page">
    <PageHeader />
    <div class="empty column stack">
      <h1>No agents yet</h1>
      <p class="muted">An agent is a model with instructions and tools of its own.</p>
      <button class="button primary" onclick={add}>Create an agent</button>
    </div>
  </div>
{/if}

<style>
  nav {
    display: flex;
    flex: none;
    flex-direction: column;
    inline-size: 236px;
    border-inline-end: 1px solid var(--line);
  }

  .top {
    flex: none;
    block-size: 50px;
    padding-inline: 20px 12px;
  }

  .list {
    padding-inline: 10px;
    overflow-y: auto;
  }

  .item {
    block-size: 50px;
  }

  .note {
    display: block;
    font-weight: var(--weight);
  }

  .badge {
    padding-inline: 6px;
    border-radius: 8px;
    background: var(--accent-soft);
    color: var(--accent);
    font-size: 11px;
    font-weight: 550;
  }

  .empty {
    flex: 1;
    align-items: center;
    justify-content: center;
    gap: 10px;
  }

  h1 {
    font-size: 20px;
  }

  @media (width < 1000px) {
    nav {
      inline-size: 55px;
    }

    h2,
    .words {
      display: none;
    }

    .top {
      padding-inline: 13px;
    }

    .list {
      padding-inline: 6px;
    }

    .item {
      block-size: 42px;
    }
  }
</style>
