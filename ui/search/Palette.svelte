<script lang="ts">
  import MessageSquare from "@lucide/svelte/icons/message-square";
  import Search from "@lucide/svelte/icons/search";
  import { call, coalesced, failureOf } from "../api/call";
  import type { Failure, Found, SearchCursor, Stretch } from "../api/types";
  import { navigation } from "../app/navigation.svelte";
  import { day } from "../kit/format";
  import { isComposing, isSubmit } from "../kit/keys";
  import type { MenuItem } from "../kit/menu";
  import Problem from "../kit/Problem.svelte";
  import { commands } from "./commands";
  import Filters from "./Filters.svelte";

  interface Choice extends Pick<MenuItem, "icon" | "note" | "action"> {
    group: string;
    title: Stretch[];
    snippet?: Stretch[];
  }

  let { onclose }: { onclose: () => void } = $props();
  let dialog: HTMLDialogElement;
  let text = $state("");
  let filter = $state({ agent: null, since: null, until: null });
  let found = $state.raw<Found & { text: string }>();
  let failure = $state.raw<Failure>();
  let active = $state(0);

  const all = commands();
  const plain = (text: string) => [{ text, is_match: false }];
  const ask = (after: SearchCursor | null) =>
    call("search", { search: { text, ...filter, after, most_titles: 5, most_messages: 20 } });

  const search = coalesced(async () => {
    const asked = text;
    try {
      [found, failure, active] = [asked.trim() ? { ...(await ask(null)), text: asked } : undefined, undefined, 0];
    } catch (error) {
      failure = failureOf(error);
    }
  });

  async function showMore(): Promise<void> {
    const before = found;
    const more = await ask(before?.next ?? null);
    if (before && found === before)
      found = { ...before, messages: [...before.messages, ...more.messages], next: more.next };
  }

  $effect(() => {
    void [text, { ...filter }];
    void Promise.resolve().then(search);
  });

  const choices: Choice[] = $derived.by(() => {
    const words = text.toLowerCase().split(/\s+/).filter(Boolean);
    const matching = all.filter(({ label }) => words.every((word) => ` ${label.toLowerCase()}`.includes(` ${word}`)));
    const marking = { kind: "words", text: found?.text ?? "" } as const;
    return [
      ...matching
        .slice(0, words.length > 0 ? 4 : undefined)
        .map((command) => ({ ...command, group: "Commands", title: plain(command.label) })),
      ...(found?.titles ?? []).map(({ thread_id, title, at }) => ({
        group: "Threads",
        icon: MessageSquare,
        title,
        note: day(at),
        action: () => navigation.openThread(thread_id),
      })),
      ...(found?.messages ?? []).map(({ message_id, title, agent, at, snippet }) => ({
        group: "Messages",
        title: plain(title),
        snippet,
        note: `${agent ?? "You"} · ${day(at)}`,
        action: () => navigation.openMessage(message_id, marking),
      })),
    ];
  });

  function choose(choice?: Choice): void {
    if (!choice) return;
    dialog.close();
    choice.action();
  }

  async function onkeydown(event: KeyboardEvent): Promise<void> {
    const step = isComposing(event) ? undefined : { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step && !isSubmit(event)) return;
    event.preventDefault();
    if (step) {
      if (active + step === choices.length && found?.next) await showMore();
      active = Math.max(0, Math.min(choices.length - 1, active + step));
    } else {
      // Enter means what was typed, not what is still on screen.
      if (text.trim() && found?.text !== text) await search();
      choose(choices[active]);
    }
  }
</script>

{#snippet marked(stretches: Stretch[])}
  {#each stretches as { text, is_match }, index (index)}{#if is_match}<mark>{text}</mark>{:else}{text}{/if}{/each}
{/snippet}

<dialog
  bind:this={dialog}
  {@attach (dialog) => dialog.showModal()}
  aria-label="Search"
  {onclose}
  onmousedown={({ target }) => target === dialog && dialog.close()}
>
  <label class="query row">
    <Search size={17} color="var(--muted)" />
    <input
      class="grow"
      dir="auto"
      role="combobox"
      aria-label="Search"
      aria-expanded="true"
      aria-controls="choices"
      aria-activedescendant={choices[active] && `choice-${active}`}
      placeholder="Search all threads, or run a command"
      spellcheck="false"
      bind:value={text}
      {onkeydown}
    />
  </label>
  <Filters bind:filter />
  <div class="choices">
    {#if failure}<Problem {failure} />{/if}
    <div id="choices" role="listbox" aria-label="Results">
      {#each choices as choice, index (index)}
        {#if choice.group !== choices[index - 1]?.group}<p class="group muted" aria-hidden="true">
            {choice.group}
          </p>{/if}
        <button
          id="choice-{index}"
          class="item"
          role="option"
          tabindex="-1"
          aria-selected={index === active}
          onclick={() => choose(choice)}
          {@attach (option) => void (index === active && option.scrollIntoView({ block: "nearest" }))}
        >
          {#if choice.icon}<choice.icon size={16} />{/if}
          <span class={["grow ellipsis", { label: choice.snippet }]}>
            <bdi class="cut">{@render marked(choice.title)}</bdi>
          </span>
          <span class="muted small">{choice.note}</span>
          {#if choice.snippet}<span class="snippet muted" dir="auto">{@render marked(choice.snippet)}</span>{/if}
        </button>
      {/each}
    </div>
    {#if found?.next}<button class="item link" onclick={showMore}>Show more</button>{/if}
    {#if found && choices.length === 0}<p class="nothing muted" role="status">
        Nothing has all these words. Try fewer, or only the start of one.
      </p>{/if}
  </div>
</dialog>

<style>
  dialog {
    inline-size: 640px;
    max-block-size: min(600px, 82%);
    margin-block-start: 9vh;
    padding: 0;
    border: 1px solid var(--line);
    border-radius: 14px;
    background: var(--raised);
    box-shadow: var(--shadow);
    color: var(--text);
  }
  dialog[open] {
    display: flex;
    flex-direction: column;
  }
  dialog::backdrop {
    background: #0006;
  }
  .query {
    gap: 10px;
    padding: 14px 16px 10px;
  }
  input {
    padding: 0;
    border: 0;
    outline: none;
    background: none;
    font-size: 16px;
  }
  .choices {
    padding: 0 6px 6px;
    overflow-y: auto;
  }
  .group {
    padding: 10px 10px 4px;
    font-size: 12px;
    font-weight: 550;
  }
  .item {
    flex-wrap: wrap;
    row-gap: 1px;
    padding-block: 6px;
    scroll-margin-block: 32px 6px;
  }
  [aria-selected="true"] {
    background: var(--selected);
  }
  .snippet {
    inline-size: 100%;
    max-block-size: 2.9em;
    overflow: hidden;
    overflow-wrap: anywhere;
    font-size: 13px;
  }
  mark {
    border-radius: 3px;
  }
  .nothing {
    padding: 18px 10px 12px;
  }
</style>
