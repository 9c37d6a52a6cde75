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
      <div class="words grow">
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
    /* Over the oldest threads of the sidebar: anywhere on the page they would cover the control that comes next. */
    inset-block-end: 196px;
    inset-inline-start: 8px;
    display: grid;
    gap: 8px;
    inline-size: calc(clamp(216px, 30%, var(--sidebar)) - 16px);
  }

  .toast {
    gap: 4px;
    padding-block: 7px;
    padding-inline: 11px 3px;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--raised);
    box-shadow: var(--shadow);
    overflow-wrap: anywhere;
  }

  .words {
    max-block-size: 30vh;
    overflow-y: auto;
  }

  .failed {
    border-color: var(--bad);
  }
</style>
