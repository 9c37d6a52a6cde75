<script lang="ts">
  import { focus } from "./focus";
  import { isComposing, isSubmit } from "./keys";

  /** `ondone` gets the new name, or nothing if it is to stay. */
  let { label, name, ondone }: { label: string; name: string; ondone: (name?: string) => void } = $props();
  let isDone = false;

  function finish(typed?: string): void {
    if (isDone) return;
    isDone = true;
    ondone(typed?.trim() && typed !== name ? typed : undefined);
  }

  function onkeydown(event: KeyboardEvent & { currentTarget: HTMLInputElement }): void {
    const escapes = event.key === "Escape" && !isComposing(event);
    if (!escapes && !isSubmit(event)) return;
    event.preventDefault();
    finish(escapes ? undefined : event.currentTarget.value);
  }

  function start(input: HTMLInputElement): void {
    focus(input);
    input.select();
  }
</script>

<input
  class="input"
  dir="auto"
  aria-label={label}
  defaultValue={name}
  {onkeydown}
  onblur={(event) => finish(event.currentTarget.value)}
  {@attach start}
/>

<style>
  input {
    min-block-size: 32px;
    padding-block: 4px;
    padding-inline: 9px;
  }
</style>
