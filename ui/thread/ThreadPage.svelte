<script lang="ts">
  import { untrack } from "svelte";
  import { call } from "../api/call";
  import type { Recipient, ThreadId } from "../api/types";
  import { onUpdate } from "../api/updates";
  import { navigation } from "../app/navigation.svelte";
  import PageHeader from "../app/PageHeader.svelte";
  import Composer from "../composer/Composer.svelte";
  import Queue from "../composer/Queue.svelte";
  import { Draft } from "../composer/draft.svelte";
  import Problem from "../kit/Problem.svelte";
  import { restore } from "./actions";
  import MessageList from "./MessageList.svelte";
  import { OpenThread } from "./open.svelte";
  import ThreadHeader from "./ThreadHeader.svelte";

  let { id, remembered = false }: { id: ThreadId; remembered?: boolean } = $props();

  const open = new OpenThread(untrack(() => id));
  const draft = new Draft(open.id);
  let list = $state<MessageList>();

  const snapshot = $derived(open.snapshot);
  const thread = $derived(snapshot?.thread);
  const isGone = $derived(open.failure?.code === "not_found");
  const isUnread = $derived(thread?.unread);

  $effect(() => onUpdate((update) => open.take(update)));
  $effect(() => {
    if (isUnread) void call("change_thread", { id: open.id, change: { unread: false } });
  });
  $effect(() => {
    if (remembered && (isGone || thread?.trashed_at)) navigation.go({ page: "new" });
  });

  function changeRecipient(recipient: Recipient): void {
    void call("change_thread", { id: open.id, change: { recipient } });
  }
</script>

<div class="page">
  {#if thread && !isGone}<ThreadHeader {thread} />{:else}<PageHeader />{/if}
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
    <MessageList bind:this={list} {open} {snapshot} />
    {#if thread.trashed_at}
      <p class="trouble column row">
        <span class="grow muted">This thread is in the trash.</span>
        <button class="button" onclick={() => restore(thread)}>Restore</button>
      </p>
    {:else}
      <Queue thread={thread.id} queue={snapshot.queue} {draft} />
      <Composer
        {draft}
        recipient={{ agent: thread.agent, model: thread.model }}
        run={open.liveRun}
        context={snapshot.context}
        onrecipient={changeRecipient}
        onsent={() => list?.toEnd()}
      />
    {/if}
  {/if}
</div>

<style>
  .trouble {
    margin-block: 16px;
  }
</style>
