<script lang="ts">
  import { call, failureOf } from "../api/call";
  import type { Image } from "../api/types";
  import Problem from "../kit/Problem.svelte";

  let { image, alt }: { image: Image; alt: string } = $props();

  const { file, media_type } = $derived(image);
  const url = $derived(call("image_url", { image: { file, media_type } }));
</script>

{#await url then src}
  <img {src} {alt} />
{:catch error}
  <Problem failure={failureOf(error)} />
{/await}

<style>
  img {
    display: block;
    max-inline-size: 100%;
    max-block-size: 520px;
    margin-block: 10px;
    border-radius: var(--radius);
  }
</style>
