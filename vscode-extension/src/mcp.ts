import * as vscode from "vscode";
import { onLaunchChange, type Launch } from "./sidecar/launch.ts";

/** Offers the binary to VS Code's own agents as an MCP server. */
export function offerMcpServer(launch: () => Launch): vscode.Disposable {
  const changed = new vscode.EventEmitter<void>();
  const announce = (): void => {
    changed.fire();
  };
  return vscode.Disposable.from(
    onLaunchChange(announce),
    vscode.workspace.onDidChangeWorkspaceFolders(announce),
    vscode.lm.registerMcpServerDefinitionProvider("loopllm", {
      onDidChangeMcpServerDefinitions: changed.event,
      provideMcpServerDefinitions() {
        if (!vscode.workspace.isTrusted) return [];
        const { binary, env, version } = launch();
        const server = new vscode.McpStdioServerDefinition("PromptLoop", binary, ["mcp-server"], env, version);
        // Only a fallback: the server prefers the roots that VS Code sends.
        server.cwd = vscode.workspace.workspaceFolders?.find(({ uri }) => uri.scheme === "file")?.uri;
        return [server];
      },
    }),
  );
}
