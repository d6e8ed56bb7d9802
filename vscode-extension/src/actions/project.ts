import * as vscode from "vscode";
import { lights } from "../../shared/looks.ts";
import { plain } from "../../shared/text.ts";
import type { Services } from "../services.ts";

export async function switchProject({ projects }: Services): Promise<void> {
  const items = projects.all.map(({ root, name, board }) => {
    const { icon, label } = lights[board.light];
    return { root, label: `$(${icon}) ${plain(name)}`, description: label, detail: plain(root) };
  });
  const picked = await vscode.window.showQuickPick(items, { title: "Switch Project" });
  if (picked) projects.choose(picked.root);
}
