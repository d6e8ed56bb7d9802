import type { LoggedPrompt } from "@loopllm/shared-schema";
import * as vscode from "vscode";
import { lights, notConsulted, percent } from "../shared/looks.ts";
import type { WindowState } from "../shared/messages.ts";
import { plain } from "../shared/text.ts";
import type { Projects } from "./projects.ts";

interface Face {
  icon: string;
  label: string;
  /** Plain text, never Markdown. */
  tooltip: string;
  alarm?: "error" | "warning";
}

export function showStatus(projects: Projects): vscode.Disposable {
  const verdict = item("status", "PromptLoop", 0.2);
  // The banner is in a view that may be closed, so it has an echo here.
  const unconsulted = item("unconsulted", "PromptLoop: Not Consulted", 0.1);
  const gauge = item("gauge", "PromptLoop: Last Prompt", 0, "loopllm.showPromptLab");
  return vscode.Disposable.from(
    verdict,
    unconsulted,
    gauge,
    projects.onChange(() => {
      const { state } = projects;
      wear(verdict, verdictFace(state));
      wear(gauge, gaugeFace(projects.current?.board.prompt));
      const ignored = state.projects.some(({ board }) => board.unconsulted);
      wear(unconsulted, ignored ? { icon: "debug-disconnect", label: "Not consulted", tooltip: notConsulted, alarm: "warning" } : undefined);
    }),
  );
}

function item(id: string, name: string, priority: number, command = "loopllm.showMonitor"): vscode.StatusBarItem {
  return Object.assign(vscode.window.createStatusBarItem(id, vscode.StatusBarAlignment.Left, priority), { name, command });
}

function wear(item: vscode.StatusBarItem, face?: Face): void {
  if (!face) {
    item.hide();
    return;
  }
  item.text = `$(${face.icon}) ${plain(face.label)}`;
  item.tooltip = face.tooltip;
  item.accessibilityInformation = { label: face.label, role: "button" };
  item.backgroundColor = face.alarm && new vscode.ThemeColor(`statusBarItem.${face.alarm}Background`);
  item.show();
}

function verdictFace({ sidecar, projects, current, unopened }: WindowState): Face | undefined {
  const trouble = sidecar.phase === "failed" ? sidecar.reason : projects.length === 0 && unopened[0]?.reason;
  if (sidecar.phase === "restarting") return { icon: "sync~spin", label: "PromptLoop: Restarting", tooltip: "PromptLoop is restarting." };
  if (trouble) return { icon: "debug-disconnect", label: "PromptLoop: Stopped", tooltip: trouble, alarm: "error" };
  const shown = projects.find(({ board }) => board.root === current);
  // Whatever light came with it may be out of date.
  if (shown?.board.problem) return { icon: "warning", label: "PromptLoop: Cannot read the project", tooltip: shown.board.problem, alarm: "warning" };
  if (!shown?.board.repository) return undefined;
  const { light, summary } = shown.board;
  const { icon, label } = lights[light];
  const alarm = light === "failed" ? "error" : light === "needs_review" ? "warning" : undefined;
  if (projects.length === 1) return { icon, label: `PromptLoop: ${label}`, alarm, tooltip: summary };
  const everyProject = projects.map(({ name, board }) => `${name}: ${lights[board.light].label}`);
  return { icon, label: `PromptLoop: ${label} (${shown.name})`, alarm, tooltip: [summary, "", ...everyProject].join("\n") };
}

function gaugeFace(prompt?: LoggedPrompt): Face | undefined {
  if (!prompt) return undefined;
  const { quality_score, grade, suggestions } = prompt;
  return { icon: "dashboard", label: `Prompt ${percent(quality_score)} ${grade}`, tooltip: ["The last prompt's score.", ...suggestions].join("\n") };
}
