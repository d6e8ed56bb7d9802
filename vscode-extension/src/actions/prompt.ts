import * as vscode from "vscode";
import { percent } from "../../shared/looks.ts";
import { plain } from "../../shared/text.ts";
import type { Services } from "../services.ts";

export async function scoreSelection({ sidecar, projects }: Services): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  const text = editor?.selections.map((selection) => editor.document.getText(selection)).join("\n");
  if (!text?.trim()) {
    void vscode.window.showInformationMessage("Select a prompt in an editor first.");
    return;
  }
  await projects.settled();
  const root = projects.current?.root;
  const { quality_score, grade, suggestions } = await sidecar.request("prompt/record", { root, text });
  const message = plain(`This prompt scores ${percent(quality_score)}, grade ${grade}. ${suggestions[0] ?? ""}`);
  // The lab shows it as the project's last prompt.
  void vscode.window.showInformationMessage(message, ...(root ? ["Show Details"] : [])).then(async (chosen) => {
    if (chosen) await vscode.commands.executeCommand("loopllm.showPromptLab");
  });
}
