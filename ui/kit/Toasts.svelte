<script lang="ts">
  import X from "@lucide/svelte/icons/x";
  import { toasts, type Toast } from "./toasts.svelte";

  function undo(toast: Toast): void {
    toasts.dismiss(toast);
    toast.undo?.();
  }
</script>

<div class="toasts" role="status">
  {#each toasts.shown as toast (toast)}
    <div class={["toast row", { failed: toast.failed }]}>
      <div class="grow">
        <p>{toast.text}</p>
        {#if toast.detail}<p class="muted small" dir="auto">{toast.detail}</p>{/if}
      </div>
      {#if toast.undo}<button class="link" onclick={() => undo(toast)}>Undo</button>{/if}
      <button class="icon-button" aria-label="Dismiss" onclick={() => toasts.dismiss(toast)}><X size={15} /></button>
    </div>
  {/each}
</div>

<style>
  .toasts {
    position: fixed;
    z-index: 3;
    inset-block-start: 60px;
    inset-inline-end: 20px;
    display: grid;
    justify-items: end;
    gap: 8px;
    max-inline-size: min(440px, 100% - 40px);
  }

  .toast {
    gap: 12px;
    padding-block: 6px;
    padding-inline: 14px 6px;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--raised);
    box-shadow: var(--shadow);
    overflow-wrap: anywhere;
  }

  .failed {
    border-color: var(--bad);
  }
</style>
