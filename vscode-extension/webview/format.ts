import type { LoopCard, Verdict } from "@loopllm/shared-schema";

export const stopReasons: Record<NonNullable<LoopCard["stop_reason"]>, string> = {
  goal_reached: "Goal reached",
  plateau: "No more progress",
  low_return: "Unlikely to improve",
  budget: "Budget spent",
  step_cap: "Step limit reached",
  wall_time: "Out of time",
  tokens: "Out of tokens",
  repetition: "Repeated itself",
  gave_up: "The agent gave up",
  ended: "Ended",
};

/** A summary without the finding that it quotes, for where the findings are listed anyway. */
export function headline(summary: string, verdict?: Verdict): string {
  const quoted = verdict?.findings.find(({ rule, message }) => rule !== "false_claim" && summary.endsWith(`. ${message}`));
  return quoted ? summary.slice(0, -quoted.message.length - 1) : summary;
}

export function count(number: number, noun: string): string {
  return `${number.toLocaleString()} ${noun}${number === 1 ? "" : "s"}`;
}

export function compact(number: number): string {
  return number.toLocaleString(undefined, { notation: "compact" });
}

export function score(value: number): string {
  return value.toFixed(2);
}

export function duration(ms: number): string {
  if (ms < 1000) return `${ms} ms`;
  return ms < 120_000 ? `${(ms / 1000).toFixed(1)} s` : `${Math.round(ms / 60_000)} min`;
}

export function day(date: Date): string {
  return date.toLocaleDateString(undefined, { month: "short", day: "numeric" });
}

/** The time today, else the day. "5 minutes ago" would need a timer. */
export function when(timestamp: string): string {
  const date = new Date(timestamp);
  return date.toDateString() === new Date().toDateString() ? date.toLocaleTimeString(undefined, { timeStyle: "short" }) : day(date);
}

export function dotted(...parts: (string | false | 0 | undefined)[]): string {
  return parts.filter(Boolean).join(" · ");
}

export function place(path = "", line = 0): string {
  return `${path.split("/").at(-1) ?? ""}${path && line > 0 ? `:${line}` : ""}`;
}
