<script lang="ts">
  import { flushSync, mount, unmount } from "svelte";
  import { draw } from "./draw";
  import LivePage from "./LivePage.svelte";
  import { keepingPlace, observeNearness } from "./place";
  import type { Subject } from "./previews";
  import type { Picture } from "./svg";
  import { hasFrozen } from "./watch";

  const FROZEN = "This preview stopped responding, so the window was reloaded.";
  /** A wider diagram scrolls, since its text would get too small. */
  const LEAST_SCALE = 0.75;

  let { block, kind, source }: Subject = $props();

  const root = document.documentElement;
  let theme = $state(root.dataset.theme);
  let isNear = $state(false);
  let wantsCode = $state(false);
  let picture = $state.raw<Picture>();
  let problem = $derived(hasFrozen(source) ? FROZEN : "");
  let drawnFor: string | undefined;
  const isPictured = $derived(!!picture && !wantsCode && !problem);

  $effect(() => (kind === "html" ? undefined : observeNearness(block, (now) => (isNear = now))));

  $effect(() => {
    if (kind !== "mermaid") return;
    const observer = new MutationObserver(() => (theme = root.dataset.theme));
    observer.observe(root, { attributeFilter: ["data-theme"] });
    return () => observer.disconnect();
  });

  $effect(() => {
    if (!isNear || problem || wantsCode || drawnFor === theme) return;
    const wanted = new AbortController();
    const change = (work: () => void) => wanted.signal.aborted || keepingPlace(block, () => flushSync(work));
    draw({ block, kind, source }, wanted.signal, (drawn) => change(() => ([picture, drawnFor] = [drawn, theme]))).catch(
      (error: Error) => change(() => (problem = `This cannot be drawn. ${error.message}`)),
    );
    return () => wanted.abort();
  });

  $effect(() => void block.toggleAttribute("data-pictured", isPictured));

  function intoHeader(choices: HTMLElement): () => void {
    block.querySelector("[data-copy]")?.before(choices);
    return () => choices.remove();
  }

  /** It is not part of the block, which the list may let go of while the page runs. */
  function openPage(): void {
    const page = mount(LivePage, { target: document.body, props: { source, onclose: () => void unmount(page) } });
  }
</script>

<div>
  <span class="choices" data-preview {@attach intoHeader}>
    {#if kind === "html"}
      <button aria-haspopup="dialog" onclick={openPage}>Preview</button>
    {:else}
      <button aria-expanded={!wantsCode && !problem} onclick={() => ([wantsCode, problem] = [false, ""])}>
        Preview
      </button>
      <button aria-expanded={wantsCode || !!problem} onclick={() => (wantsCode = true)}>Code</button>
    {/if}
  </span>
  {#if problem}
    <p class="reason">{problem}</p>
  {:else if picture && isPictured}
    <div class="picture {kind}">
      <img
        src={picture.url}
        alt={kind === "svg" ? "The SVG drawing" : "The diagram"}
        draggable="false"
        style:inline-size="{picture.width}px"
        style:min-inline-size="{kind === 'svg' ? 0 : picture.width * LEAST_SCALE}px"
        style:aspect-ratio="{picture.width} / {picture.height}"
      />
    </div>
  {/if}
</div>

<style>
  :global(.code > figure) {
    margin: 0;
  }

  :global(.code[data-pictured] > pre) {
    display: none;
  }

  .choices {
    display: flex;
    flex: none;
    gap: 2px;
    margin-inline: auto 4px;
  }

  button {
    block-size: 24px;
    padding-inline: 8px;
    border-radius: 6px;
    font-weight: 550;
  }

  button:hover,
  button[aria-expanded="true"] {
    background: var(--selected);
    color: var(--text);
  }

  button[aria-haspopup] {
    color: var(--accent);
  }

  .reason {
    margin: 0;
    padding: 7px 14px;
    border-block-start: 1px solid var(--line);
    color: var(--muted);
    font-size: 12.5px;
  }

  .picture {
    padding: 6px 14px 14px;
    overflow-x: auto;
  }

  /* Drawings are made for paper, so they get some in the dark too. */
  .svg {
    margin: 4px;
    padding: 14px;
    border-radius: 7px;
    background: white;
  }

  :global([data-theme="dark"]) .svg {
    background: #e9e5de;
  }

  img {
    display: block;
    max-inline-size: 100%;
    margin-inline: auto;
  }

  .svg img {
    max-block-size: 560px;
    object-fit: contain;
  }
</style>
