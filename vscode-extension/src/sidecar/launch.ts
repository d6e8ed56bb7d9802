import { homedir } from "node:os";
import { resolve } from "node:path";
import * as vscode from "vscode";

export interface Launch {
  binary: string;
  env: Record<string, string>;
  version: string;
}

/** How to start the binary. Both settings have machine scope, so a workspace can set neither. */
export function launchOf(context: vscode.ExtensionContext): Launch {
  const bundled = context.asAbsolutePath(process.platform === "win32" ? "bin/loopllm.exe" : "bin/loopllm");
  const db = pathSetting("dbPath");
  const { version } = context.extension.packageJSON as { version: string };
  return { binary: pathSetting("path") ?? bundled, env: db ? { LOOPLLM_DB: db } : {}, version };
}

export function onLaunchChange(listener: () => void): vscode.Disposable {
  return vscode.Disposable.from(
    vscode.workspace.onDidGrantWorkspaceTrust(listener),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("loopllm.path") || change.affectsConfiguration("loopllm.dbPath")) listener();
    }),
  );
}

/** A relative path starts at the home folder, never at a workspace. */
function pathSetting(name: string): string | undefined {
  const path = vscode.workspace.getConfiguration("loopllm").get<string | null>(name)?.trim();
  return path ? resolve(homedir(), path.replace(/^~(?=$|[\\/])/, ".")) : undefined;
}
