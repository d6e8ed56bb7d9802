import type { Board, Finding } from "@loopllm/shared-schema";
import * as vscode from "vscode";
import { ruleTitle } from "../../shared/looks.ts";
import type { Commands } from "../../shared/messages.ts";
import { plain } from "../../shared/text.ts";
import type { Services } from "../services.ts";
import { askReason } from "./reason.ts";

type Acceptable = Pick<Finding, "id" | "rule" | "path" | "message">;

export async function acceptFinding({ sidecar, projects }: Services, args: Commands["acceptFinding"]): Promise<void> {
  const { root, board } = await projects.find(args.root);
  const open = findingsOf(board).filter(({ id }) => board.acceptable.includes(id) && id === (args.id ?? id));
  if (open.length === 0) {
    void vscode.window.showInformationMessage(args.id ? "That finding is no longer open." : "There is no finding to accept.");
    return;
  }
  const findings = open.length === 1 ? open : await pickFindings(open);
  const [first, ...more] = findings;
  if (!first) return;
  const reason = await askReason({
    title: more.length > 0 ? `Accept ${findings.length} Findings` : "Accept Finding",
    prompt: more.length > 0 ? undefined : plain(first.message),
    placeHolder: `${findings.every(({ rule }) => rule === "known_failure") ? "Why may it go on failing?" : "Why is this change right?"} The reason goes into the receipt.`,
  });
  if (reason !== undefined) await sidecar.request("finding/accept", { root, ids: findings.map(({ id }) => id), reason });
}

/** A reviewer's veto is a finding before any verdict lists it. */
function findingsOf({ verdict, review }: Board): Acceptable[] {
  const findings = verdict?.findings ?? [];
  if (!review?.veto_id || findings.some(({ id }) => id === review.veto_id)) return findings;
  return [{ id: review.veto_id, rule: "critic_veto", path: "", message: `A reviewer vetoed this change. ${review.summary}` }, ...findings];
}

async function pickFindings(findings: Acceptable[]): Promise<Acceptable[]> {
  const items = findings.map((finding) => ({ finding, label: ruleTitle(finding.rule), description: plain(finding.path), detail: plain(finding.message) }));
  const options = { title: "Accept Findings", placeHolder: "Pick those that share a reason", matchOnDescription: true, matchOnDetail: true };
  const picked = await vscode.window.showQuickPick(items, { ...options, canPickMany: true });
  return picked?.map(({ finding }) => finding) ?? [];
}
