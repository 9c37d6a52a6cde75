<script lang="ts">
  import { call } from "../api/call";
  import type { ClipFormat, MessageId } from "../api/types";
  import { onUpdate } from "../api/updates";
  import Menu from "../kit/Menu.svelte";
  import { applyPatches, setHtml } from "../markdown/patch";
  import { Previews } from "../preview/previews";
  import { COPIED_FOR, copyChoices } from "./copying";

  interface Props {
    message: MessageId;
    part: number;
    html: string;
    /** Whether `html` has all its colours. */
    complete: boolean;
    growing: boolean;
  }

  let props: Props = $props();
  // Derived, so that a message that is read again changes nothing unless it differs.
  const { message, part, html, complete, growing } = $derived(props);

  let container: HTMLElement;
  /** Whether patches keep the text up to date. They do not for a run in another process. */
  let isPatched = false;
  let tableButton = $state<HTMLElement>();
  const previews = new Previews();

  function show(html: string): void {
    setHtml(container, html);
    previews.update(container, growing);
  }

  $effect(() => () => previews.close());

  $effect(() => {
    if (!growing) return;
    const target = { message, part };
    const isMine = (about: { message_id: MessageId; part: number }) =>
      about.message_id === target.message && about.part === target.part;
    const stop = onUpdate((update) => {
      if (update.kind === "part" && isMine(update)) {
        isPatched = true;
        show(update.html);
      } else if (isPatched && update.kind === "run" && "part" in update.event && isMine(update.event)) {
        applyPatches(container, update.patches);
        previews.grew(container);
      }
    });
    void call("follow", target);
    return () => {
      stop();
      isPatched = false;
      void call("unfollow", target);
    };
  });

  $effect(() => {
    const latest = html;
    if (growing && isPatched) return;
    const needsColours = !complete && !growing;
    // Text that was streamed has its colours already, and must not lose them in between.
    if (!needsColours || !container.firstChild) show(latest);
    if (!needsColours) return;
    let isCurrent = true;
    void call("part_html", { message, part }).then((whole) => isCurrent && show(whole));
    return () => (isCurrent = false);
  });

  function showCopied(button: HTMLElement): void {
    button.dataset.copied = "";
    setTimeout(() => delete button.dataset.copied, COPIED_FOR);
  }

  async function copyTable(button: HTMLElement, format: ClipFormat): Promise<void> {
    const index = [...container.querySelectorAll('[data-copy="table"]')].indexOf(button);
    await call("copy_table", { message, part, index, format });
    showCopied(button);
  }

  async function onclick({ target }: MouseEvent): Promise<void> {
    const button = target instanceof Element ? target.closest<HTMLElement>("[data-copy]") : null;
    if (button?.dataset.copy === "table") tableButton = button;
    if (button?.dataset.copy !== "code") return;
    await call("copy_text", { text: button.closest(".code")?.querySelector("code")?.textContent ?? "" });
    showCopied(button);
  }
</script>

<!-- The clicks come from real buttons inside, which the keyboard reaches by itself. -->
<div class="markdown" role="presentation" bind:this={container} {onclick}></div>
{#if tableButton}
  {const button = $derived(tableButton)}
  <Menu
    anchor={button}
    label="Copy table"
    items={copyChoices(copyTable.bind(null, button))}
    onclose={() => (tableButton = undefined)}
  />
{/if}
