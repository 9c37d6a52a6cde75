<script lang="ts">
  import Field from "../kit/Field.svelte";
  import SecretList from "../providers/SecretList.svelte";
  import type { ConnectorEntries } from "./connector";

  interface Props {
    entries: ConnectorEntries;
    of: "tool" | "server";
    /** Agents know it by its name, which therefore stays. */
    isNew: boolean;
  }

  let { entries = $bindable(), of, isNew }: Props = $props();

  const WORDS = {
    tool: {
      name: "joke_topic",
      line: "python3 /path/to/topic.py",
      lineHint: "It gets the arguments as JSON on standard input, and what it prints is the result. No shell runs it.",
      url: "https://example.com/weather/{city}",
      urlHint: "Parameters in braces go into the address. The others go into the query, or into a JSON body.",
      directory: "The thread's folder",
    },
    server: {
      name: "notes",
      line: "npx -y @modelcontextprotocol/server-memory",
      lineHint: "It runs outside the sandbox, with all your rights. No shell runs it.",
      url: "https://example.com/mcp",
      urlHint: "Its Streamable HTTP address. If it wants you to sign in, that comes next.",
      directory: "Your home folder",
    },
  };
  const words = $derived(WORDS[of]);
</script>

<div class="fields">
  {#if isNew}
    <Field label="Name">
      <input class="input" dir="auto" spellcheck="false" placeholder={words.name} bind:value={entries.name} />
    </Field>
  {/if}
  <Field label="Kind">
    <select class="input" bind:value={entries.kind}>
      <option value="program">A command</option>
      <option value="http">{of === "tool" ? "An HTTP request" : "A web address"}</option>
    </select>
  </Field>
  {#if entries.kind === "program"}
    <Field label="Starts in">
      <input class="input" spellcheck="false" placeholder={words.directory} bind:value={entries.directory} />
    </Field>
  {:else if of === "tool"}
    <Field label="Method">
      <select class="input" bind:value={entries.method}>
        {#each ["get", "post", "put", "patch", "delete"] as method (method)}<option value={method}>
            {method.toUpperCase()}
          </option>{/each}
      </select>
    </Field>
  {/if}
</div>
{#if entries.kind === "program"}
  <Field label="Command" hint={words.lineHint}>
    <!-- It wraps, so that no part of a pasted command is out of sight. -->
    <textarea
      class="input verbatim"
      rows={1 + Math.floor(entries.line.length / 60)}
      spellcheck="false"
      placeholder={words.line}
      bind:value={entries.line}></textarea>
  </Field>
{:else}
  <Field label="Address" hint={words.urlHint}>
    <input class="input verbatim" spellcheck="false" placeholder={words.url} bind:value={entries.url} />
  </Field>
{/if}
<SecretList noun={entries.kind === "program" ? "Variable" : "Header"} bind:entries={entries.secrets} />
