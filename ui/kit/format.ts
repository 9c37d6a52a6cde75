import type { Spend, Timestamp } from "../api/types";

/** Made on first use: each costs milliseconds, which start-up does not have. */
function lazy<T>(make: () => T): () => T {
  let value: T | undefined;
  return () => (value ??= make());
}

// WebKitGTK passes on a POSIX locale such as "C", which is no language tag.
const locale = /^[a-z]{2,3}(-|$)/i.test(navigator.language) ? navigator.language : "en";
const dates = (options: Intl.DateTimeFormatOptions) => lazy(() => new Intl.DateTimeFormat(locale, options));
const timeOnly = dates({ timeStyle: "short" });
const dateAndTime = dates({ dateStyle: "medium", timeStyle: "short" });
const dateOnly = dates({ dateStyle: "medium" });
const monthAndYear = dates({ month: "long", year: "numeric" });
const whole = lazy(() => new Intl.NumberFormat(locale));

export function startOfDay(daysAgo = 0): Timestamp {
  const now = new Date();
  return new Date(now.getFullYear(), now.getMonth(), now.getDate() - daysAgo).getTime();
}

export function when(time: Timestamp): string {
  return (time >= startOfDay() ? timeOnly : dateAndTime)().format(time);
}

/** With its date, also today. */
export function moment(time: Timestamp): string {
  return dateAndTime().format(time);
}

export function day(time: Timestamp): string {
  return (time >= startOfDay() ? timeOnly : dateOnly)().format(time);
}

export function month(time: Timestamp): string {
  return monthAndYear().format(time);
}

export function count(amount: number, noun: string): string {
  return `${whole().format(amount)} ${noun}${amount === 1 ? "" : "s"}`;
}

/** A context window, as model makers write it. */
export function roughly(tokens: number): string {
  if (tokens >= 1_000_000) return `${Number((tokens / 1_000_000).toFixed(1))}M`;
  return tokens >= 1000
    ? `${Math.round(tokens / (tokens % 1024 === 0 && tokens % 1000 !== 0 ? 1024 : 1000))}k`
    : `${tokens}`;
}

export function dollars(amount: number): string {
  if (amount > 0 && amount < 0.0001) return "under $0.0001";
  return `$${amount.toFixed(amount > 0 && amount < 0.01 ? 4 : 2)}`;
}

export function cost(spend: Spend): string {
  if (spend.cost === null) return "cost unknown";
  return spend.unpriced_calls > 0 ? `at least ${dollars(spend.cost)}` : dollars(spend.cost);
}

export function tokensAndCost(spend: Spend): string {
  return spend.usage ? `${count(spend.usage.input + spend.usage.output, "token")} · ${cost(spend)}` : "";
}

export function tokensInAndOut({ usage }: Spend): string {
  return usage ? `${count(usage.input, "token")} sent, ${whole().format(usage.output)} written` : "";
}

export function number(amount: number): string {
  return whole().format(amount);
}

export function elapsed(milliseconds: number): string {
  if (milliseconds >= 60_000) return duration(milliseconds);
  return milliseconds < 100 ? `${Math.max(0, milliseconds)} ms` : `${(milliseconds / 1000).toFixed(1)} s`;
}

export function duration(milliseconds: number): string {
  const seconds = Math.max(1, Math.round(milliseconds / 1000));
  return seconds < 60 ? `${seconds} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

export function bytes(amount: number): string {
  const power = Math.min(3, Math.floor(Math.log10(Math.max(1, amount)) / 3));
  return `${Number((amount / 1000 ** power).toPrecision(power > 0 ? 2 : 3))} ${["B", "kB", "MB", "GB"][power]}`;
}

const RIGHT_TO_LEFT = /[\p{sc=Hebrew}\p{sc=Arabic}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}]/u;

/** What `<bdi>` does, for a name in a plain string: its punctuation and the numbers beside it stay in their places. */
export function isolated(name: string): string {
  return RIGHT_TO_LEFT.test(name) ? `\u2068${name}\u2069` : name;
}
