<script lang="ts">
  import type { Colour } from "../api/types";

  let { name, colour, large = false }: { name: string; colour: Colour; large?: boolean } = $props();
</script>

<!-- The letter is drawn by CSS, so that it is neither read out nor copied with a selection. -->
<span aria-hidden="true" data-initial={[...name.trim()][0]?.toUpperCase()} class={[colour, { large }]}></span>

<style>
  span {
    display: inline-grid;
    flex: none;
    place-items: center;
    inline-size: 2em;
    block-size: 2em;
    border-radius: 0.56em;
    color: #fff;
    font-size: 11px;
    font-weight: 650;
    line-height: 1;
  }

  .large {
    font-size: 22px;
  }

  /* Not an inline style, which WebKit's cache would keep for every answer that was ever shown. */
  .indigo {
    background: var(--indigo);
  }
  .teal {
    background: var(--teal);
  }
  .rust {
    background: var(--rust);
  }
  .plum {
    background: var(--plum);
  }
  .blue {
    background: var(--blue);
  }
  .green {
    background: var(--green);
  }
  .rose {
    background: var(--rose);
  }
  .slate {
    background: var(--slate);
  }

  span::before {
    content: attr(data-initial);
  }
</style>
