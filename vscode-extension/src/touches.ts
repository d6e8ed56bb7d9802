import { lstat } from "node:fs/promises";
import * as vscode from "vscode";
import type { Projects } from "./projects.ts";
import type { Sidecar } from "./sidecar/sidecar.ts";
import { unsavedFiles } from "./unsaved.ts";

const gatherMs = 100;

/** Tells the sidecar when a project's files may have changed. What that means is for the sidecar to say. */
export function reportTouches(sidecar: Sidecar, projects: Projects): vscode.Disposable {
  const touched = new Map<string, vscode.Uri>();
  let everywhere = false;
  let timer: NodeJS.Timeout | undefined;
  /** The sidecar watches these, and a restarted one must be told again. */
  const newFolders = new Map<string, vscode.Uri>();

  async function send(): Promise<void> {
    const [uris, all] = [[...touched.values()], everywhere];
    touched.clear();
    everywhere = false;
    timer = undefined;
    const folders = await foldersAmong(uris);
    for (const uri of uris) newFolders.delete(uri.fsPath);
    for (const uri of folders) newFolders.set(uri.fsPath, uri);
    const unsaved = unsavedFiles().map(({ fsPath }) => fsPath);
    for (const project of projects.all) {
      if (!all && !uris.some((uri) => project.pathOf(uri))) continue;
      sidecar.touch({ root: project.root, unsaved, folders: folders.flatMap((uri) => project.pathOf(uri) ?? []) });
    }
  }

  // The timer is never put back, so a stream of writes cannot hold a touch up.
  function touch(uri?: vscode.Uri): void {
    if (!uri) everywhere = true;
    else if (uri.scheme === "file") touched.set(uri.fsPath, uri);
    else return;
    timer ??= setTimeout(() => void send(), gatherMs);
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
      for (const uri of newFolders.values()) touch(uri);
    }),
    {
      dispose() {
        clearTimeout(timer);
        watchWholes([]);
      },
    },
  );
}

/** Changes count too: VS Code reports a folder that is removed and made again as changed. */
async function foldersAmong(uris: vscode.Uri[]): Promise<vscode.Uri[]> {
  const stats = await Promise.all(uris.map(({ fsPath }) => lstat(fsPath).catch(() => undefined)));
  return uris.filter((_, index) => stats[index]?.isDirectory());
}
