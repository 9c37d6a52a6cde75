<script lang="ts">
  import Copy from "@lucide/svelte/icons/copy";
  import Download from "@lucide/svelte/icons/download";
  import Ellipsis from "@lucide/svelte/icons/ellipsis";
  import Star from "@lucide/svelte/icons/star";
  import Trash2 from "@lucide/svelte/icons/trash-2";
  import { untrack } from "svelte";
  import { call } from "../api/call";
  import type { Agent, ModelOption } from "../api/types";
  import { navigation } from "../app/navigation.svelte";
  import PageHeader from "../app/PageHeader.svelte";
  import { setup } from "../app/setup.svelte";
  import HeldFiles from "../files/HeldFiles.svelte";
  import Avatar from "../kit/Avatar.svelte";
  import Confirm from "../kit/Confirm.svelte";
  import Field from "../kit/Field.svelte";
  import { focus } from "../kit/focus";
  import { isolated } from "../kit/format";
  import type { MenuItem } from "../kit/menu";
  import MenuButton from "../kit/MenuButton.svelte";
  import Problem from "../kit/Problem.svelte";
  import { toasts } from "../kit/toasts.svelte";
  import { facts } from "../models/choices";
  import ModelButton from "../models/ModelButton.svelte";
  import AnswerSettings from "./AnswerSettings.svelte";
  import ColourPicker from "./ColourPicker.svelte";
  import { AgentEditor } from "./editor.svelte";
  import Guardrails from "./Guardrails.svelte";
  import LimitSettings from "./LimitSettings.svelte";
  import Memory from "./Memory.svelte";
  import Partners from "./Partners.svelte";
  import Skills from "./Skills.svelte";
  import ToolSettings from "./ToolSettings.svelte";

  let { agent, isNew }: { agent: Agent; isNew: boolean } = $props();

  const editor = new AgentEditor(untrack(() => agent));
  let deleting = $state(false);
  let info = $state.raw<ModelOption>();

  $effect(() => editor.changed());
  $effect(() => {
    const latest = agent;
    untrack(() => editor.follow(latest));
  });
  $effect(() => {
    const model = $state.snapshot(editor.spec.model);
    info = undefined;
    if (model && setup.provider(model.provider)) void call("model", { model }).then((known) => (info = known));
  });

  async function change(command: "set_default_agent" | "remove_agent" | "trust_agent"): Promise<void> {
    await call(command, { id: agent.id });
    await setup.refresh();
  }

  function actions(): MenuItem[] {
    const makeDefault = { label: "Make it the default", icon: Star, action: () => change("set_default_agent") };
    const remove = { label: "Delete…", icon: Trash2, danger: true, action: () => (deleting = true) };
    const copies = [
      { label: "Duplicate", icon: Copy, action: duplicate },
      { label: "Export…", icon: Download, action: exportFile },
    ];
    return [...(agent.is_default ? [] : [makeDefault]), ...copies, remove];
  }

  async function duplicate(): Promise<void> {
    const { id } = await call("duplicate_agent", { id: agent.id });
    await setup.refresh();
    navigation.go({ page: "agents", id });
  }

  async function exportFile(): Promise<void> {
    const file = await call("export_agent", { id: agent.id });
    if (file) toasts.show({ text: "Exported", detail: file });
  }

  function offerName(input: HTMLInputElement): void {
    if (!untrack(() => isNew)) return;
    focus(input);
    requestAnimationFrame(() => input.select());
  }
</script>

<div class="page">
  <PageHeader>
    <Avatar name={agent.name} colour={agent.colour} />
    <h1 class="grow ellipsis"><bdi class="cut">{agent.name}</bdi></h1>
    <span class="muted small" role="status">{editor.status}</span>
    <button class="button primary" onclick={() => navigation.go({ page: "new", agent: agent.id })}>
      Start a thread
    </button>
    <MenuButton label="Agent actions" items={actions}><Ellipsis size={17} /></MenuButton>
  </PageHeader>
  <div class="page-body">
    <div class="column stack">
      {#if !agent.is_trusted}
        <p class="imported card card-row">
          <span class="grow">
            This agent was imported, so each of its tool calls asks first. Look over its instructions and tools.
          </span>
          <button class="button" onclick={() => change("trust_agent")}>Trust it</button>
        </p>
      {/if}
      <div class="fields">
        <Field label="Name"><input class="input" dir="auto" bind:value={editor.spec.name} {@attach offerName} /></Field>
        <div class="model section">
          <span class="label">Model</span>
          <ModelButton
            class="input row"
            placement="bottom-end"
            model={editor.spec.model}
            note={editor.spec.model ? facts(setup.provider(editor.spec.model.provider), info) : ""}
            onchoose={(model) => (editor.spec.model = model)}
          />
        </div>
      </div>
      <div class="fields">
        <Field label="Description">
          <input
            class="input"
            dir="auto"
            placeholder="What it is good for, for you and other agents"
            bind:value={editor.spec.description}
          />
        </Field>
        <ColourPicker bind:colour={editor.spec.colour} />
      </div>
      <Field label="Instructions">
        <textarea
          class="input"
          rows="6"
          dir="auto"
          placeholder="What it should do, and how"
          bind:value={editor.spec.instructions}></textarea>
      </Field>
      <ToolSettings bind:spec={editor.spec} modelCallsTools={info?.calls_tools ?? true} />
      <Partners id={agent.id} bind:spec={editor.spec} />
      <HeldFiles
        holder={{ agent: agent.id }}
        hint="Drop documents here, and the agent can search them in every thread."
      />
      {#key editor.edition}
        <div class="card">
          <Skills bind:given={editor.spec.skills} />
          <Memory agent={agent.id} bind:isOn={editor.spec.memory} />
          <Guardrails bind:rules={editor.spec.guardrails} />
          <AnswerSettings bind:generation={editor.spec.generation} tools={editor.spec.tools} />
          <LimitSettings bind:limits={editor.spec.limits} knownWindow={info?.context_window ?? null} />
        </div>
      {/key}
    </div>
  </div>
  {#if editor.failure}<div class="unsaved column"><Problem failure={editor.failure} /></div>{/if}
</div>

{#if deleting}
  <Confirm
    title="Delete {isolated(agent.name)}?"
    verb="Delete"
    action={() => change("remove_agent")}
    onclose={() => (deleting = false)}
  >
    Its instructions and settings go. Its threads stay as they are, and the default agent answers in them from now on.
  </Confirm>
{/if}

<style>
  .model {
    min-inline-size: 0;
    gap: 5px;
  }

  .imported {
    background: var(--warn-soft);
  }

  .unsaved {
    margin-block: 8px 16px;
  }
</style>
