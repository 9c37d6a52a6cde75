<script lang="ts">
  /** `height` is its greatest, in pixels. */
  let { label, text, height }: { label: string; text: string; height: number } = $props();
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex (a region that scrolls has to take the keyboard) -->
<div
  class="log verbatim muted"
  style:max-block-size="{height}px"
  role="log"
  aria-label={label}
  aria-live="off"
  tabindex="0"
>
  <div>{text}</div>
</div>

<style>
  /* Reversed, so that it stays at its end as it grows. */
  .log {
    display: flex;
    flex-direction: column-reverse;
    overflow-y: auto;
  }
</style>
