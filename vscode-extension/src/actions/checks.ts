import type { ConfigReport } from "@loopllm/shared-schema";
import * as vscode from "vscode";
import type { InProject } from "../../shared/messages.ts";
import { plain } from "../../shared/text.ts";
import type { Project } from "../projects.ts";
import type { Services } from "../services.ts";

const configFile = ".loopllm.yml";
const example = `# Name the commands that test this project, save, and run "PromptLoop: Approve Checks".
checks:
  - name: tests
    run: make test
`;

export async function approveChecks(services: Services, args: InProject): Promise<void> {
  const approved = await approve(services, await services.projects.find(args.root));
  if (approved) void vscode.window.showInformationMessage(plain(`Approved checks: ${approved.checks.map(({ name }) => name).join(", ")}.`));
}

/** Nothing, if there is no check to approve. */
export async function approve({ sidecar }: Services, project: Project): Promise<ConfigReport | undefined> {
  if (!project.board.no_checks) return sidecar.request("checks/approve", { root: project.root });
  void vscode.window.showWarningMessage(`PromptLoop found no test command. List yours in ${configFile}.`, `Write ${configFile}`).then(async (chosen) => {
    const uri = project.uriOf(configFile);
    if (!chosen || !uri) return;
    const edit = new vscode.WorkspaceEdit();
    edit.createFile(uri, { ignoreIfExists: true, contents: Buffer.from(example) });
    await vscode.workspace.applyEdit(edit);
    await vscode.window.showTextDocument(uri);
  });
  return undefined;
}
