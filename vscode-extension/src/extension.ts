import * as vscode from "vscode";
import { answers } from "./answers.ts";
import { registerCommands } from "./commands.ts";
import { keepContextKeys } from "./context-keys.ts";
import { Documents } from "./documents.ts";
import { offerMcpServer } from "./mcp.ts";
import { showProblems } from "./problems.ts";
import { Projects } from "./projects.ts";
import { launchOf, onLaunchChange, type Launch } from "./sidecar/launch.ts";
import { Sidecar } from "./sidecar/sidecar.ts";
import { showStatus } from "./status-bar.ts";
import { reportTouches } from "./touches.ts";
import { hostViews } from "./views.ts";

export function activate(context: vscode.ExtensionContext): void {
  const launch = (): Launch => launchOf(context);
  const log = vscode.window.createOutputChannel("PromptLoop", { log: true });
  const sidecar = new Sidecar(launch, answers, log);
  const projects = new Projects(sidecar);
  const documents = new Documents();
  const services = { extensionId: context.extension.id, sidecar, projects, documents, log };
  context.subscriptions.push(
    sidecar,
    projects,
    documents,
    registerCommands(services),
    hostViews(context.extensionUri, services),
    showStatus(projects),
    showProblems(projects),
    keepContextKeys(projects),
    reportTouches(sidecar, projects),
    offerMcpServer(launch),
    onLaunchChange(() => {
      sidecar.start();
    }),
    log,
  );
  sidecar.start();
}
