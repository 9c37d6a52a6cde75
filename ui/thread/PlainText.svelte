<script lang="ts">
  import { count } from "../kit/format";

  /** `unfolded` is how many characters show at first, if not only the first few lines. */
  let { text, unfolded }: { text: string; unfolded?: number } = $props();

  // A pasted file would take seconds to lay out, each time that it scrolls by.
  const FOLDED = /^(?:[^\n]*\n?){0,24}/;
  const FOLDED_LENGTH = 3000;
  const STEP = 50_000;

  let length = $derived(unfolded ?? FOLDED.exec(text.slice(0, FOLDED_LENGTH))?.[0].length ?? 0);
  const hidden = $derived(text.length - length > 200 ? text.length - length : 0);
</script>

<div class="plain" dir="auto">{hidden ? `${text.slice(0, length).trimEnd()}…` : text}</div>
{#if hidden}
  <button class="link small" aria-expanded="false" onclick={() => (length += STEP)}>
    Show more ({count(hidden, "character")})
  </button>
{/if}

<style>
  .plain {
    white-space: pre-wrap;
    overflow-wrap: anywhere;
    unicode-bidi: plaintext;
  }
</style>
