<script lang="ts">
  import Download from "@lucide/svelte/icons/download";
  import Ellipsis from "@lucide/svelte/icons/ellipsis";
  import Folders from "@lucide/svelte/icons/folders";
  import MessageCircleDashed from "@lucide/svelte/icons/message-circle-dashed";
  import PanelRight from "@lucide/svelte/icons/panel-right";
  import ShieldCheck from "@lucide/svelte/icons/shield-check";
  import { call } from "../api/call";
  import type { ShownGrant, Thread } from "../api/types";
  import { navigation } from "../app/navigation.svelte";
  import PageHeader from "../app/PageHeader.svelte";
  import { setup } from "../app/setup.svelte";
  import { exportThreads } from "../history/transfers";
  import { tokensAndCost, tokensInAndOut } from "../kit/format";
  import MenuButton from "../kit/MenuButton.svelte";
  import RenameInput from "../kit/RenameInput.svelte";
  import { rename, threadMenu } from "./actions";
  import FolderChip from "./FolderChip.svelte";
  import Grants from "./Grants.svelte";
  import type { OpenThread } from "./open.svelte";

  let { open, thread, grants }: { open: OpenThread; thread: Thread; grants: ShownGrant[] } = $props();
  let showsGrants = $state(false);
  let renaming = $state(false);

  const project = $derived(setup.projects.find(({ id }) => id === thread.project));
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
  {#if thread.temporary}<span class="chip unshrunk" title="It is erased when you leave it">
      <MessageCircleDashed size={14} />Temporary
    </span>{/if}
  {#if thread.archived}<span class="chip unshrunk">Archived</span>{/if}
  {#if project}<button
      class="chip"
      title="Project: {project.name}"
      onclick={() => navigation.go({ page: "project", id: project.id })}
    >
      <Folders size={14} /><bdi class="project ellipsis">{project.name}</bdi>
    </button>{/if}
  {#if grants.length > 0}
    <button class="chip unshrunk" title="Allowed in this thread" onclick={() => (showsGrants = true)}>
      <ShieldCheck size={14} />{grants.length} allowed
    </button>
  {/if}
  {#if thread.folder || setup.worksWithFiles(thread.agent)}
    <FolderChip
      folder={thread.folder}
      thread={thread.id}
      onchange={(folder) => call("change_threads", { ids: [thread.id], change: { folder } })}
    />
  {/if}
  <button
    class="icon-button"
    aria-label="Export"
    title="Export"
    onclick={() => exportThreads({ threads: [thread.id] })}
  >
    <Download size={16} />
  </button>
  <button
    class="icon-button"
    aria-label="Run panel"
    title="Run panel"
    aria-expanded={!!open.inspected}
    onclick={() => (open.inspected = open.inspected ? undefined : "latest")}
  >
    <PanelRight size={16} />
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

  @media (width < 900px) {
    .spend {
      inline-size: 0;
      overflow: hidden;
    }

    .project {
      display: none;
    }

    .chip {
      flex: none;
    }
  }
</style>
