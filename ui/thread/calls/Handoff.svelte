<script lang="ts">
  import { call } from "../../api/call";
  import type { Handoff } from "../../api/types";
  import { navigation } from "../../app/navigation.svelte";
  import { setup } from "../../app/setup.svelte";
  import Avatar from "../../kit/Avatar.svelte";

  let { handoff }: { handoff: Handoff } = $props();

  const thread = $derived(navigation.place.page === "thread" ? navigation.place.open.snapshot?.thread : undefined);
  const back = $derived(thread?.agent === handoff.to ? setup.agents.find(({ id }) => id === handoff.from) : undefined);
</script>

<p class="row muted small">
  Handed over to <Avatar name={handoff.name} colour={handoff.colour} /><bdi class="label ellipsis">{handoff.name}</bdi>
  {#if thread && back}
    <button
      class="link ellipsis"
      onclick={() =>
        call("change_threads", { ids: [thread.id], change: { recipient: { agent: back.id, model: null } } })}
    >
      Back to <bdi>{back.name}</bdi>
    </button>
  {/if}
</p>

<style>
  p {
    margin-block: 14px 4px;
    white-space: nowrap;
  }
  p::before,
  p::after {
    flex: 1;
    border-block-start: 1px solid var(--line);
    content: "";
  }
  .label {
    color: var(--text);
  }
</style>
