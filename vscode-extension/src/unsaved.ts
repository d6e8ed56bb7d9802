import * as vscode from "vscode";

export function unsavedFiles(): vscode.Uri[] {
  return [...vscode.workspace.textDocuments, ...vscode.workspace.notebookDocuments].filter(({ isDirty, uri }) => isDirty && uri.scheme === "file").map(({ uri }) => uri);
}
