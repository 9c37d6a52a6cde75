<script lang="ts">
  import Check from "@lucide/svelte/icons/check";
  import Folders from "@lucide/svelte/icons/folders";
  import { call } from "../api/call";
  import type { ProjectId, Thread } from "../api/types";
  import { navigation } from "../app/navigation.svelte";
  import { setup } from "../app/setup.svelte";
  import { Attempt } from "../kit/attempt.svelte";
  import Dialog from "../kit/Dialog.svelte";
  import Field from "../kit/Field.svelte";
  import Problem from "../kit/Problem.svelte";

  /** Without threads it only makes a project. */
  let { threads, onclose }: { threads: Thread[]; onclose: () => void } = $props();
  let dialog: Dialog;
  let name = $state("");
  const attempt = new Attempt();

  const isMoving = $derived(threads.length > 0);

  async function move(project: ProjectId | null): Promise<void> {
    if (isMoving) await call("change_threads", { ids: threads.map(({ id }) => id), change: { project } });
    else if (project) navigation.go({ page: "project", id: project });
    dialog.close();
  }

  async function create(): Promise<void> {
    const { id } = await call("add_project", { name });
    await setup.refresh();
    await move(id);
  }
</script>

<Dialog bind:this={dialog} title={isMoving ? "Move to a project" : "New project"} {onclose}>
  {#if isMoving && setup.projects.length > 0}
    <div>
      {#each [...setup.projects, { id: null, name: "No project" }] as { id, name } (id)}
        <button class="item" onclick={() => attempt.run(() => move(id))}>
          <Folders size={16} opacity={id ? 1 : 0} /><span class="grow ellipsis">
            <bdi class="cut">{name}</bdi>
          </span>
          {#if threads.every(({ project }) => project === id)}<Check size={16} />{/if}
        </button>
      {/each}
    </div>
  {/if}
  <form id="project" onsubmit={attempt.submits(create)}>
    <Field
      label={isMoving ? "A new project" : "Name"}
      hint="A project gives its threads an agent, instructions, files and a folder."
    >
      <input class="input" dir="auto" bind:value={name} />
    </Field>
  </form>
  {#if attempt.failure}<Problem failure={attempt.failure} />{/if}
  {#snippet buttons(close)}
    <button class="button" onclick={close}>Cancel</button>
    <button class="button primary" form="project" disabled={!name.trim()}>Create</button>
  {/snippet}
</Dialog>
