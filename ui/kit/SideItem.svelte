<script lang="ts">
  import type { Snippet } from "svelte";

  interface Props {
    title: string;
    note: string;
    badge?: string;
    current: boolean;
    onclick: () => void;
    /** Its icon. */
    children: Snippet;
  }

  let { title, note, badge, current, onclick, children }: Props = $props();
</script>

<button class="item" aria-current={current ? "page" : undefined} {title} {onclick}>
  <span class="icon">{@render children()}</span>
  <span class="words grow">
    <span class="row">
      <span class="ellipsis" dir="auto">{title}</span>
      {#if badge}<span class="badge">{badge}</span>{/if}
    </span>
    <span class="note ellipsis muted small"><bdi class="cut">{note}</bdi></span>
  </span>
</button>

<style>
  .item {
    block-size: 50px;
  }

  .icon {
    display: grid;
    flex: none;
    place-items: center;
    inline-size: 22px;
  }

  .note {
    display: block;
    font-weight: var(--weight);
  }

  .badge {
    padding-inline: 6px;
    border-radius: 8px;
    background: var(--accent-soft);
    color: var(--accent);
    font-size: 11px;
    font-weight: 550;
  }

  @media (width < 1000px) {
    .note,
    .badge {
      display: none;
    }

    .item {
      flex-direction: column;
      gap: 2px;
      block-size: 56px;
      padding: 8px 2px 6px;
      font-size: 11.5px;
    }

    .icon {
      block-size: 22px;
    }

    .words {
      max-inline-size: 100%;
    }
  }
</style>
