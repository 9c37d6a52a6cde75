<script lang="ts">
  import type { Placement } from "@floating-ui/dom";
  import type { Snippet } from "svelte";
  import type { MenuItem } from "./menu";
  import Menu from "./Menu.svelte";

  interface Props {
    label: string;
    items: () => MenuItem[];
    class?: string;
    placement?: Placement;
    children: Snippet;
  }

  let { label, items, class: look = "icon-button", placement, children }: Props = $props();
  let anchor = $state<HTMLElement>();
</script>

<button
  class={look}
  type="button"
  aria-label={label}
  title={label}
  aria-haspopup="menu"
  aria-expanded={!!anchor}
  onclick={(event) => (anchor = event.currentTarget)}
>
  {@render children()}
</button>
{#if anchor}<Menu {anchor} {label} items={items()} {placement} onclose={() => (anchor = undefined)} />{/if}
