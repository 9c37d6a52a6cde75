<script lang="ts">
  import type { Source } from "../api/types";

  let { sources }: { sources: Source[] } = $props();
</script>

<ul class="row wrap small" aria-label="Sources">
  {#each sources as { url, title } (url)}
    <li><a class="ellipsis" href={url} title={url} dir="auto">{title || url}</a></li>
  {/each}
</ul>

<style>
  ul {
    gap: 6px;
    margin-block: 10px 6px;
    padding: 0;
    list-style: none;
  }

  a {
    display: block;
    max-inline-size: 240px;
    padding: 3px 10px;
    border-radius: 12px;
    background: var(--accent-soft);
    color: var(--accent);
    text-decoration: none;
  }

  a:hover {
    text-decoration: underline;
  }
</style>
