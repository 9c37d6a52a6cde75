<script lang="ts">
  import Avatar from "../kit/Avatar.svelte";
  import { isSubmit } from "../kit/keys";
  import type { MenuItem } from "../kit/menu";

  /** A list above the message box, which keeps the focus. */
  let { label, items }: { label: string; items: (MenuItem & { source?: string })[] } = $props();
  let active = $derived(items[0]);

  /** Returns whether the key was the list's. */
  export function take(event: KeyboardEvent): boolean {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!active) return false;
    if (step) active = items.at((items.indexOf(active) + step) % items.length);
    else if (isSubmit(event) || event.key === "Tab") active.action();
    else return false;
    return true;
  }
</script>

{#if items.length > 0}
  <div class="menu card" role="listbox" aria-label={label}>
    {#each items as item (item)}
      <button
        class="item"
        role="option"
        tabindex="-1"
        aria-selected={item === active}
        onclick={item.action}
        {@attach (option) => void (item === active && option.scrollIntoView({ block: "nearest" }))}
      >
        {#if item.colour}<Avatar name={item.label} colour={item.colour} />{/if}
        <bdi class="label">{item.label}</bdi>
        <span class="grow ellipsis muted" dir="auto">{item.note}</span>
        <span class="muted small">{item.source}</span>
      </button>
    {/each}
  </div>
{/if}

<style>
  .menu {
    max-block-size: 216px;
    padding: 5px;
    overflow-y: auto;
  }
  .item {
    border: 0;
  }
  [aria-selected="true"] {
    background: var(--selected);
  }
</style>
