import * as vscode from "vscode";
import type { Projects } from "./projects.ts";

export function setContextKey(name: string, value: boolean): void {
  void vscode.commands.executeCommand("setContext", `loopllm.${name}`, value);
}

/** Keeps up the keys that the manifest's menus and walkthrough read. */
export function keepContextKeys(projects: Projects): vscode.Disposable {
  const sent = new Map<string, boolean>();
  return projects.onChange(() => {
    const board = projects.current?.board;
    const keys = {
      ready: board !== undefined,
      manyProjects: projects.all.length > 1,
      approved: board?.approved === true,
      judged: board?.verdict !== undefined,
      paused: board?.pause !== undefined,
      hasCritic: Boolean(board?.critic_model),
    };
    for (const [name, value] of Object.entries(keys)) {
      if (sent.get(name) !== value) setContextKey(name, value);
      sent.set(name, value);
    }
  });
}
