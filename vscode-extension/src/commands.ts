// Every command. The manifest gives a title to those that a person can start with no argument.
import * as vscode from "vscode";
import type { Commands } from "../shared/messages.ts";
import { messageOf, plain } from "../shared/text.ts";
import { acceptFinding } from "./actions/accept.ts";
import { exportAudit } from "./actions/audit.ts";
import { approveChecks } from "./actions/checks.ts";
import { openCheckLog, openDiff, openFile } from "./actions/open.ts";
import { retryNode, skipNode } from "./actions/plan.ts";
import { switchProject } from "./actions/project.ts";
import { scoreSelection } from "./actions/prompt.ts";
import { chooseCritic, pauseHooks, setUpAgent } from "./actions/setup.ts";
import { verify } from "./actions/verify.ts";
import type { Services } from "./services.ts";
import { wasDeclined } from "./sidecar/connection.ts";

type Table = { [Name in keyof Commands]: (services: Services, args: Commands[Name]) => unknown };

const builtIn = (id: string, ...args: unknown[]): Thenable<unknown> => vscode.commands.executeCommand(id, ...args);

export const commands: Table = {
  verify,
  approveChecks,
  acceptFinding,
  exportAudit,
  pauseHooks: (services, args) => pauseHooks(services, args, true),
  resumeHooks: (services, args) => pauseHooks(services, args, false),
  switchProject,
  openFile,
  openDiff,
  openCheckLog,
  retryNode,
  skipNode,
  scoreSelection,
  copyPrompt: (_, { text }) => vscode.env.clipboard.writeText(text),
  setUpAgent,
  chooseCritic,
  showMonitor: () => builtIn("loopllm.loopMonitor.focus"),
  showPromptLab: () => builtIn("loopllm.promptLab.focus"),
  showDashboard: () => builtIn("loopllm.dashboard.focus"),
  refreshStats: ({ projects }) => {
    projects.refresh();
  },
  getStarted: async ({ extensionId }) => {
    // VS Code reads extensions' walkthroughs when it first needs one, too late for that request, and shows its own
    // instead. Unticking a step that does not exist has it read them, and changes nothing.
    await builtIn("welcome.markStepIncomplete", `${extensionId}#none`).then(undefined, () => undefined);
    await builtIn("workbench.action.openWalkthrough", `${extensionId}#start`);
  },
  restart: ({ sidecar }) => {
    sidecar.start();
  },
  showLog: ({ log }) => {
    log.show();
  },
  openSettings: ({ extensionId }) => builtIn("workbench.action.openSettings", `@ext:${extensionId}`),
  openFolder: () => builtIn("vscode.openFolder"),
  manageTrust: () => builtIn("workbench.trust.manage"),
  initRepository: async ({ projects }) => {
    await builtIn("git.init", true);
    projects.refresh();
  },
};

export function registerCommands(services: Services): vscode.Disposable {
  const names = Object.keys(commands) as (keyof Commands)[];
  return vscode.Disposable.from(
    ...names.map((name) => vscode.commands.registerCommand(`loopllm.${name}`, (args?: Commands[typeof name] | null) => runCommand(services, name, args ?? {}))),
  );
}

export async function runCommand<Name extends keyof Commands>(services: Services, name: Name, args: Commands[Name]): Promise<void> {
  try {
    await commands[name](services, args);
  } catch (error) {
    if (wasDeclined(error)) return;
    services.log.error(`${name}: ${messageOf(error)}`);
    void vscode.window.showErrorMessage(plain(sentence(messageOf(error))));
  }
}

/** Go's errors start in lower case. A first word that may be a name or a path is left alone. */
function sentence(message: string): string {
  return message.replace(/^(?!git |loopllm )[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase());
}
