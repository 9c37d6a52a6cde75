<script lang="ts">
  import type { Colour } from "../api/types";

  let { name, colour, size = 22 }: { name: string; colour: Colour; size?: number } = $props();
</script>

<!-- The letter is drawn by CSS, so that it is neither read out nor copied with a selection. -->
<span
  aria-hidden="true"
  data-initial={[...name.trim()][0]?.toUpperCase()}
  style:background="var(--{colour})"
  style:font-size="{size / 2}px"
></span>

<style>
  span {
    display: inline-grid;
    flex: none;
    place-items: center;
    inline-size: 2em;
    block-size: 2em;
    border-radius: 0.56em;
    color: #fff;
    font-weight: 650;
    line-height: 1;
  }

  span::before {
    content: attr(data-initial);
  }
</style>
