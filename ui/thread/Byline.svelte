<script lang="ts">
  import type { Snippet } from "svelte";
  import type { Author, Timestamp } from "../api/types";
  import Avatar from "../kit/Avatar.svelte";
  import { when } from "../kit/format";

  let { author, time, children }: { author: Author; time?: Timestamp; children?: Snippet } = $props();
</script>

<div class="byline row">
  <Avatar name={author.agent} colour={author.colour} />
  <span class="label ellipsis" dir="auto">{author.agent}</span>
  {#if author.model}<span class="ellipsis muted small" title="{author.model} at {author.provider}">
      {author.model}
    </span>{/if}
  {#if time}<time class="muted small">{when(time)}</time>{/if}
  {@render children?.()}
</div>

<style>
  .byline {
    margin-block: 12px 8px;
    -webkit-user-select: none;
    user-select: none;
  }

  time {
    flex: none;
  }

  time::before {
    margin-inline-end: 8px;
    content: "·";
  }
</style>
