import * as vscode from "vscode";
import { lights, notConsulted } from "../shared/looks.ts";
import type { WindowState } from "../shared/messages.ts";
import type { Projects } from "./projects.ts";
import { plain } from "./text.ts";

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
  return vscode.Disposable.from(
    verdict,
    unconsulted,
    projects.onChange(() => {
      const { state } = projects;
      wear(verdict, verdictFace(state));
      const ignored = state.projects.some(({ board }) => board.unconsulted);
      wear(unconsulted, ignored ? { icon: "debug-disconnect", label: "Not consulted", tooltip: notConsulted, alarm: "warning" } : undefined);
    }),
  );
}

function item(id: string, name: string, priority: number): vscode.StatusBarItem {
  return Object.assign(vscode.window.createStatusBarItem(id, vscode.StatusBarAlignment.Left, priority), { name, command: "loopllm.showMonitor" });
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
  if (!shown?.board.repository) return undefined;
  const { light, summary } = shown.board;
  const { icon, label } = lights[light];
  const alarm = light === "failed" ? "error" : light === "needs_review" ? "warning" : undefined;
  if (projects.length === 1) return { icon, label: `PromptLoop: ${label}`, alarm, tooltip: summary };
  const everyProject = projects.map(({ name, board }) => `${name}: ${lights[board.light].label}`);
  return { icon, label: `PromptLoop: ${label} (${shown.name})`, alarm, tooltip: [summary, "", ...everyProject].join("\n") };
}
