<script lang="ts">
  import ArrowUp from "@lucide/svelte/icons/arrow-up";
  import Paperclip from "@lucide/svelte/icons/paperclip";
  import Square from "@lucide/svelte/icons/square";

  import { tick } from "svelte";
  import { call, failureOf } from "../api/call";
  import type { AgentId, ContextView, Failure, FileSource, Recipient, Run, ThreadId } from "../api/types";
  import { navigation } from "../app/navigation.svelte";
  import { setup } from "../app/setup.svelte";
  import { Drop } from "../files/drop.svelte";
  import FileChip from "../files/FileChip.svelte";
  import Avatar from "../kit/Avatar.svelte";
  import { count, dollars } from "../kit/format";
  import { isStrayTyping } from "../kit/keys";
  import MenuButton from "../kit/MenuButton.svelte";
  import { painted } from "../kit/pace.svelte";
  import Problem from "../kit/Problem.svelte";
  import { forgetTyping } from "../kit/typing-history";
  import type { Draft } from "./draft.svelte";
  import { hasServers } from "./offers.svelte";
  import OverridesButton from "./OverridesButton.svelte";
  import RecipientPicker from "./RecipientPicker.svelte";
  import ResourcePicker from "./ResourcePicker.svelte";
  import SlashMenu from "./SlashMenu.svelte";
  import Suggestions from "./Suggestions.svelte";
  import TextBox from "./TextBox.svelte";

  interface Props {
    draft: Draft;
    recipient: Recipient;
    /** The thread's live run. */
    run?: Run | null;
    context?: ContextView | null;
    onrecipient: (recipient: Recipient) => void;
    onsent: (thread: ThreadId) => void;
  }

  let { draft, recipient, run, context, onrecipient, onsent }: Props = $props();
  let box: TextBox;
  let menu = $state<SlashMenu>();
  let attaching = $state(false);
  let failures = $state.raw<Failure[]>([]);
  const drop = new Drop(() => attach("drop"));

  const isEmpty = $derived(!/\S/.test(draft.text) && draft.attachments.length === 0);
  const agent = $derived(setup.agent(recipient.agent));
  const slashed = $derived(/^\/(\S{0,100})$/.exec(draft.text)?.[1]);
  const opening = $derived(/^\s*(.{0,500})/.exec(draft.text)?.[1] ?? "");
  const mention = $derived(draft.text.trimStart() === opening ? /(?:^|\s)@(\S*)$/.exec(opening)?.[1] : undefined);
  const candidates = $derived(
    setup.agents
      .filter(({ name }) => mention !== undefined && name.toLowerCase().startsWith(mention.toLowerCase()))
      .map(({ name, colour, description }) => ({
        label: name,
        colour,
        note: description,
        action: () => fill(draft.text.replace(/@\S*$/, () => `@${name} `)),
      })),
  );
  let mentions: Suggestions;
  let addressed = $state.raw<AgentId[]>([]);

  $effect(() => {
    const text = opening;
    if (text.includes("@"))
      void call("addressees", { text }).then((agents) => text === opening && (addressed = agents));
    else addressed = [];
  });

  const { over_budget, budget, cost } = $derived(setup.spending);

  async function send(): Promise<void> {
    if (isEmpty || draft.reading) return;
    failures = [];
    box.focus();
    try {
      onsent((await draft.send(recipient)).thread);
      void painted().then(forgetTyping);
    } catch (error) {
      failures = [failureOf(error)];
    }
  }

  async function attach(source: FileSource): Promise<void> {
    box.focus();
    failures = await draft.attachFiles(source);
  }

  function fill(text: string): void {
    draft.text = text;
    void tick().then(() => box.focus());
  }

  function stop(): void {
    box.focus();
    if (run) void call("stop", { run: run.id });
  }

  function changeRecipient(chosen: Recipient): void {
    failures = [];
    onrecipient(chosen);
    box.focus();
  }
</script>

<svelte:window onkeydown={(event) => isStrayTyping(event) && box.focus()} />

