<script lang="ts">
  import ClipboardPaste from "@lucide/svelte/icons/clipboard-paste";
  import Plus from "@lucide/svelte/icons/plus";
  import { call, coalesced } from "../api/call";
  import type { Tools } from "../api/types";
  import { onUpdate } from "../api/updates";
  import PageHeader from "../app/PageHeader.svelte";
  import MenuButton from "../kit/MenuButton.svelte";
  import SideItem from "../kit/SideItem.svelte";
  import SideList from "../kit/SideList.svelte";
  import AddServers from "./AddServers.svelte";
  import { ICONS } from "./icons";
  import OwnToolPage from "./OwnToolPage.svelte";
  import SearchPage, { SERVICES } from "./SearchPage.svelte";
  import ServerPage from "./ServerPage.svelte";

  type Shown = { kind: "start" | "search" | "new tool" | "new server" | "paste" | "own" | "server"; name?: string };

  let tools = $state.raw<Tools>();
  let shown = $state.raw<Shown>({ kind: "start" });

  const refresh = coalesced(async () => void (tools = await call("tools")));
  void refresh();
  $effect(() => onUpdate(({ kind }) => (kind === "tools" || kind === "everything") && refresh()));

  const ADDITIONS = [
    {
      label: "New tool",
      icon: ICONS.own,
      about: "A command or an HTTP request, with a form for its parameters",
      action: () => (shown = { kind: "new tool" }),
    },
    {
      label: "Add an MCP server",
      icon: ICONS.server,
      about: "By its command or its address",
      action: () => (shown = { kind: "new server" }),
    },
    {
      label: "Paste MCP JSON",
      icon: ClipboardPaste,
      about: "From a server's README, or from another app",
      action: () => (shown = { kind: "paste" }),
    },
  ];

  const isShown = (kind: Shown["kind"], name?: string) => shown.kind === kind && shown.name === name;
  const own = $derived(tools?.own.find(({ config }) => isShown("own", config.name)));
  const server = $derived(tools?.servers.find(({ config }) => isShown("server", config.name)));

  async function saved(kind: Shown["kind"], name: string): Promise<void> {
    await refresh();
    shown = { kind, name };
  }
</script>

<SideList title="Tools">
  {#snippet action()}
    <MenuButton label="Add" placement="bottom-start" items={() => ADDITIONS}><Plus size={17} /></MenuButton>
  {/snippet}
  {#if tools}
    <SideItem
      title="Web search"
      note={tools.search ? SERVICES[tools.search.service] : "Not set up"}
      current={isShown("search")}
      onclick={() => (shown = { kind: "search" })}
    >
      <ICONS.search size={17} />
    </SideItem>
    {#each tools.own as { config: { name, description } } (name)}
      <SideItem
        title={name}
        note={description}
        current={isShown("own", name)}
        onclick={() => (shown = { kind: "own", name })}
      >
        <ICONS.own size={17} />
      </SideItem>
    {/each}
    {#each tools.servers as { config: { name }, gist } (name)}
      <SideItem
        title={name}
        note={gist}
        current={isShown("server", name)}
        onclick={() => (shown = { kind: "server", name })}
      >
        <ICONS.server size={17} />
      </SideItem>
    {/each}
  {/if}
</SideList>
<div class="page">
  {#key shown}
    {#if tools && shown.kind === "search"}
      <SearchPage search={tools.search} />
    {:else if own || shown.kind === "new tool"}
      <OwnToolPage tool={own} onsaved={(name) => (own ? refresh() : saved("own", name))} />
    {:else if tools && server}
      <ServerPage {server} redirectUrl={tools.redirect_url} />
    {:else if shown.kind === "new server" || shown.kind === "paste"}
      <AddServers pasting={shown.kind === "paste"} onadded={(name) => saved("server", name)} />
    {:else}
      <PageHeader />
      <div class="start column stack">
        <h1>Give your agents more to work with</h1>
        <p class="muted">
          Files, commands and web pages are built in: switch them on for each agent, on its page. What you add here
          appears there too.
        </p>
        <div class="card">
          {#each ADDITIONS as { label, icon: Icon, about, action } (label)}
            <button class="card-row" onclick={action}>
              <Icon size={16} color="var(--muted)" /><span>
                <strong>{label}</strong><br /><span class="muted">{about}</span>
              </span>
            </button>
          {/each}
        </div>
      </div>
    {/if}
  {/key}
</div>

<style>
  .start {
    flex: 1;
    justify-content: center;
    max-inline-size: 560px;
    padding-block-end: 100px;
  }

  h1 {
    margin-block-end: -8px;
    font-size: 20px;
  }

  .card {
    overflow: hidden;
  }

  .card-row:hover {
    background: var(--hover);
  }
</style>
