<script lang="ts">
  import type { Diff } from "../api/types";

  let { diff }: { diff: Diff } = $props();

  const MARKS = { same: "", removed: "−", added: "+", gap: "" };
  /** Thousands of lines at once would stall the window, so they come as the reader scrolls. */
  const STEP = 150;
  let shown = $state(STEP);

  function onscroll({ currentTarget: box }: { currentTarget: HTMLElement }): void {
    if (box.scrollHeight - box.scrollTop < 3 * box.clientHeight) shown += STEP;
  }
</script>

<div>
  {#if diff.lines.length > 0}
    <!-- svelte-ignore a11y_no_noninteractive_tabindex (a region that scrolls has to take the keyboard) -->
    <div class="lines verbatim" role="group" aria-label="Changes" tabindex="0" {onscroll}>
      {#each diff.lines.slice(0, shown) as { kind, text }, index (index)}
        <div class={kind}><span class="mark">{MARKS[kind]}</span><span class="text">{text}</span></div>
      {/each}
    </div>
  {/if}
  {#if diff.remark}<p class="remark muted small">{diff.remark}</p>{/if}
</div>

<style>
  .lines {
    max-block-size: 380px;
    padding-block: 8px;
    overflow-y: auto;
    outline-offset: -2px;
  }

  .lines > div {
    display: flex;
    min-block-size: 1.6em;
    padding-inline: 12px;
  }

  .mark {
    flex: none;
    inline-size: 2ch;
    -webkit-user-select: none;
    user-select: none;
  }

  .text {
    min-inline-size: 0;
  }

  .same,
  .gap {
    color: var(--muted);
  }

  .gap {
    background: var(--sunken);
  }

  .removed {
    background: var(--bad-soft);
  }

  .added {
    background: var(--ok-soft);
  }

  .remark {
    padding: 8px 12px;
  }
</style>
