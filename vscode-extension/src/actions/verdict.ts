import type { Board, Finding } from "@loopllm/shared-schema";
import * as vscode from "vscode";
import { lights } from "../../shared/looks.ts";
import type { Commands, InProject } from "../../shared/messages.ts";
import { plain } from "../../shared/text.ts";
import type { Project } from "../projects.ts";
import type { Services } from "../services.ts";
import { unsavedFiles } from "../unsaved.ts";

export async function verify({ sidecar, projects }: Services, args: InProject): Promise<void> {
  const project = await projects.find(args.root);
  const { root, name, board } = project;
  projects.choose(root);
  if (board.repository && !board.approved) await sidecar.request("checks/approve", { root });
  await saveEdits(project);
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

export async function acceptFinding({ sidecar, projects }: Services, args: Commands["acceptFinding"]): Promise<void> {
  const { root, board } = await projects.find(args.root);
  const open = findingsOf(board).filter(({ id }) => board.acceptable.includes(id) && id === (args.id ?? id));
  if (open.length === 0) {
    void vscode.window.showInformationMessage(args.id ? "That finding is no longer open." : "There is no finding to accept.");
    return;
  }
  const finding = args.id ? open[0] : await pickFinding(open);
  if (!finding) return;
  const reason = await vscode.window.showInputBox({
    title: "Accept Finding",
    prompt: plain(finding.message),
    placeHolder: "Why is this change right? The reason goes into the receipt.",
    ignoreFocusOut: true,
    validateInput: (text) => (text.trim() ? undefined : "Give a reason."),
  });
  if (reason !== undefined) await sidecar.request("finding/accept", { root, id: finding.id, reason });
}

type Acceptable = Pick<Finding, "id" | "rule" | "path" | "message">;

/** A reviewer's veto is a finding before any verdict lists it. */
function findingsOf({ verdict, review }: Board): Acceptable[] {
  const findings = verdict?.findings ?? [];
  if (!review?.veto_id || findings.some(({ id }) => id === review.veto_id)) return findings;
  return [{ id: review.veto_id, rule: "critic_veto", path: "", message: `A reviewer vetoed this change. ${review.summary}` }, ...findings];
}

async function pickFinding(findings: Acceptable[]): Promise<Acceptable | undefined> {
  const items = findings.map((finding) => ({ finding, label: finding.rule, description: plain(finding.path), detail: plain(finding.message) }));
  const picked = await vscode.window.showQuickPick(items, { title: "Accept Finding", matchOnDescription: true, matchOnDetail: true });
  return picked?.finding;
}

export async function switchProject({ projects }: Services): Promise<void> {
  const items = projects.all.map(({ root, name, board }) => {
    const { icon, label } = lights[board.light];
    return { root, label: `$(${icon}) ${plain(name)}`, description: label, detail: plain(root) };
  });
  const picked = await vscode.window.showQuickPick(items, { title: "Switch Project" });
  if (picked) projects.choose(picked.root);
}
