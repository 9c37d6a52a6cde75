<script lang="ts">
  import Download from "@lucide/svelte/icons/download";
  import Ellipsis from "@lucide/svelte/icons/ellipsis";
  import ShieldCheck from "@lucide/svelte/icons/shield-check";
  import { call } from "../api/call";
  import type { ShownGrant, Thread } from "../api/types";
  import PageHeader from "../app/PageHeader.svelte";
  import { setup } from "../app/setup.svelte";
  import { tokensAndCost, tokensInAndOut } from "../kit/format";
  import MenuButton from "../kit/MenuButton.svelte";
  import RenameInput from "../kit/RenameInput.svelte";
  import { exportMarkdown, rename, threadMenu } from "./actions";
  import FolderChip from "./FolderChip.svelte";
  import Grants from "./Grants.svelte";

  let { thread, grants }: { thread: Thread; grants: ShownGrant[] } = $props();
  let showsGrants = $state(false);
  let renaming = $state(false);

  const permissions = { label: "Allowed in this thread…", icon: ShieldCheck, action: () => (showsGrants = true) };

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
  {#if grants.length > 0}
    <button class="grants chip" title="Allowed in this thread" onclick={() => (showsGrants = true)}>
      <ShieldCheck size={14} />{grants.length} allowed
    </button>
  {/if}
  {#if thread.folder || setup.worksWithFiles(thread.agent)}
    <FolderChip
      folder={thread.folder}
      thread={thread.id}
      onchange={(folder) => call("change_thread", { id: thread.id, change: { folder } })}
    />
  {/if}
  <button
    class="icon-button"
    aria-label="Export as Markdown"
    title="Export as Markdown"
    onclick={() => exportMarkdown(thread)}
  >
    <Download size={16} />
  </button>
  <MenuButton
    label="Thread actions"
    items={() => threadMenu(thread, () => (renaming = true)).toSpliced(-1, 0, permissions)}
  >
    <Ellipsis size={17} />
  </MenuButton>
</PageHeader>
{#if showsGrants}<Grants thread={thread.id} {grants} onclose={() => (showsGrants = false)} />{/if}

<style>
  .spend {
    margin-inline: auto 4px;
    white-space: nowrap;
  }

  .grants {
    flex: none;
  }

  @media (width < 900px) {
    .spend {
      inline-size: 0;
      overflow: hidden;
    }
  }
</style>
