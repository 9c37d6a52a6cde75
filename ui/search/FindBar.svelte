<script lang="ts">
  import ChevronDown from "@lucide/svelte/icons/chevron-down";
  import ChevronUp from "@lucide/svelte/icons/chevron-up";
  import X from "@lucide/svelte/icons/x";
  import { call } from "../api/call";
  import type { Occurrences } from "../api/types";
  import { focus } from "../kit/focus";
  import { isComposing } from "../kit/keys";
  import type { OpenThread } from "../thread/open.svelte";

  let { open }: { open: OpenThread } = $props();
  let input: HTMLInputElement;
  let text = $state("");
  let found = $state.raw<Occurrences[]>();
  /** Counts through the matches of all messages. */
  let at = $state(0);

  const total = $derived(found?.reduce((sum, { count }) => sum + count, 0) ?? 0);
  const branch = $derived(open.snapshot?.branch);

  let latest = 0;

  async function find(): Promise<void> {
    const [asked, turn] = [text, ++latest];
    const all = await call("find", { thread: open.id, text: asked });
    if (turn !== latest) return;
    found = asked ? all : undefined;
    // The nearest at or above where the reader is.
    const here = open.target?.depth ?? open.messages.at(-1)?.depth ?? 0;
    const above = all.reduce((sum, { depth, count }) => sum + (depth <= here ? count : 0), 0);
    await go(Math.max(0, above - 1));
  }

  async function go(to: number): Promise<void> {
    let nth = (at = total && (to + total) % total);
    for (const { depth, count } of found ?? []) {
      if (nth < count) return open.aimAt({ depth, nth, marking: { kind: "letters", text } });
      nth -= count;
    }
    open.target = undefined;
  }

  $effect(() => {
    void [text, branch];
    void Promise.resolve().then(find);
  });

  $effect(() => {
    void open.finding;
    focus(input);
    input.select();
  });

  function close(): void {
    [open.finding, open.target] = [0, undefined];
    focus(document.querySelector<HTMLElement>("textarea[aria-label=Message]"));
  }

  function onkeydown(event: KeyboardEvent): void {
    if (isComposing(event)) return;
    if (event.key === "Enter") void go(at + (event.shiftKey ? -1 : 1));
    if (event.key === "Escape") close();
  }
</script>

<div class="find row" role="search">
  <input
    bind:this={input}
    bind:value={text}
    class="input compact"
    dir="auto"
    aria-label="Find in this thread"
    placeholder="Find in this thread"
    {onkeydown}
  />
  <span class="muted small" role="status">{total ? `${at + 1} of ${total}` : found ? "No match" : ""}</span>
  <button class="icon-button" aria-label="Previous match" title="Previous (Shift-Enter)" onclick={() => go(at - 1)}>
    <ChevronUp size={16} />
  </button>
  <button class="icon-button" aria-label="Next match" title="Next (Enter)" onclick={() => go(at + 1)}>
    <ChevronDown size={16} />
  </button>
  <button class="icon-button" aria-label="Close" title="Close (Esc)" onclick={close}><X size={16} /></button>
</div>

<style>
  .find {
    flex: none;
    justify-content: end;
    gap: 2px;
    padding: 6px 14px;
    border-block-end: 1px solid var(--line);
  }
  input.compact {
    flex: 0 1 280px;
  }
  span {
    min-inline-size: 84px;
    padding-inline: 8px;
    white-space: nowrap;
    font-variant-numeric: tabular-nums;
  }
</style>
