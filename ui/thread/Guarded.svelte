<script lang="ts">
  import Shield from "@lucide/svelte/icons/shield";
  let { sentence }: { sentence: string } = $props();
</script>

<p class="row muted small"><Shield size={14} /><span dir="auto">{sentence}</span></p>

<style>
  p {
    gap: 6px;
    margin-block: 6px 2px;
    overflow-wrap: anywhere;
  }
</style>
