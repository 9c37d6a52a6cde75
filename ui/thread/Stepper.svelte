<script lang="ts">
  import ChevronLeft from "@lucide/svelte/icons/chevron-left";
  import ChevronRight from "@lucide/svelte/icons/chevron-right";
  import { tick } from "svelte";
  import { call } from "../api/call";
  import type { Fork } from "../api/types";
  import { focus } from "../kit/focus";
  import type { OpenThread } from "./open.svelte";

  let { open, fork }: { open: OpenThread; fork: Fork } = $props();

  async function step(by: number): Promise<void> {
    const [thread, { depth, index }] = [open, fork];
    await call("take_way", { thread: thread.id, depth, index: index + by });
    await thread.refresh();
    await tick();
    // These buttons went with their message.
    const buttons = document.querySelectorAll<HTMLElement>(`[data-stepper="${depth}"] button:enabled`);
    focus([...buttons].at(by > 0 ? -1 : 0), { preventScroll: true });
  }
</script>

<span class="row muted small" role="group" aria-label="Branches" data-stepper={fork.depth}>
  <button
    class="icon-button"
    aria-label="Previous branch"
    disabled={fork.index === 0 || !!open.liveRun}
    onclick={() => step(-1)}
  >
    <ChevronLeft size={15} />
  </button>
  {fork.index + 1} / {fork.count}
  <button
    class="icon-button"
    aria-label="Next branch"
    disabled={fork.index === fork.count - 1 || !!open.liveRun}
    onclick={() => step(1)}
  >
    <ChevronRight size={15} />
  </button>
</span>

<style>
  span {
    flex: none;
    gap: 0;
    font-variant-numeric: tabular-nums;
  }
  button {
    inline-size: 24px;
    block-size: 24px;
    margin-block: -2px;
  }
  button:disabled {
    background: none;
    opacity: 0.35;
  }
</style>
