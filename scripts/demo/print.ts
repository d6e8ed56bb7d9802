// Lays the demo out as a conversation.
import { styleText } from "node:util";
import type { StepResult } from "../../shared-schema/generated/types.ts";

type Style = Parameters<typeof styleText>[0];

const speakers = { you: "blue", agent: "magenta", PromptLoop: "cyan" } as const;
const margin = " ".repeat(14);

function paint(style: Style, text: string): string {
  return process.stdout.isTTY && !process.env.NO_COLOR ? styleText(style, text) : text;
}

function wrap(text: string): string[] {
  return text.match(/\S.{0,75}(?=\s|$)|\S+/g) ?? [];
}

export function heading(text: string): void {
  console.log(`\n${paint("bold", text)}\n`);
}

export function say(speaker: keyof typeof speakers, ...lines: string[]): void {
  console.log(`  ${paint(speakers[speaker], speaker.padEnd(10))}  ${lines.join(`\n${margin}`)}`);
}

export function diffLines(diff: string): string[] {
  const changed = diff.split("\n").filter((line) => /^[-+] /.test(line));
  return changed.map((line) => paint(line.startsWith("+") ? "green" : "red", line));
}

export function verdictLines(step: StepResult): string[] {
  const failures = step.checks.flatMap((check) => check.failures ?? []);
  return [
    `${paint(["bold", step.status === "verified" ? "green" : "red"], step.status)}  ${step.summary}`,
    ...failures.flatMap(({ name, file, line, message }) => [
      `${paint("red", "✗")} ${name}  ${paint("dim", [file, line].join(":"))}`,
      ...message.split("\n").filter(Boolean).map((text) => `    ${text}`),
    ]),
    ...wrap(step.guidance).map((line) => paint("dim", line)),
  ];
}
