<script lang="ts">
  import Check from "@lucide/svelte/icons/check";
  import Search from "@lucide/svelte/icons/search";
  import Star from "@lucide/svelte/icons/star";
  import { onMount, untrack } from "svelte";
  import { VList, type VListHandle } from "virtua/svelte";
  import type { ModelRef } from "../api/types";
  import { navigation } from "../app/navigation.svelte";
  import { setup } from "../app/setup.svelte";
  import { focus } from "../kit/focus";
  import { isShortcut, isSubmit, MODIFIER } from "../kit/keys";
  import { choicesFor, facts, isSameModel, type Choice } from "./choices";
  import { ModelLists } from "./lists.svelte";

  let { current = null, onchoose }: { current?: ModelRef | null; onchoose: (model: ModelRef) => void } = $props();

  const ROW = 36;
  const id = $props.id();
  const lists = new ModelLists();
  onMount(() => setup.providers.forEach((provider) => void lists.load(provider.id)));

  let query = $state("");
  let moved = $state<number>();
  let list = $state<VListHandle>();
  /** The list draws only the options in view, and those a frame late. */
  let activeOption = $state<string>();

  const states = $derived(setup.providers.map((provider) => ({ provider, ...lists.byProvider[provider.id] })));
  const listed = $derived(states.flatMap((state) => state.models ?? []));
  const choices = $derived(choicesFor(query, setup.providers, listed, setup.settings.favourite_models));

  const currentIndex = $derived(choices.findIndex((choice) => isSameModel(choice.model, current)));
  const active = $derived(Math.max(0, Math.min(moved ?? currentIndex, choices.length - 1)));

  // Until the user moves, the list rests on the model that is in use.
  $effect(() => {
    if (moved === undefined && currentIndex > 0) list?.scrollToIndex(currentIndex, { align: "nearest" });
  });

  function activate(index: number): void {
    moved = index;
    list?.scrollToIndex(active, { align: "nearest" });
  }

  function pointAt({ id }: HTMLElement): () => void {
    activeOption = id;
    return () => untrack(() => activeOption === id && (activeOption = undefined));
  }

  function toggleFavourite({ model, favourite }: Choice): void {
    const others = setup.settings.favourite_models.filter((other) => !isSameModel(model, other));
    void setup.changeSettings({ favourite_models: favourite ? others : [...others, model] });
  }

  function onkeydown(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: 8, PageUp: -8 }[event.key];
    const choice = choices[active];
    if (step) activate(active + step);
    else if (choice && isSubmit(event)) onchoose(choice.model);
    else if (choice && isShortcut(event, "d")) toggleFavourite(choice);
    else return;
    event.preventDefault();
  }

  function pick(event: MouseEvent, choice: Choice): void {
    if (event.target instanceof Element && event.target.closest(".star")) toggleFavourite(choice);
    else onchoose(choice.model);
  }
</script>

<div class="picker">
  <label class="search row">
    <Search size={16} color="var(--muted)" />
    <input
      class="grow"
      role="combobox"
      aria-label="Search models"
      aria-expanded={choices.length > 0}
      aria-controls={id}
      aria-activedescendant={activeOption}
      placeholder="Search, or type a model's name"
      spellcheck="false"
      bind:value={query}
      oninput={() => activate(0)}
      {onkeydown}
      {@attach focus}
    />
  </label>
  {#if choices.length > 0}
    <div class="choices" style:flex-basis="{Math.min(choices.length, 9) * ROW + 10}px">
      <VList bind:this={list} {id} role="listbox" aria-label="Models" data={choices} itemSize={ROW}>
        {#snippet children(choice, index)}
          {const isCurrent = $derived(isSameModel(choice.model, current))}
          <!-- svelte-ignore a11y_click_events_have_key_events, a11y_interactive_supports_focus (the search box has the keys) -->
          <div
            id="{id}-{index}"
            class={["item", { active: index === active }]}
            role="option"
            aria-selected={isCurrent}
            onmousedown={(event) => event.preventDefault()}
            onmousemove={() => (moved = index)}
            onclick={(event) => pick(event, choice)}
            {@attach index === active && pointAt}
          >
            <span class="name ellipsis">
              {choice.info || choice.favourite ? choice.model.model : `Use “${choice.model.model}”`}
            </span>
            {#if isCurrent}<Check size={15} color="var(--accent)" />{/if}
            <span class="facts grow ellipsis muted small">{facts(choice.provider, choice.info)}</span>
            <span class={["star icon-button", { favourite: choice.favourite }]} title="Favourite ({MODIFIER} D)">
              <Star size={15} fill={choice.favourite ? "currentColor" : "none"} />
              {#if choice.favourite}<span class="unseen">Favourite</span>{/if}
            </span>
          </div>
        {/snippet}
      </VList>
    </div>
  {/if}
  <div class="notes muted small" role="status">
    {#each states as { provider, models, loading, failure } (provider.id)}
      {#if failure}
        <p title={failure.detail}>{failure.advice}</p>
      {:else if !models?.length}
        <p>
          {loading === false
            ? `${provider.name} lists no models. Type a name.`
            : `Asking ${provider.name} for its models…`}
        </p>
      {/if}
    {:else}
      <p>
        There is no provider yet. <button class="link" onclick={() => navigation.go({ page: "settings" })}>
          Add one
        </button>
      </p>
    {/each}
  </div>
</div>

<style>
  .picker {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-inline-size: 0;
  }

  .search {
    flex: none;
    padding-inline: 14px;
    border-block-end: 1px solid var(--line);
  }

  input {
    block-size: 42px;
    padding: 0;
    border: 0;
    outline: none;
    background: none;
  }

  .choices {
    display: grid;
    grid-template-rows: minmax(0, 1fr);
    min-block-size: 46px;
    padding: 5px;
  }

  .item {
    block-size: 36px;
    padding-inline-end: 4px;
    cursor: pointer;
  }

  .active,
  .item:hover {
    background: var(--selected);
  }

  .facts {
    text-align: end;
  }

  .favourite {
    color: var(--accent);
  }

  .item:not(.active) .star:not(.favourite) {
    visibility: hidden;
  }

  .notes p {
    margin: 10px 14px;
  }
</style>
