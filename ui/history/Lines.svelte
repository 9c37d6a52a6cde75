<script lang="ts">
  let { title, lines }: { title: string; lines: string[] } = $props();
</script>

{#if lines.length > 0}
  <section class="section" aria-label={title}>
    <h3 class="label">{title}</h3>
    <div class="card small">
      {#each lines as line, index (index)}<p class="card-row" dir="auto">{line}</p>{/each}
    </div>
  </section>
{/if}

<style>
  p {
    min-block-size: 32px;
  }
</style>
