// Hosts every webview. They share one page and one state, and differ in the component that they draw.
import * as vscode from "vscode";
import { queries, viewIds, type FromView, type ToView } from "../shared/messages.ts";
import { messageOf } from "../shared/text.ts";
import { commands, runCommand } from "./commands.ts";
import type { Services } from "./services.ts";

export function hostViews(extension: vscode.Uri, services: Services): vscode.Disposable {
  const provider: vscode.WebviewViewProvider = {
    resolveWebviewView(view) {
      host(view, vscode.Uri.joinPath(extension, "dist"), services);
    },
  };
  const options = { webviewOptions: { retainContextWhenHidden: true } };
  return vscode.Disposable.from(...viewIds.map((id) => vscode.window.registerWebviewViewProvider(id, provider, options)));
}

function host(view: vscode.WebviewView, assets: vscode.Uri, services: Services): void {
  const { webview } = view;
  const post = (message: ToView): void => void webview.postMessage(message);
  const sendState = (): void => {
    if (view.visible) post({ type: "state", state: services.projects.state });
  };

  async function receive(message: FromView): Promise<void> {
    if (message.type === "ready") {
      sendState();
    } else if (message.type === "command") {
      if (Object.hasOwn(commands, message.name)) await runCommand(services, message.name, message.args);
    } else if (queries.includes(message.method)) {
      try {
        post({ type: "result", id: message.id, result: await services.sidecar.request(message.method, message.args) });
      } catch (error) {
        post({ type: "error", id: message.id, message: messageOf(error) });
      }
    }
  }

  const listeners = vscode.Disposable.from(webview.onDidReceiveMessage(receive), services.projects.onChange(sendState), view.onDidChangeVisibility(sendState));
  view.onDidDispose(() => void listeners.dispose());
  webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [assets] };
  webview.html = page(webview, assets, view.viewType);
}

function page(webview: vscode.Webview, assets: vscode.Uri, viewId: string): string {
  const asset = (name: string): string => webview.asWebviewUri(vscode.Uri.joinPath(assets, name)).toString();
  const nonce = crypto.randomUUID();
  return `<!DOCTYPE html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; base-uri 'none'; form-action 'none'; script-src 'nonce-${nonce}'; style-src ${webview.cspSource}; font-src ${webview.cspSource}">
    <title>PromptLoop</title>
    <link rel="stylesheet" href="${asset("webview.css")}">
    <script defer nonce="${nonce}" src="${asset("webview.js")}"></script>
  </head>
  <body data-view="${viewId}"><main></main></body>
</html>`;
}
