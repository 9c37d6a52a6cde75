<!-- Every page but a conversation. -->
<script lang="ts">
  import AgentsPage from "../agents/AgentsPage.svelte";
  import FirstRun from "../first-run/FirstRun.svelte";
  import HistoryPage from "../history/HistoryPage.svelte";
  import ProjectPage from "../projects/ProjectPage.svelte";
  import SettingsPage from "../settings/SettingsPage.svelte";
  import UsagePage from "../settings/UsagePage.svelte";
  import NewThread from "../thread/NewThread.svelte";
  import ToolsPage from "../tools/ToolsPage.svelte";
  import type { Place } from "./navigation.svelte";
  import { setup } from "./setup.svelte";

  let { place }: { place: Place } = $props();
  const project = $derived(place.page === "project" && setup.projects.find(({ id }) => id === place.id));
</script>

{#if place.page === "agents"}
  <AgentsPage id={place.id} />
{:else if place.page === "history"}
  <HistoryPage tab={place.tab} />
{:else if project}
  {#key project.id}<ProjectPage saved={project} />{/key}
{:else if place.page === "usage"}
  <UsagePage />
{:else if place.page === "tools"}
  <ToolsPage />
{:else if place.page === "settings"}
  <SettingsPage />
{:else if setup.isFirstRun}
  <FirstRun />
{:else}
  <NewThread />
{/if}
