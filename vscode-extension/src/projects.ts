// The window's folders, joined to the boards that the sidecar sends for them.
import type { Board } from "@loopllm/shared-schema";
import { realpath } from "node:fs/promises";
import { basename } from "node:path";
import * as vscode from "vscode";
import type { NamedBoard, WindowState } from "../shared/messages.ts";
import { messageOf } from "../shared/text.ts";
import { fromEditor, toEditor, type Spelling } from "./paths.ts";
import type { Sidecar } from "./sidecar/sidecar.ts";
import { unsavedFiles } from "./unsaved.ts";

export class Project implements NamedBoard {
  constructor(
    readonly name: string,
    readonly board: Board,
    private readonly folders: Spelling[],
  ) {}

  get root(): string {
    return this.board.root;
  }

  /** Nothing, for a path that leaves the project. */
  uriOf(path: string): vscode.Uri | undefined {
    const shown = toEditor(this.root, this.folders, path);
    return shown === undefined ? undefined : vscode.Uri.file(shown);
  }

  /** Only a part of it is open, so VS Code does not watch the rest. */
  get partlyOpen(): boolean {
    return !this.folders.some(({ real }) => real === this.root);
  }

  pathOf(uri: vscode.Uri): string | undefined {
    return uri.scheme === "file" ? fromEditor(this.root, this.folders, uri.fsPath) : undefined;
  }
}

type Folder = Spelling & { name: string; root: string };

export class Projects implements vscode.Disposable {
  private folders: Folder[] = [];
  private unopened: WindowState["unopened"] = [];
  private readonly boards = new Map<string, Board>();
  /** By folder. They outlive a sidecar, and with them the banner does. */
  private readonly sessions = new Map<string, string>();
  private opening?: Promise<void>;
  private chosen?: string;
  private followed?: vscode.TextDocument;
  private refreshes = 0;
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly opened = new vscode.EventEmitter<void>();
  readonly onChange = this.changed.event;
  readonly onOpen = this.opened.event;
  private readonly listeners: vscode.Disposable;

  constructor(private readonly sidecar: Sidecar) {
    this.listeners = vscode.Disposable.from(
      sidecar.onState(() => {
        this.folders = [];
        this.boards.clear();
        this.reopen();
      }),
      sidecar.onBoard((board) => {
        this.take(board);
        this.changed.fire();
      }),
      vscode.workspace.onDidChangeWorkspaceFolders(() => {
        this.reopen();
      }),
      vscode.window.onDidChangeActiveTextEditor((editor) => {
        const root = this.ofActiveEditor()?.root;
        // Coming back to the same file, as from the Output panel, does not undo a choice.
        if (root === undefined || editor?.document === this.followed) return;
        this.followed = editor?.document;
        if (root !== this.chosen) this.choose(root);
      }),
    );
  }

  get all(): Project[] {
    return [...new Set(this.folders.map(({ root }) => root))].flatMap((root) => {
      const board = this.boards.get(root);
      const folders = this.folders.filter((folder) => folder.root === root);
      const name = folders.find(({ real }) => real === root)?.name ?? basename(root);
      return board ? [new Project(name, board, folders)] : [];
    });
  }

  get current(): Project | undefined {
    const { all } = this;
    return all.find(({ root }) => root === this.chosen) ?? this.ofActiveEditor() ?? all.find(({ board }) => board.repository) ?? all[0];
  }

  get state(): WindowState {
    const { unopened, refreshes } = this;
    const projects = this.all.map(({ name, board }) => ({ name, board }));
    return { sidecar: this.sidecar.state, projects, current: this.current?.root, opening: this.opening !== undefined, unopened, refreshes };
  }

  /** Waits until every folder has answered. */
  async settled(): Promise<void> {
    await this.sidecar.ready();
    await this.opening;
  }

  /** The open project with this root, or the current one. */
  async find(root?: string): Promise<Project> {
    await this.settled();
    const project = root === undefined ? this.current : this.all.find((project) => project.root === root);
    if (!project) throw new Error(this.unopened[0]?.reason ?? "Open the project's folder first.");
    return project;
  }

  choose(root: string): void {
    this.chosen = root;
    this.changed.fire();
  }

  refresh(): void {
    this.refreshes++;
    this.reopen();
  }

  dispose(): void {
    this.listeners.dispose();
  }

  /** Of nested projects, the innermost. */
  private ofActiveEditor(): Project | undefined {
    const uri = vscode.window.activeTextEditor?.document.uri;
    return uri && this.all.filter((project) => project.pathOf(uri)).sort((a, b) => b.root.length - a.root.length)[0];
  }

  private take(board: Board): void {
    if (board.revision < (this.boards.get(board.root)?.revision ?? 0)) return;
    this.boards.set(board.root, board);
    for (const { root, shown } of this.folders) if (root === board.root) this.sessions.set(shown, board.session);
  }

  /** Makes the sidecar's open projects match the window's folders. Rounds take turns. */
  private reopen(): void {
    const round: Promise<void> = Promise.resolve(this.opening).then(async () => {
      if (this.sidecar.state.phase === "ready") await this.openFolders();
      if (this.opening === round) this.opening = undefined;
      this.changed.fire();
      this.opened.fire();
    });
    this.opening = round;
    this.changed.fire();
  }

  private async openFolders(): Promise<void> {
    const { state } = this.sidecar;
    const wanted = (vscode.workspace.workspaceFolders ?? []).filter(({ uri }) => uri.scheme === "file");
    const outcomes = await Promise.all(wanted.map((folder) => this.openFolder(folder)));
    if (this.sidecar.state !== state) return;
    this.unopened = outcomes.filter((outcome) => "reason" in outcome);
    const opened = outcomes.filter((outcome) => "board" in outcome);
    this.folders = opened.map(({ folder }) => folder);
    for (const { folder, board } of opened) {
      this.take(board);
      this.sessions.set(folder.shown, (this.boards.get(board.root) ?? board).session);
    }
    for (const root of [...this.boards.keys()]) {
      if (this.folders.some((folder) => folder.root === root)) continue;
      await this.sidecar.request("project/close", { root }).catch(() => undefined);
      this.boards.delete(root);
    }
  }

  private async openFolder({ name, uri }: vscode.WorkspaceFolder): Promise<{ folder: Folder; board: Board } | { name: string; reason: string }> {
    const shown = uri.fsPath;
    try {
      const board = await this.sidecar.request("project/open", { folder: shown, session: this.sessions.get(shown), unsaved: unsavedFiles().map(({ fsPath }) => fsPath) });
      return { folder: { name, shown, real: await realpath(shown), root: board.root }, board };
    } catch (error) {
      return { name, reason: messageOf(error) };
    }
  }
}
