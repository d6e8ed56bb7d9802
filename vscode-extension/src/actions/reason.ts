import * as vscode from "vscode";

/** Nothing, if the person cancels. */
export async function askReason(options: Pick<vscode.InputBoxOptions, "title" | "prompt" | "placeHolder">): Promise<string | undefined> {
  return vscode.window.showInputBox({ ...options, ignoreFocusOut: true, validateInput: (text) => (text.trim() ? undefined : "Give a reason.") });
}
