<script lang="ts">
  import { focus as focusOn } from "../kit/focus";
  import { isComposing, isSubmit } from "../kit/keys";

  interface Props {
    label: string;
    placeholder?: string;
    value: string;
    onsubmit: () => void;
    onescape: () => void;
    /** Gets each key first, and returns whether it took it. */
    onkey?: (event: KeyboardEvent) => boolean | undefined;
    /** The clipboard holds an image or files. */
    onpastefiles?: () => void;
    /** Takes a pasted text that is too long to edit here. */
    onpastelong?: (text: string) => void;
  }

  let {
    label,
    placeholder,
    value = $bindable(),
    onsubmit,
    onescape,
    onkey,
    onpastefiles,
    onpastelong,
  }: Props = $props();
  let box: HTMLTextAreaElement;

  /** Past this, measuring and spell-checking on every key would stall the window. */
  const LONG = 20_000;
  const isLong = $derived(value.length > LONG);

  export function focus(): void {
    focusOn(box);
  }

  $effect(focus);

  function onkeydown(event: KeyboardEvent): void {
    if (onkey?.(event)) return event.preventDefault();
    if (isSubmit(event)) onsubmit();
    else if (event.key === "Escape" && !isComposing(event)) onescape();
    else return;
    event.preventDefault();
  }

  /** WebKit inserts pasted text a line at a time, which takes minutes for a log file. */
  function onpaste(event: ClipboardEvent): void {
    const pasted = event.clipboardData?.getData("text/plain") ?? "";
    // A file manager offers its files' paths as text too.
    const isPaths =
      event.clipboardData?.types.some((type) => type === "Files" || type === "text/uri-list") &&
      /^(file:|\/)/.test(pasted);
    if (onpastefiles && (!pasted || isPaths)) {
      event.preventDefault();
      return onpastefiles();
    }
    if (pasted.length <= LONG / 4) return;
    event.preventDefault();
    if (onpastelong && pasted.length > LONG) return onpastelong(pasted);
    box.spellcheck = box.value.length + pasted.length <= LONG;
    box.setRangeText(pasted, box.selectionStart, box.selectionEnd, "end");
    value = box.value;
  }
</script>

<!-- The hidden twin of the text gives the box its height: WebKitGTK has no `field-sizing`. -->
<div class="sizer" data-twin={isLong ? "\n".repeat(30) : value}>
  <textarea
    bind:this={box}
    bind:value
    rows="1"
    dir="auto"
    aria-label={label}
    spellcheck={!isLong}
    {placeholder}
    {onkeydown}
    {onpaste}></textarea>
</div>

<style>
  .sizer {
    position: relative;
    font-size: 15px;
    line-height: 1.5;
  }

  .sizer::after {
    display: block;
    max-block-size: 40vh;
    overflow: hidden scroll;
    white-space: pre-wrap;
    overflow-wrap: break-word;
    visibility: hidden;
    content: attr(data-twin) " ";
  }

  textarea {
    position: absolute;
    inset: 0;
    inline-size: 100%;
    block-size: 100%;
    margin: 0;
    padding: 0;
    overflow: hidden scroll;
    border: 0;
    outline: none;
    background: none;
    resize: none;
    unicode-bidi: plaintext;
  }
</style>
