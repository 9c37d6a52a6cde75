<script lang="ts">
  import Download from "@lucide/svelte/icons/download";
  import Ellipsis from "@lucide/svelte/icons/ellipsis";
  import Trash2 from "@lucide/svelte/icons/trash-2";
  import { untrack } from "svelte";
  import { call, coalesced } from "../api/call";
  import type { Project } from "../api/types";
  import { navigation } from "../app/navigation.svelte";
  import PageHeader from "../app/PageHeader.svelte";
  import { setup } from "../app/setup.svelte";
  import HeldFiles from "../files/HeldFiles.svelte";
  import ThreadTable from "../history/ThreadTable.svelte";
  import { exportThreads } from "../history/transfers";
  import { Attempt } from "../kit/attempt.svelte";
  import Confirm from "../kit/Confirm.svelte";
  import Field from "../kit/Field.svelte";
  import { isolated } from "../kit/format";
  import MenuButton from "../kit/MenuButton.svelte";
  import Problem from "../kit/Problem.svelte";
  import FolderChip from "../thread/FolderChip.svelte";

  let { saved }: { saved: Project } = $props();
  let deleting = $state(false);

  const project = $state(untrack(() => ({ ...saved })));
  const { id } = project;
  const attempt = new Attempt();
  const save = coalesced(() => attempt.run(() => call("save_project", { project }).then(setup.refresh)));

  let last = JSON.stringify(project);
  $effect(() => {
    const edited = JSON.stringify(project);
    if (edited !== last) untrack(() => void save());
    last = edited;
  });

  async function remove(): Promise<void> {
    await call("remove_project", { id });
    navigation.go({ page: "history", tab: "all" });
  }

  const actions = () => [
    { label: "Export…", icon: Download, action: () => exportThreads({ project: id }) },
    { label: "Delete…", icon: Trash2, danger: true, action: () => (deleting = true) },
  ];
</script>

<div class="page">
  <PageHeader>
    <h1 class="grow ellipsis"><bdi class="cut">{saved.name}</bdi></h1>
    <FolderChip folder={project.folder} onchange={(folder) => (project.folder = folder)} />
    <button class="button primary" onclick={() => navigation.go({ page: "new", project: id })}>Start a thread</button>
    <MenuButton label="Project actions" items={actions}><Ellipsis size={17} /></MenuButton>
  </PageHeader>
  <div class="page-body">
    <div class="column stack">
      <div class="fields">
        <Field label="Name"><input class="input" dir="auto" bind:value={project.name} /></Field>
        <Field label="Agent for new threads">
          <select class="input" bind:value={project.agent}>
            <option value={null}>The default agent</option>
            {#each setup.agents as agent (agent.id)}<option value={agent.id}>{agent.name}</option>{/each}
          </select>
        </Field>
      </div>
      {#if attempt.failure}<Problem failure={attempt.failure} />{/if}
      <Field label="Instructions">
        <textarea
          class="input"
          rows="4"
          dir="auto"
          placeholder="What every agent should know in this project's threads"
          bind:value={project.instructions}></textarea>
      </Field>
      <HeldFiles
        holder={{ project: id }}
        hint="Drop documents here, and agents can search them in this project's threads."
      />
      <section class="section">
        <h2 class="label">Threads</h2>
        <ThreadTable shelf={{ project: id }} empty="None yet. Start one, or move some here from their menus." />
      </section>
    </div>
  </div>
</div>

{#if deleting}
  <Confirm title="Delete {isolated(saved.name)}?" verb="Delete" action={remove} onclose={() => (deleting = false)}>
    Its instructions and files go. Its threads and its folder stay.
  </Confirm>
{/if}
