import * as vscode from "vscode";

const scheme = "loopllm";

/** Read-only documents: reports, logs and the base's side of a diff. */
export class Documents implements vscode.Disposable {
  private readonly texts = new Map<string, string>();
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  private readonly provider = vscode.workspace.registerTextDocumentContentProvider(scheme, {
    onDidChange: this.changed.event,
    provideTextDocumentContent: (uri) => this.texts.get(uri.toString()) ?? "The window has been reloaded. Open this again from PromptLoop.",
  });

  /** The name's extension picks the language. The same name and key replace an earlier text. */
  put(name: string, key: string, text: string): vscode.Uri {
    const uri = vscode.Uri.from({ scheme, path: `/${name.replace(/^\/+/, "")}`, query: key });
    this.texts.set(uri.toString(), text);
    this.changed.fire(uri);
    return uri;
  }

  dispose(): void {
    this.provider.dispose();
  }
}
