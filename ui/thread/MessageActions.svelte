<script lang="ts">
  import Cpu from "@lucide/svelte/icons/cpu";
  import Ellipsis from "@lucide/svelte/icons/ellipsis";
  import GitFork from "@lucide/svelte/icons/git-fork";
  import PanelRight from "@lucide/svelte/icons/panel-right";
  import Pencil from "@lucide/svelte/icons/pencil";
  import RefreshCw from "@lucide/svelte/icons/refresh-cw";
  import Trash2 from "@lucide/svelte/icons/trash-2";
  import { untrack } from "svelte";
  import { call } from "../api/call";
  import type { Recipient, ShownMessage } from "../api/types";
  import { navigation } from "../app/navigation.svelte";
  import { setup } from "../app/setup.svelte";
  import Confirm from "../kit/Confirm.svelte";
  import type { MenuItem } from "../kit/menu";
  import MenuButton from "../kit/MenuButton.svelte";

  import Popup from "../kit/Popup.svelte";
  import { toasts } from "../kit/toasts.svelte";
  import ModelPicker from "../models/ModelPicker.svelte";
  import CopyMenu from "./CopyMenu.svelte";
  import { inALull } from "./lull";
  import type { OpenThread } from "./open.svelte";

  let { open, message }: { open: OpenThread; message: ShownMessage } = $props();
  let actions = $state<HTMLElement>();
  let asking = $state<"model" | "delete">();

  /** They are a third of a row's cost, and out of sight until it is pointed at. The last row's are in sight. */
  let isWanted = $state(untrack(() => message.depth + 1 === open.snapshot?.length));
  $effect(() => (isWanted ? undefined : inALull(() => (isWanted = true))));

  const isUsers = $derived(message.role === "user");
  const hasText = $derived(message.parts.some(({ type }) => type === "markdown" || type === "text"));
  const agent = $derived(setup.agent(open.snapshot?.thread.agent ?? null)?.id ?? null);

  const edit = () => (open.editing = message.id);

  function regenerate(recipient: Recipient | null): Promise<void> {
    asking = undefined;
    return open.branchOff(call("regenerate", { message: message.id, recipient }));
  }

  async function fork(): Promise<void> {
    const notice = setTimeout(() => toasts.show({ text: "Copying the thread…" }), 300);
    const id = await call("fork_thread", { message: message.id }).finally(() => clearTimeout(notice));
    await navigation.openThread(id);
  }

  async function erase(): Promise<void> {
    const thread = open;
    await call("delete_message", { message: message.id }).finally(() => thread.reload());
  }

  function items(): MenuItem[] {
    const others = setup.agents.filter(({ id }) => id !== agent);
    return [
      isUsers
        ? { label: "Answer again", icon: RefreshCw, action: () => regenerate(null) }
        : { label: "Edit", icon: Pencil, action: edit },
      { label: "Answer with another model…", icon: Cpu, action: () => (asking = "model") },
      ...others.map(({ id, name, colour }) => ({
        label: name,
        colour,
        note: "answers instead",
        action: () => regenerate({ agent: id, model: null }),
      })),
      ...(message.run_id
        ? [{ label: "Show the run", icon: PanelRight, action: () => (open.inspected = message.run_id ?? undefined) }]
        : []),
      {
        label: "Fork into a new thread",
        icon: GitFork,
        action: fork,
      },
      { label: "Delete message…", icon: Trash2, danger: true, action: () => (asking = "delete") },
    ];
  }
</script>

<span class="actions row" style:inline-size="{28 * (Number(hasText) + (open.isIdle ? 2 : 0))}px" bind:this={actions}>
  {#if isWanted && hasText}<CopyMenu message={message.id} />{/if}
  {#if isWanted && open.isIdle}
    {#if isUsers}
      <button class="icon-button" aria-label="Edit message" title="Edit" onclick={edit}><Pencil size={15} /></button>
    {:else}
      <button class="icon-button" aria-label="Regenerate" title="Regenerate" onclick={() => regenerate(null)}>
        <RefreshCw size={15} />
      </button>
    {/if}
    <MenuButton label="Message actions" placement="bottom-start" {items}><Ellipsis size={15} /></MenuButton>
  {/if}
</span>

{#if asking === "model" && actions}
  <Popup anchor={actions} placement="bottom-start" onclose={() => (asking = undefined)}>
    <div class="models"><ModelPicker onchoose={(model) => regenerate({ agent, model })} /></div>
  </Popup>
{:else if asking === "delete"}
  <Confirm
    title="Delete this message forever?"
    verb="Delete forever"
    action={erase}
    onclose={() => (asking = undefined)}
  >
    It is erased from this computer with its attachments, and no model is sent it again. Later messages stay. This
    cannot be undone.
  </Confirm>
{/if}

<style>
  .actions {
    flex: none;
    gap: 0;
  }
  .models {
    display: flex;
    inline-size: min(500px, 100vw - 20px);
    min-block-size: 0;
  }
</style>
