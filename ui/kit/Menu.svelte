<script lang="ts">
  import type { Placement } from "@floating-ui/dom";
  import Check from "@lucide/svelte/icons/check";
  import Avatar from "./Avatar.svelte";
  import { focus } from "./focus";
  import type { MenuItem } from "./menu";
  import Popup from "./Popup.svelte";

  interface Props {
    anchor: HTMLElement;
    label: string;
    items: MenuItem[];
    placement?: Placement;
    onclose: () => void;
  }

  let { anchor, label, items, placement = "bottom-end", onclose }: Props = $props();
  let popup: Popup;

  function choose(item: MenuItem): void {
    popup.close();
    item.action();
  }

  function onkeydown(event: KeyboardEvent & { currentTarget: HTMLElement }): void {
    const buttons = [...event.currentTarget.querySelectorAll("button")];
    const at = buttons.findIndex((button) => button === document.activeElement);
    const next = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: -1 }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    focus(buttons.at(next % buttons.length));
  }
</script>

<Popup bind:this={popup} {anchor} {placement} {onclose}>
  <div role="menu" aria-label={label} {onkeydown} tabindex={undefined}>
    {#each items as item, index (index)}
      <button
        class={["item", { danger: item.danger }]}
        type="button"
        role={item.chosen === undefined ? "menuitem" : "menuitemradio"}
        aria-checked={item.chosen}
        onclick={() => choose(item)}
      >
        {#if item.colour}<Avatar name={item.label} colour={item.colour} />{:else if item.icon}<item.icon
            size={16}
          />{/if}
        <span class="ellipsis" dir="auto">{item.label}</span>
        <span class="grow ellipsis muted small" dir="auto">{item.note}</span>
        {#if item.chosen}<Check size={16} />{/if}
      </button>
    {/each}
  </div>
</Popup>

<style>
  [role="menu"] {
    min-inline-size: 190px;
    max-inline-size: 380px;
    padding: 5px;
    overflow-y: auto;
  }

  /* As wide as an avatar, so that labels line up. */
  .item > :global(svg) {
    margin-inline: 3px;
  }

  .danger {
    color: var(--bad);
  }
</style>
