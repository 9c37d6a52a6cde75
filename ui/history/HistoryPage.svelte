<script lang="ts">
  import { navigation, type HistoryTab } from "../app/navigation.svelte";
  import PageHeader from "../app/PageHeader.svelte";
  import { overlay } from "../kit/overlay.svelte";
  import MoveDialog from "../projects/MoveDialog.svelte";
  import StorageTab from "./StorageTab.svelte";
  import ThreadTable from "./ThreadTable.svelte";
  import { exportThreads, importThreads } from "./transfers";

  let { tab }: { tab: HistoryTab } = $props();

  const TABS = [
    ["all", "All threads"],
    ["archived", "Archived"],
    ["trash", "Trash"],
    ["storage", "Storage"],
  ] as const;
  const EMPTY = {
    all: "No threads yet. Start one, or import yours from ChatGPT, Claude or Open WebUI.",
    archived: "Nothing is archived. An archived thread leaves the sidebar, and is still searched.",
    trash: "Empty. Deleted threads stay here for 30 days, and are then erased.",
  };
</script>

<div class="page">
  <PageHeader>
    <h1 class="grow">History</h1>
    <button class="button" onclick={() => overlay.show(MoveDialog, { threads: [] })}>New project…</button>
    <button class="button" onclick={importThreads}>Import…</button>
    <button class="button" onclick={() => exportThreads("all")}>Export all…</button>
  </PageHeader>
  <div class="page-body">
    <div class="column stack">
      <nav class="row" aria-label="History">
        {#each TABS as [name, title] (name)}
          <button
            class="item"
            aria-current={name === tab ? "page" : undefined}
            onclick={() => navigation.go({ page: "history", tab: name })}
          >
            {title}
          </button>
        {/each}
      </nav>
      {#if tab === "storage"}<StorageTab />{:else}{#key tab}<ThreadTable shelf={tab} empty={EMPTY[tab]} />{/key}{/if}
    </div>
  </div>
</div>

<style>
  nav {
    gap: 2px;
  }
  .item {
    inline-size: auto;
  }
</style>
