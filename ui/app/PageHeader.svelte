<script lang="ts">
  import PanelLeft from "@lucide/svelte/icons/panel-left";
  import type { Snippet } from "svelte";
  import { navigation } from "./navigation.svelte";

  /** Without children it only holds the narrow window's way to the sidebar. */
  let { children, bare = !children }: { children?: Snippet; bare?: boolean } = $props();
</script>

<header class={["row", { bare }]}>
  <button class="icon-button drawer" aria-label="Show the sidebar" onclick={() => (navigation.drawerOpen = true)}>
    <PanelLeft size={17} />
  </button>
  {@render children?.()}
</header>

<style>
  header {
    flex: none;
    block-size: 50px;
    padding-inline: 20px 14px;
    border-block-end: 1px solid var(--line);
  }

  .bare {
    border-color: transparent;
  }

  header :global(h1) {
    font-size: 14px;
    font-weight: 600;
  }

  @media (width >= 700px) {
    .drawer {
      display: none;
    }
  }
</style>
