<script lang="ts">
  import { untrack } from "svelte";
  import { MediaQuery } from "svelte/reactivity";
  import { call } from "../api/call";
  import type { Recipient } from "../api/types";
  import { later } from "../app/later.svelte";
  import { navigation } from "../app/navigation.svelte";
  import PageHeader from "../app/PageHeader.svelte";
  import Composer from "../composer/Composer.svelte";
  import Queue from "../composer/Queue.svelte";
  import Drawer from "../kit/Drawer.svelte";
  import Problem from "../kit/Problem.svelte";

  import { restore } from "./actions";
  import type MessageList from "./MessageList.svelte";
  import type { OpenThread } from "./open.svelte";
  import ThreadHeader from "./ThreadHeader.svelte";

  let { open }: { open: OpenThread } = $props();
  let list = $state<MessageList>();

  const snapshot = $derived(open.snapshot);
  const thread = $derived(snapshot?.thread);
  const isGone = $derived(open.failure?.code === "not_found");
  const isUnread = $derived(thread?.unread);
  const isNarrow = new MediaQuery("width < 1040px");
  const closePanel = () => (open.inspected = undefined);

  // Behind the drawer, the find bar could not take the focus.
  $effect.pre(() => {
    if (open.finding) untrack(() => isNarrow.current && closePanel());
  });

  $effect(() => {
    if (isUnread) void call("change_threads", { ids: [open.id], change: { unread: false } });
  });

  function changeRecipient(recipient: Recipient): void {
    void call("change_threads", { ids: [open.id], change: { recipient } });
  }
</script>

<div class="page">
  {#if snapshot && thread && !isGone}<ThreadHeader {open} {thread} grants={snapshot.grants} />{:else}<PageHeader />{/if}
  {#if open.failure}
    <div class="trouble column">
      <Problem failure={open.failure}>
        {#if isGone}
          <button class="button" onclick={() => navigation.go({ page: "new" })}>Start a new thread</button>
        {:else}
          <button class="button" onclick={() => (snapshot ? open.refresh() : open.showEnd())}>Try again</button>
        {/if}
      </Problem>
    </div>
  {/if}
  {#if snapshot && thread && !isGone}
    {#if later.parts}
      {#if open.finding}<later.parts.FindBar {open} />{/if}
      <later.parts.MessageList bind:this={list} {open} {snapshot} />{:else}<div class="grow"></div>{/if}
    {#if thread.trashed_at}
      <p class="trouble column row">
        <span class="grow muted">This thread is in the trash.</span>
        <button class="button" onclick={() => restore([thread.id])}>Restore</button>
      </p>
    {:else}
      <Queue thread={thread.id} queue={snapshot.queue} draft={open.draft} />
      <Composer
        draft={open.draft}
        recipient={{ agent: thread.agent, model: thread.model }}
        run={open.liveRun}
        context={snapshot.context}
        onrecipient={changeRecipient}
        onsent={() => list?.toEnd()}
      />
    {/if}
  {:else if !open.failure}
    <p class="trouble column muted" role="status">Opening the thread…</p>
  {/if}
</div>
{#if open.inspected && !isGone && later.parts}
  {const { RunPanel } = later.parts}
  {const id = $derived(open.inspected === "latest" ? snapshot?.last_run?.id : open.inspected)}
  {#snippet panel(onclose: () => void)}{#key id}<RunPanel {id} {onclose} />{/key}{/snippet}
  {#if isNarrow.current}
    <Drawer label="Run panel" onclose={closePanel} children={panel} />
  {:else}
    {@render panel(closePanel)}
  {/if}
{/if}

<style>
  .trouble {
    margin-block: 16px;
  }
</style>
