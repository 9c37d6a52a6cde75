import type { ConnectorForm, Method, NamedSecret, PastedServer, TargetForm } from "../api/types";
import { namedEntries, namedForms, type NamedEntry } from "../providers/form";

/** A tool's or a server's form as it is on screen. Switching between command and address loses neither. */
export interface ConnectorEntries {
  name: string;
  kind: TargetForm["kind"];
  line: string;
  directory: string | null;
  url: string;
  method: Method;
  secrets: NamedEntry[];
}

export function entriesOf(name = "", target?: TargetForm, secrets: NamedSecret[] = []): ConnectorEntries {
  return {
    name,
    kind: "program",
    line: "",
    directory: null,
    url: "",
    method: "post",
    secrets: namedEntries(secrets),
    ...target,
  };
}

export function pastedEntries({ name, target, secrets }: PastedServer): ConnectorEntries {
  return {
    ...entriesOf(name, target),
    secrets: secrets.map(([name, text]) => ({ name, value: { place: "keyring", text } })),
  };
}

export function formOf({ name, kind, line, directory, url, method, secrets }: ConnectorEntries): ConnectorForm {
  return {
    name,
    target: kind === "program" ? { kind, line, directory } : { kind, url, method },
    secrets: namedForms(secrets),
  };
}