<div class="composer column">
  {#each failures.slice(0, 3) as failure, index (index)}<Problem {failure} />{/each}
  {#if failures.length > 3}<p class="muted small">
      {count(failures.length - 3, "more file")} could not be attached.
    </p>{/if}
  {#if over_budget}
    <p class="budget small" role="status">
      This month has cost {dollars(cost ?? 0)}, past your monthly amount of {dollars(budget ?? 0)}.
      <button class="link" onclick={() => navigation.go({ page: "settings" })}>Change the amount</button>
    </p>
  {/if}
  <Suggestions bind:this={mentions} label="Agents" items={candidates} />
  {#if agent && slashed !== undefined}
    {#key agent.id}<SlashMenu bind:this={menu} {agent} typed={slashed} onfill={fill} />{/key}
  {/if}
  <div class={["box", { over: drop.isOver }]}>
    {#if draft.attachments.length > 0 || draft.reading}
      <div class="attachments row wrap">
        {#each draft.attachments as attachment (attachment.name)}<FileChip
            {attachment}
            onremove={() => draft.detach(attachment.name)}
          />{/each}
        {#if draft.reading}<span class="muted small" role="status">Attaching…</span>{/if}
      </div>
    {/if}
    <TextBox
      bind:this={box}
      label="Message"
      placeholder={drop.isOver
        ? "Drop files to attach them"
        : run
          ? "Write a message to send after this answer"
          : setup.agents.length > 1
            ? "Write a message, or @ to ask another agent"
            : "Write a message"}
      bind:value={() => draft.text, (text) => (draft.text = text)}
      onsubmit={send}
      onpastefiles={() => attach("clipboard")}
      onpastelong={(text) => draft.attachText(text)}
      onkey={(event) => menu?.take(event) || mentions.take(event)}
      onescape={() => run?.status !== "requires_action" && stop()}
    />
    <div class="controls row">
      {#if hasServers(agent)}
        <MenuButton
          label="Attach"
          placement="top-start"
          items={() => [
            { label: "Attach files…", action: () => attach("picker") },
            { label: "Attach from a server…", action: () => (attaching = true) },
          ]}
        >
          <Paperclip size={16} />
        </MenuButton>
      {:else}
        <button class="icon-button" aria-label="Attach files" title="Attach files" onclick={() => attach("picker")}>
          <Paperclip size={16} />
        </button>
      {/if}
      {#if addressed.length > 0}
        <p class="row ellipsis" role="status">
          <span class="muted">{addressed.length > 1 ? "Side by side:" : "This once:"}</span>
          {#each addressed.map((id) => setup.agent(id)).filter((one) => !!one) as { id, name, colour } (id)}<Avatar
              {name}
              {colour}
            /><bdi class="label">{name}</bdi>{/each}
        </p>
      {:else}<RecipientPicker {recipient} onchange={changeRecipient} />{/if}
      <OverridesButton bind:overrides={draft.overrides} />
      <span class="grow"></span>
      {#if context?.window}
        <span class="fullness muted small" title="{count(context.used, 'token')} of {count(context.window, 'token')}">
          {Math.min(100, Math.ceil((100 * context.used) / context.window))}% of context
        </span>
      {/if}
      {#if run}<button class="button" title="Stop (Esc)" onclick={stop}><Square size={14} />Stop</button>{/if}
      {#if !run || !isEmpty}
        <button
          class="send button primary"
          aria-label={run ? "Queue" : "Send"}
          title="Enter sends, Shift-Enter starts a line"
          disabled={isEmpty || draft.reading > 0}
          onclick={send}
        >
          <ArrowUp size={17} />
        </button>
      {/if}
    </div>
  </div>
</div>
{#if attaching && agent}<ResourcePicker {agent} {draft} onclose={() => (attaching = false)} />{/if}

<style>
  .composer {
    display: grid;
    flex: none;
    grid-template-columns: minmax(0, 1fr);
    gap: 8px;
    padding-block-end: 16px;
  }

  .box {
    padding-block: 13px 10px;
    padding-inline: 16px 5px;
    border: 1px solid var(--line);
    border-radius: 16px;
    background: var(--raised);
  }

  .box:has(:global(textarea:focus)) {
    border-color: var(--outline);
  }

  .box.over {
    border-color: var(--accent);
    background: var(--accent-soft);
  }

  .controls {
    margin-block-start: 12px;
    margin-inline: -7px 6px;
  }

  .attachments {
    gap: 6px;
    margin-block-end: 10px;
  }

  .fullness {
    white-space: nowrap;
  }

  .send {
    inline-size: 32px;
    padding: 0;
  }

  .budget {
    padding: 7px 14px;
    border-radius: var(--radius);
    background: var(--bad-soft);
  }

  @media (width < 560px) {
    .fullness {
      display: none;
    }
  }
</style>
