import type { FormField, JsonValue } from "../api/types";

/** What is in a form's fields. Numbers and JSON stay as they were typed, for the engine to read. */
export type Values = Record<string, JsonValue>;

export function startingValues(fields: FormField[]): Values {
  const start = ({ kind, choices, default: value, required }: FormField): JsonValue => {
    if (choices.length > 0) return value;
    if (kind === "boolean") return value ?? (required ? false : null);
    return value === null || typeof value === "string" ? value : JSON.stringify(value);
  };
  return Object.fromEntries(fields.map((field) => [field.name, start(field)]));
}
