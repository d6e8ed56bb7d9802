import type { HostChange } from "@loopllm/shared-schema";
import * as vscode from "vscode";
import type { InProject } from "../../shared/messages.ts";
import { plain } from "../../shared/text.ts";
import { modelName } from "../answers.ts";
import { setContextKey } from "../context-keys.ts";
import type { Services } from "../services.ts";

export async function pauseHooks({ sidecar, projects }: Services, args: InProject, paused: boolean): Promise<void> {
  const { root } = await projects.find(args.root);
  await sidecar.request("hooks/pause", { root, paused });
}

export async function setUpAgent({ sidecar, documents }: Services): Promise<void> {
  const { hosts } = await sidecar.request("hosts/list", {});
  const items = hosts
    .toSorted((a, b) => Number(b.present) - Number(a.present))
    .map(({ name, title, present, installed }) => ({ name, label: title, picked: present, description: installed ? "set up" : present ? "found" : "" }));
  const picked = await vscode.window.showQuickPick(items, {
    title: "Set Up My Agent",
    placeHolder: "Add PromptLoop's tools and hooks to these agents' user settings",
    canPickMany: true,
  });
  if (!picked?.length) return;

  const report = await sidecar.request("hosts/install", { hosts: picked.map(({ name }) => name) });
  const failed = report.hosts.filter(({ files }) => files.some(({ action }) => action === "failed"));
  const titles = (changes: HostChange[]): string => changes.map(({ title }) => title).join(", ");
  if (failed.length < report.hosts.length) setContextKey("agentSetUp", true);
  const steps = report.hosts.flatMap(({ next }) => next).join(" ");
  const notice = failed.length
    ? vscode.window.showErrorMessage(plain(`Could not set up ${titles(failed)}.`), "Show Details")
    : vscode.window.showInformationMessage(plain(`Set up ${titles(report.hosts)}. ${steps}`), "Show Details");
  void notice.then(async (chosen) => {
    if (chosen) await vscode.window.showTextDocument(documents.put("Agent set-up.txt", "", report.hosts.map(describe).join("\n\n")));
  });
}

function describe({ title, files, next }: HostChange): string {
  const changes = files.map(({ action, path, reason }) => `  ${action.padEnd(9)} ${path}${reason ? `: ${reason}` : ""}`);
  return [title, ...changes, ...next.map((step) => `  ${"next".padEnd(9)} ${step}`)].join("\n");
}

export async function chooseCritic({ sidecar, projects }: Services): Promise<void> {
  await sidecar.ready();
  const current = projects.current?.board.critic_model ?? "";
  const models = await vscode.lm.selectChatModels();
  if (models.length === 0 && !current) {
    void vscode.window.showInformationMessage("The editor offers no language model. Sign in to a chat provider, or install an extension that adds one.");
    return;
  }
  const items = [
    ...models.map((chat) => ({ model: modelName(chat), label: plain(chat.name), description: plain(chat.vendor) })),
    { model: "", label: "None", description: "Use no model of the editor's" },
  ].map((item) => (item.model === current ? { ...item, description: `${item.description} (current)` } : item));
  const picked = await vscode.window.showQuickPick(items, {
    title: "Choose the Critic's Model",
    placeHolder: "It is sent the diff of each change that passes the checks. Pick one other than your agent's.",
  });
  if (picked) await sidecar.request("critic/choose", { model: picked.model });
}
