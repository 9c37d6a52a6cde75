<script lang="ts">
  import Bot from "@lucide/svelte/icons/bot";
  import Plus from "@lucide/svelte/icons/plus";
  import Upload from "@lucide/svelte/icons/upload";
  import { call } from "../api/call";
  import type { AgentId, Template } from "../api/types";
  import { navigation } from "../app/navigation.svelte";
  import PageHeader from "../app/PageHeader.svelte";
  import { setup } from "../app/setup.svelte";
  import Avatar from "../kit/Avatar.svelte";
  import MenuButton from "../kit/MenuButton.svelte";
  import SideItem from "../kit/SideItem.svelte";
  import SideList from "../kit/SideList.svelte";
  import { toasts } from "../kit/toasts.svelte";
  import AgentPage from "./AgentPage.svelte";

  let { id }: { id?: AgentId } = $props();
  let added = $state<AgentId>();

  const current = $derived(setup.agent(id ?? null));

  // Making another agent the default must not change the page.
  $effect(() => {
    if (current && current.id !== id) navigation.go({ page: "agents", id: current.id });
  });

  let templates: Template[] = [];
  void call("templates").then((all) => (templates = all));

  async function show(id: AgentId): Promise<void> {
    await setup.refresh();
    navigation.go({ page: "agents", id });
  }

  const add = async () => show((added = (await call("add_agent")).id));

  async function importFile(): Promise<void> {
    const imported = await call("import_agent");
    if (imported?.remarks.length)
      toasts.show({ text: "Imported, with gaps", detail: imported.remarks.join(" "), failed: true });
    if (imported) await show(imported.agent.id);
  }

  const beginnings = () => [
    { label: "A blank agent", icon: Plus, action: add },
    ...templates.map(({ name, description }) => ({
      label: name,
      icon: Bot,
      note: description,
      action: async () => show((added = (await call("add_from_template", { name })).id)),
    })),
    { label: "Import from a file…", icon: Upload, action: importFile },
  ];
</script>

<SideList title="Agents">
  {#snippet action()}
    <MenuButton label="New agent" placement="bottom-start" items={beginnings}><Plus size={17} /></MenuButton>
  {/snippet}
  {#each setup.agents as agent (agent.id)}
    <SideItem
      title={agent.name}
      note={agent.description || agent.model?.model || "No model yet"}
      badge={agent.is_default ? "Default" : undefined}
      current={agent.id === current?.id}
      onclick={() => navigation.go({ page: "agents", id: agent.id })}
    >
      <Avatar name={agent.name} colour={agent.colour} />
    </SideItem>
  {/each}
</SideList>
{#if current}
  {#key current.id}<AgentPage agent={current} isNew={current.id === added} />{/key}
{:else}
  <div class="page">
    <PageHeader />
    <div class="empty column stack">
      <h1>No agents yet</h1>
      <p class="muted">An agent is a model with instructions and tools of its own.</p>
      <button class="button primary" onclick={add}>Create an agent</button>
    </div>
  </div>
{/if}

<style>
  .empty {
    flex: 1;
    align-items: center;
    justify-content: center;
    gap: 10px;
  }

  h1 {
    font-size: 20px;
  }
</style>
