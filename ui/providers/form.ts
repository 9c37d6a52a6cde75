import type {
  KeyForm,
  NamedKeyForm,
  NamedSecret,
  Preset,
  Protocol,
  Provider,
  ProviderForm,
  Secret,
  SecretPlace,
} from "../api/types";

export const PROTOCOLS: Record<Protocol, string> = {
  chat: "OpenAI Chat Completions",
  responses: "OpenAI Responses",
  anthropic: "Anthropic Messages",
  gemini: "Google Gemini",
};

/** A key as it is being entered. The page never gets a saved one, so an empty `text` keeps that. */
export interface KeyEntry {
  place: SecretPlace["kind"] | "none";
  text: string;
  saved?: Secret;
}

/** A header or a variable. */
export interface NamedEntry {
  name: string;
  value: KeyEntry;
}

/** The form's fields as they are on screen. */
export interface Entries extends Omit<ProviderForm, "key" | "headers"> {
  key: KeyEntry;
  headers: NamedEntry[];
}

export function savedKey(saved: Secret | null): KeyEntry {
  if (!saved) return { place: "keyring", text: "" };
  return { place: saved.place.kind, text: saved.place.kind === "environment" ? saved.place.variable : "", saved };
}

export function namedEntries(saved: NamedSecret[]): NamedEntry[] {
  return saved.map(({ name, value }) => ({ name, value: savedKey(value) }));
}

export function entriesOf(provider: Provider): Entries {
  const { name, protocol, url, preset, ca_file, retries } = provider;
  const headers = namedEntries(provider.headers);
  return { name, protocol, url, preset, ca_file, retries, key: savedKey(provider.key), headers };
}

export function entriesFor(preset: Preset): Entries {
  const { name, protocol } = preset;
  const url = preset.url_is_example ? "" : preset.url;
  return { name, protocol, url, preset: preset.id, ca_file: null, retries: null, key: savedKey(null), headers: [] };
}

/** Whether leaving the field as it is keeps the saved key. */
export function keepsSaved({ place, text, saved }: KeyEntry): boolean {
  if (saved?.place.kind === "environment") return place === "environment" && text === saved.place.variable;
  return !!saved && place === saved.place.kind && !text.trim();
}

export function keyForm(key: KeyEntry): KeyForm | null {
  if (keepsSaved(key)) return { kind: "keep" };
  // An empty field loses a saved key only if the user chose "No key".
  return key.place === "none" || (!key.text.trim() && !key.saved) ? null : { kind: key.place, value: key.text };
}

export function namedForms(entries: NamedEntry[]): NamedKeyForm[] {
  return entries
    .filter(({ name, value }) => name.trim() || value.text.trim())
    .map(({ name, value }) => ({ name, value: keyForm(value) ?? { kind: "keep" } }));
}

export function formOf(entries: Entries): ProviderForm {
  return { ...entries, key: keyForm(entries.key), headers: namedForms(entries.headers) };
}
