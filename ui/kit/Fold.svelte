<script lang="ts">
  import ChevronRight from "@lucide/svelte/icons/chevron-right";
  import type { Snippet } from "svelte";

  interface Props {
    title: string;
    /** What is inside, in a few words. */
    gist?: string;
    open?: boolean;
    children: Snippet;
  }

  let { title, gist, open = $bindable(false), children }: Props = $props();
</script>

<details bind:open>
  <summary class="card-row">
    <strong class="ellipsis" dir="auto">{title}</strong>
    <span class="gist grow ellipsis muted">{gist}</span>
    <ChevronRight class="chevron" size={16} />
  </summary>
  {#if open}<div class="card-body stack">{@render children()}</div>{/if}
</details>

<style>
  .gist {
    text-align: end;
  }
</style>
