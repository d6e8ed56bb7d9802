import * as vscode from "vscode";
import type { InProject } from "../../shared/messages.ts";
import { plain } from "../../shared/text.ts";
import type { Services } from "../services.ts";

export async function exportAudit({ sidecar, projects, documents }: Services, args: InProject): Promise<void> {
  const { root } = await projects.find(args.root);
  const report = { label: "$(markdown) Open the report", detail: "This branch's commits and their receipts, as Markdown" };
  const receipts = { label: "$(save) Save .loopllm/audit.json", detail: "The signed receipts, to commit for the gate in CI" };
  const picked = await vscode.window.showQuickPick([report, receipts], { title: "Export Audit" });
  if (picked === report) {
    const { text } = await sidecar.request("audit/report", { root });
    await vscode.window.showTextDocument(documents.put("PromptLoop audit.md", root, text), { preview: false });
  } else if (picked === receipts) {
    const { text } = await sidecar.request("audit/export", { root });
    void vscode.window.showInformationMessage(plain(text));
  }
}
