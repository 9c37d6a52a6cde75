<script lang="ts">
  import Bot from "@lucide/svelte/icons/bot";
  import Folders from "@lucide/svelte/icons/folders";
  import History from "@lucide/svelte/icons/history";
  import Search from "@lucide/svelte/icons/search";
  import Settings from "@lucide/svelte/icons/settings";
  import SquarePen from "@lucide/svelte/icons/square-pen";
  import Wrench from "@lucide/svelte/icons/wrench";
  import { later } from "../app/later.svelte";
  import { navigation, type Place } from "../app/navigation.svelte";
  import { setup } from "../app/setup.svelte";
  import Jobs from "../history/Jobs.svelte";
  import { MODIFIER } from "../kit/keys";

  const project = $derived(navigation.place.page === "project" ? navigation.place.id : null);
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
    <button class="item" onclick={() => later.showPalette()}>
      <Search size={16} /><span class="grow">Search</span><kbd class="muted" aria-hidden="true">{MODIFIER} K</kbd>
    </button>
  </div>
  {#if setup.projects.length > 0}
    <section aria-label="Projects">
      {#each setup.projects as { id, name } (id)}
        <button
          class="item"
          aria-current={id === project ? "page" : undefined}
          onclick={() => navigation.go({ page: "project", id })}
        >
          <Folders size={16} /><bdi class="ellipsis">{name}</bdi>
        </button>
      {/each}
    </section>
  {/if}
  {#if later.parts}<later.parts.ThreadList />{:else}<div class="grow"></div>{/if}
  <div class="fixed">
    <Jobs />
    <button
      class="item"
      aria-current={current("history")}
      onclick={() => navigation.go({ page: "history", tab: "all" })}
    >
      <History size={16} />History
    </button>
    <button class="item" aria-current={current("agents")} onclick={() => navigation.go({ page: "agents" })}>
      <Bot size={16} />Agents
    </button>
    <button class="item" aria-current={current("tools")} onclick={() => navigation.go({ page: "tools" })}>
      <Wrench size={16} />Tools
    </button>
    <button
      class="item"
      aria-current={current("settings") ?? current("usage")}
      onclick={() => navigation.go({ page: "settings" })}
    >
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

  section {
    flex: none;
    max-block-size: 24%;
    padding-inline: 10px 0;
    overflow-y: scroll;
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
