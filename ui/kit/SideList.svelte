<script lang="ts">
  import type { Snippet } from "svelte";

  /** A page's own list, which shrinks to icons with captions in a narrow window. `action` sits beside the title. */
  let { title, action, children }: { title: string; action: Snippet; children: Snippet } = $props();
</script>

<nav aria-label={title}>
  <div class="top row">
    <h2 class="label grow">{title}</h2>
    {@render action()}
  </div>
  <div class="list">{@render children()}</div>
</nav>

<style>
  nav {
    display: flex;
    flex: none;
    flex-direction: column;
    inline-size: 236px;
    border-inline-end: 1px solid var(--line);
  }

  .top {
    flex: none;
    block-size: 50px;
    padding-inline: 20px 12px;
  }

  .list {
    padding-inline: 10px;
    overflow-y: auto;
  }

  @media (width < 1000px) {
    nav {
      inline-size: 84px;
    }

    h2 {
      display: none;
    }

    .top {
      justify-content: center;
      padding-inline: 0;
    }

    .list {
      padding-inline: 6px;
    }
  }
</style>
