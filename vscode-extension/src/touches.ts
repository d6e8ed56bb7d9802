import * as vscode from "vscode";
import type { Projects } from "./projects.ts";
import type { Sidecar } from "./sidecar/sidecar.ts";
import { unsavedFiles } from "./unsaved.ts";

const gatherMs = 100;

/** Tells the sidecar when a project's files may have changed. What that means is for the sidecar to say. */
export function reportTouches(sidecar: Sidecar, projects: Projects): vscode.Disposable {
  let touched: vscode.Uri[] | "all" = [];
  let timer: NodeJS.Timeout | undefined;

  function send(): void {
    const uris = touched;
    touched = [];
    timer = undefined;
    const unsaved = unsavedFiles().map(({ fsPath }) => fsPath);
    for (const project of projects.all) {
      if (uris !== "all" && !uris.some((uri) => project.pathOf(uri))) continue;
      sidecar.touch({ root: project.root, unsaved });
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

  function watch(pattern: vscode.GlobPattern): vscode.Disposable {
    const watcher = vscode.workspace.createFileSystemWatcher(pattern);
    return vscode.Disposable.from(watcher, watcher.onDidCreate(touch), watcher.onDidChange(touch), watcher.onDidDelete(touch));
  }

  // A verdict is about the whole repository. Until it has one, what lies above the open folder is not worth a watcher.
  const wholes = new Map<string, vscode.Disposable>();
  function watchWholes(roots: string[]): void {
    for (const [root, watcher] of wholes) if (!roots.includes(root) && wholes.delete(root)) watcher.dispose();
    for (const root of roots) if (!wholes.has(root)) wholes.set(root, watch(new vscode.RelativePattern(root, "**")));
  }

  return vscode.Disposable.from(
    // A string pattern listens to the watcher that VS Code has on the workspace anyway.
    watch("**"),
    projects.onChange(() => {
      watchWholes(projects.all.filter(({ partlyOpen, board }) => partlyOpen && board.verdict).map(({ root }) => root));
    }),
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      touch(document.uri);
    }),
    vscode.workspace.onDidChangeNotebookDocument(({ notebook }) => {
      touch(notebook.uri);
    }),
    vscode.workspace.onDidSaveTextDocument(touchDocument),
    vscode.workspace.onDidCloseTextDocument(touchDocument),
    vscode.workspace.onDidCloseNotebookDocument(touchDocument),
    // For the folders that the person has excluded from watching.
    vscode.window.onDidChangeWindowState(({ focused }) => {
      if (focused) touch();
    }),
    projects.onOpen(() => {
      touch();
    }),
    {
      dispose() {
        clearTimeout(timer);
        watchWholes([]);
      },
    },
  );
}
