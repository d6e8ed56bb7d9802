import * as vscode from "vscode";
import type { InProject } from "../../shared/messages.ts";
import { plain } from "../../shared/text.ts";
import type { Project } from "../projects.ts";
import type { Services } from "../services.ts";
import { unsavedFiles } from "../unsaved.ts";
import { approve } from "./checks.ts";

export async function verify(services: Services, args: InProject): Promise<void> {
  const { sidecar, projects } = services;
  const project = await projects.find(args.root);
  const { root, name, board } = project;
  projects.choose(root);
  await saveEdits(project);
  if (board.repository && !board.approved && !(await approve(services, project))) return;
  const progress = { location: vscode.ProgressLocation.Notification, title: plain(`Verifying ${name}...`), cancellable: true };
  const verdict = await vscode.window.withProgress(progress, (_, token) => sidecar.request("verify/run", { root }, token));
  // Other verdicts speak through the status bar. This one may not have been recorded at all.
  if (verdict.status === "unverified") void vscode.window.showWarningMessage(plain(verdict.summary));
}

/** The checks read the disk. As before a test run, the person's `testing.saveBeforeTest` decides. */
async function saveEdits(project: Project): Promise<void> {
  if (!vscode.workspace.getConfiguration("testing").get<boolean>("saveBeforeTest", true)) return;
  const edited = unsavedFiles().filter((uri) => project.pathOf(uri));
  await Promise.all(edited.map(async (uri) => vscode.workspace.save(uri)));
}
