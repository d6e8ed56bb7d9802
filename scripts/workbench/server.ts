// VS Code as code-server, on loopback and in scratch space.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { projectRoot, type Folder, type Scratch } from "../support/scratch.ts";

const prefix = join(projectRoot, ".tools", "code-server-4.114.0");
// Its own wrapper would run whichever node is on PATH.
export const node = join(prefix, "bin", "node");
const entry = join(prefix, "share", "code-server", "out", "node", "entry.js");

export const chromiumPath = ["chromium", "google-chrome"].map((name) => spawnSync("which", [name], { encoding: "utf8" }).stdout.trim()).find(Boolean);

/** What keeps a workbench from starting here, if anything does. */
export const missing = !existsSync(entry) ? "code-server" : !chromiumPath ? "Chromium" : undefined;

export type Settings = Record<string, unknown>;

const quiet: Settings = {
  "workbench.startupEditor": "none",
  "workbench.colorTheme": "Dark Modern",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.quickOpen.closeOnFocusLost": false,
  "workbench.tips.enabled": false,
  "telemetry.telemetryLevel": "off",
  "extensions.autoCheckUpdates": false,
  "extensions.autoUpdate": false,
  "chat.disableAIFeatures": true,
  "files.autoSave": "off",
  "files.hotExit": "off",
  "typescript.disableAutomaticTypeAcquisition": true,
  "remote.autoForwardPorts": false,
  "git.enabled": false,
  "editor.minimap.enabled": false,
  "security.workspace.trust.enabled": false,
};

function command(data: Folder, extensions: string, ...flags: string[]): [string, string[], { env: NodeJS.ProcessEnv }] {
  return [node, [entry, "--user-data-dir", data.path, "--extensions-dir", extensions, ...flags], { env: { ...data.env, EXTENSIONS_GALLERY: "{}" } }];
}

export function installExtensions(scratch: Scratch, ...vsixes: string[]): string {
  const { path } = scratch.folder("extensions");
  execFileSync(...command(scratch.folder("installer"), path, ...vsixes.flatMap((vsix) => ["--install-extension", vsix])));
  return path;
}

export interface Server {
  url: string;
  pid: number;
  /** Replaces the machine's settings, which are those of the side where extensions run. */
  setMachine(settings: Settings): void;
}

/** It is stopped, with all that it started, when the scratch space is removed. */
export async function startServer(scratch: Scratch, extensions: string, settings: Settings = {}): Promise<Server> {
  const data = scratch.folder("editor");
  const setMachine = (machine: Settings): void => {
    data.write({ "Machine/settings.json": JSON.stringify(machine) });
  };
  setMachine({});
  data.write({ "User/settings.json": JSON.stringify({ ...quiet, ...settings }) });
  const flags = ["--bind-addr", "127.0.0.1:0", "--auth", "none", "--disable-telemetry", "--disable-update-check", "--disable-proxy"];
  const [program, args, options] = command(data, extensions, ...flags);
  const { pid, stdout } = spawn(program, args, { ...options, detached: true, stdio: ["ignore", "pipe", "ignore"] });
  if (!pid) throw new Error("cannot start code-server");
  scratch.beforeRemoval(() => Promise.resolve(void process.kill(-pid, "SIGKILL")));
  for await (const line of createInterface(stdout)) {
    const url = /listening on (http:\S+)/.exec(line)?.[1];
    if (!url) continue;
    stdout.resume();
    return { url, pid, setMachine };
  }
  throw new Error("code-server ended before it listened");
}
