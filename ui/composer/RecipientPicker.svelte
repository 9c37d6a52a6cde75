<script lang="ts">
  import ChevronDown from "@lucide/svelte/icons/chevron-down";
  import Settings2 from "@lucide/svelte/icons/settings-2";
  import type { ModelRef, Recipient } from "../api/types";
  import { navigation } from "../app/navigation.svelte";
  import { setup } from "../app/setup.svelte";
  import Avatar from "../kit/Avatar.svelte";
  import type { MenuItem } from "../kit/menu";
  import MenuButton from "../kit/MenuButton.svelte";
  import { isSameModel } from "../models/choices";
  import ModelButton from "../models/ModelButton.svelte";

  let { recipient, onchange }: { recipient: Recipient; onchange: (recipient: Recipient) => void } = $props();

  const agent = $derived(setup.agent(recipient.agent));
  const model = $derived(recipient.model ?? agent?.model ?? null);

  function agents(): MenuItem[] {
    return [
      ...setup.agents.map(({ id, name, colour, description }) => ({
        label: name,
        colour,
        note: description,
        chosen: id === agent?.id,
        action: () => id === agent?.id || onchange({ agent: id, model: null }),
      })),
      { label: "Edit agents…", icon: Settings2, action: () => navigation.go({ page: "agents", id: agent?.id }) },
    ];
  }

  /** Choosing the agent's own model ends the override. */
  function chooseModel(chosen: ModelRef): void {
    onchange({ agent: agent?.id ?? null, model: isSameModel(chosen, agent?.model) ? null : chosen });
  }
</script>

<div class="row">
  <MenuButton class="chooser" label="Agent: {agent?.name ?? 'none'}" placement="top-start" items={agents}>
    {#if agent}<Avatar name={agent.name} colour={agent.colour} />{/if}
    <span class="label ellipsis" dir="auto">{agent?.name ?? "No agent"}</span>
    <ChevronDown size={15} color="var(--muted)" />
  </MenuButton>
  <ModelButton class="chooser muted" placement="top-start" {model} onchoose={chooseModel} />
</div>

<style>
  div {
    min-inline-size: 0;
    gap: 0;
  }
</style>
