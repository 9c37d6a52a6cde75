<script lang="ts">
  import type { Source } from "../api/types";
  import FileDialog from "../files/FileDialog.svelte";
  import { overlay } from "../kit/overlay.svelte";

  let { sources }: { sources: Source[] } = $props();

  function openPassage(url: string, title: string): void {
    const [, file = "", place] = url.split(/[:/]/);
    overlay.show(FileDialog, { name: title.replace(/, (page|lines?|sheet) .*$/, ""), file, start: Number(place) });
  }
</script>

<ul class="row wrap small" aria-label="Sources">
  {#each sources as { url, title } (url)}
    <li>
      {#if url.startsWith("passage:")}<button
          class="ellipsis"
          {title}
          dir="auto"
          onclick={() => openPassage(url, title)}
        >
          {title}
        </button>{:else}<a class="ellipsis" href={url} title={url} dir="auto">{title || url}</a>{/if}
    </li>
  {/each}
</ul>

<style>
  ul {
    gap: 6px;
    margin-block: 10px 6px;
    padding: 0;
    list-style: none;
  }

  a,
  button {
    display: block;
    max-inline-size: 240px;
    padding: 3px 10px;
    border-radius: 12px;
    background: var(--accent-soft);
    color: var(--accent);
    text-decoration: none;
  }

  :is(a, button):hover {
    text-decoration: underline;
  }
</style>
