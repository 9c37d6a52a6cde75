<script lang="ts">
  import { untrack } from "svelte";
  import type { AgentId, Recipient } from "../api/types";
  import { navigation } from "../app/navigation.svelte";
  import PageHeader from "../app/PageHeader.svelte";
  import { setup } from "../app/setup.svelte";
  import Composer from "../composer/Composer.svelte";
  import { Draft } from "../composer/draft.svelte";
  import Avatar from "../kit/Avatar.svelte";
  import FolderChip from "./FolderChip.svelte";

  let { agent: first }: { agent: AgentId | null } = $props();

  const draft = new Draft(null);
  let recipient = $state.raw<Recipient>({ agent: untrack(() => first), model: null });
  const agent = $derived(setup.agent(recipient.agent));
</script>

<div class="page">
  <PageHeader bare>
    <span class="grow"></span>
    {#if setup.worksWithFiles(recipient.agent)}<FolderChip
        folder={draft.folder}
        onchange={(folder) => (draft.folder = folder)}
      />{/if}
  </PageHeader>
  <div class="welcome column">
    {#if agent}
      <Avatar name={agent.name} colour={agent.colour} size={44} />
      <h1 dir="auto">{agent.name}</h1>
      <p class="muted" dir="auto">{agent.description || "Write a message to start a thread."}</p>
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

  h1 {
    margin-block-start: 8px;
    font-size: 22px;
    font-weight: 620;
    letter-spacing: -0.01em;
  }
</style>
