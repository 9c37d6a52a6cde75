<script lang="ts">
  import Download from "@lucide/svelte/icons/download";
  import Ellipsis from "@lucide/svelte/icons/ellipsis";
  import type { Thread } from "../api/types";
  import PageHeader from "../app/PageHeader.svelte";
  import { tokensAndCost, tokensInAndOut } from "../kit/format";
  import MenuButton from "../kit/MenuButton.svelte";
  import RenameInput from "../kit/RenameInput.svelte";
  import { exportMarkdown, rename, threadMenu } from "./actions";

  let { thread }: { thread: Thread } = $props();
  let renaming = $state(false);

  function renamed(title?: string): void {
    renaming = false;
    if (title) void rename(thread, title);
  }
</script>

<PageHeader>
  {#if renaming}
    <RenameInput label="Title" name={thread.title} ondone={renamed} />
  {:else}
    <h1 class="ellipsis" dir="auto" ondblclick={() => (renaming = true)}>{thread.title}</h1>
  {/if}
  <span class="spend muted small" title={tokensInAndOut(thread.spend)}>{tokensAndCost(thread.spend)}</span>
  <button
    class="icon-button"
    aria-label="Export as Markdown"
    title="Export as Markdown"
    onclick={() => exportMarkdown(thread)}
  >
    <Download size={16} />
  </button>
  <MenuButton label="Thread actions" items={() => threadMenu(thread, () => (renaming = true))}>
    <Ellipsis size={17} />
  </MenuButton>
</PageHeader>

<style>
  .spend {
    margin-inline: auto 4px;
    white-space: nowrap;
  }

  @media (width < 560px) {
    .spend {
      inline-size: 0;
      overflow: hidden;
    }
  }
</style>
