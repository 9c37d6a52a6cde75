<script lang="ts">
  import Folders from "@lucide/svelte/icons/folders";
  import MessageCircleDashed from "@lucide/svelte/icons/message-circle-dashed";
  import { untrack } from "svelte";
  import type { Recipient } from "../api/types";
  import { navigation, type Beginning } from "../app/navigation.svelte";
  import PageHeader from "../app/PageHeader.svelte";
  import { setup } from "../app/setup.svelte";
  import Composer from "../composer/Composer.svelte";
  import { Draft } from "../composer/draft.svelte";
  import Avatar from "../kit/Avatar.svelte";
  import FolderChip from "./FolderChip.svelte";

  let props: Beginning = $props();

  const start = untrack(() => ({ ...props }));
  const project = setup.projects.find(({ id }) => id === start.project);

  const draft = new Draft(null);
  draft.beginning = { folder: project?.folder ?? null, project: project?.id ?? null, temporary: !!start.temporary };
  const { beginning } = draft;
  let recipient = $state.raw<Recipient>({ agent: start.agent ?? project?.agent ?? null, model: null });
  const agent = $derived(setup.agent(recipient.agent));
</script>

<div class="page">
  <PageHeader bare>
    {#if project}<span class="chip" title="Project">
        <Folders size={14} /><bdi class="ellipsis">{project.name}</bdi>
      </span>{/if}
    <span class="grow"></span>
    <button
      class="temporary chip"
      aria-pressed={beginning.temporary}
      title="A temporary thread is erased when you leave it"
      onclick={() => (beginning.temporary = !beginning.temporary)}
    >
      <MessageCircleDashed size={14} />Temporary
    </button>
    {#if setup.worksWithFiles(recipient.agent)}<FolderChip
        folder={beginning.folder}
        onchange={(folder) => (beginning.folder = folder ?? project?.folder ?? null)}
      />{/if}
  </PageHeader>
  <div class="welcome column">
    {#if agent}
      <Avatar name={agent.name} colour={agent.colour} large />
      <h1 dir="auto">{agent.name}</h1>
      <p class="muted" dir="auto">
        {beginning.temporary
          ? "This thread is in no list or search, and is erased when you leave it."
          : agent.description || "Write a message to start a thread."}
      </p>
    {/if}
  </div>
  <Composer
    {draft}
    {recipient}
    onrecipient={(chosen) => (recipient = chosen)}
    onsent={(id) => navigation.openThread(id)}
  />
</div>

<style>
  .welcome {
    display: flex;
    flex: 1;
    flex-direction: column;
    align-items: center;
    justify-content: center;
    gap: 4px;
    overflow: hidden;
    font-size: 15px;
    text-align: center;
  }

  .temporary[aria-pressed="false"] {
    background: none;
    color: var(--muted);
  }

  .temporary[aria-pressed="true"] {
    background: var(--accent-soft);
    color: var(--accent);
  }

  h1 {
    margin-block-start: 8px;
    font-size: 22px;
    font-weight: 620;
    letter-spacing: -0.01em;
  }
</style>
