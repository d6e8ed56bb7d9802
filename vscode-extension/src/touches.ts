import * as vscode from "vscode";
import type { Projects } from "./projects.ts";
import type { Sidecar } from "./sidecar/sidecar.ts";

const gatherMs = 100;

/** Tells the sidecar when a project's files may have changed. What that means is for the sidecar to say. */
export function reportTouches(sidecar: Sidecar, projects: Projects): vscode.Disposable {
  let touched: vscode.Uri[] | "all" = [];
  let timer: NodeJS.Timeout | undefined;

  function send(): void {
    const uris = touched;
    touched = [];
    timer = undefined;
    const dirty = [...vscode.workspace.textDocuments, ...vscode.workspace.notebookDocuments].filter(({ isDirty }) => isDirty);
    for (const project of projects.all) {
      if (uris !== "all" && !uris.some((uri) => project.pathOf(uri))) continue;
      sidecar.touch({ root: project.root, unsaved: dirty.flatMap(({ uri }) => project.pathOf(uri) ?? []) });
    }
  }

  // The timer is never put back, so a stream of writes cannot hold a touch up.
  function touch(uri?: vscode.Uri): void {
    if (!uri) touched = "all";
    else if (uri.scheme !== "file") return;
    else if (touched !== "all") touched.push(uri);
    timer ??= setTimeout(send, gatherMs);
  }

  const touchDocument = ({ uri }: { uri: vscode.Uri }): void => {
    touch(uri);
  };

  // A string pattern listens to the watcher that VS Code has on the workspace anyway.
  const watcher = vscode.workspace.createFileSystemWatcher("**");
  return vscode.Disposable.from(
    watcher,
    watcher.onDidCreate(touch),
    watcher.onDidChange(touch),
    watcher.onDidDelete(touch),
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      touch(document.uri);
    }),
    vscode.workspace.onDidChangeNotebookDocument(({ notebook }) => {
      touch(notebook.uri);
    }),
    vscode.workspace.onDidSaveTextDocument(touchDocument),
    vscode.workspace.onDidCloseTextDocument(touchDocument),
    vscode.workspace.onDidCloseNotebookDocument(touchDocument),
    // For what that watcher misses: excluded folders, and the part of a repository above the open folder.
    vscode.window.onDidChangeWindowState(({ focused }) => {
      if (focused) touch();
    }),
    projects.onOpen(() => {
      touch();
    }),
    {
      dispose() {
        clearTimeout(timer);
      },
    },
  );
}
