<script lang="ts">
  import Bot from "@lucide/svelte/icons/bot";
  import Settings from "@lucide/svelte/icons/settings";
  import SquarePen from "@lucide/svelte/icons/square-pen";
  import Wrench from "@lucide/svelte/icons/wrench";
  import { navigation, type Place } from "../app/navigation.svelte";
  import { MODIFIER } from "../kit/keys";
  import ThreadList from "./ThreadList.svelte";

  const current = (page: Place["page"]) => (navigation.place.page === page ? "page" : undefined);
</script>

{#if navigation.drawerOpen}
  <button class="scrim" aria-label="Hide the sidebar" onclick={() => (navigation.drawerOpen = false)}></button>
{/if}
<nav aria-label="Main" class={{ open: navigation.drawerOpen }}>
  <div class="fixed">
    <button class="item" onclick={() => navigation.go({ page: "new" })}>
      <SquarePen size={16} />
      <span class="grow">New thread</span>
      <kbd class="muted" aria-hidden="true">{MODIFIER} N</kbd>
    </button>
  </div>
  <ThreadList />
  <div class="fixed">
    <button class="item" aria-current={current("agents")} onclick={() => navigation.go({ page: "agents" })}>
      <Bot size={16} />Agents
    </button>
    <button class="item" aria-current={current("tools")} onclick={() => navigation.go({ page: "tools" })}>
      <Wrench size={16} />Tools
    </button>
    <button class="item" aria-current={current("settings")} onclick={() => navigation.go({ page: "settings" })}>
      <Settings size={16} />Settings
    </button>
  </div>
</nav>

<style>
  nav {
    display: flex;
    flex: none;
    flex-direction: column;
    inline-size: min(var(--sidebar), 30%);
    border-inline-end: 1px solid var(--line);
    background: var(--side);
    contain: strict;
  }

  .fixed {
    padding: 10px;
  }

  .fixed:last-child {
    border-block-start: 1px solid var(--line);
  }

  kbd {
    font: inherit;
    font-size: 11.5px;
  }

  .scrim {
    display: none;
  }

  @media (width < 700px) {
    nav {
      position: fixed;
      z-index: 2;
      inset-block: 0;
      inline-size: var(--sidebar);
    }

    nav:not(.open) {
      display: none;
    }

    .scrim {
      position: fixed;
      z-index: 2;
      inset: 0;
      display: block;
      inline-size: 100%;
      background: #0006;
    }
  }
</style>
