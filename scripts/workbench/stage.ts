// A workbench for a script that is not a test.
import { join } from "node:path";
import { packageExtension, thisTarget } from "../extension/vsix.ts";
import { binary, Scratch } from "../support/scratch.ts";
import { installExtensions, missing, startServer, type Server, type Settings } from "./server.ts";
import { startBrowser, Window } from "./window.ts";

export interface Stage {
  scratch: Scratch;
  server: Server;
  open: (path: string, scale?: number) => Promise<Window>;
}

export async function onStage(settings: Settings, play: (stage: Stage) => Promise<void>): Promise<void> {
  if (missing) throw new Error(`${missing} is not installed; docs/rpc.md says how to install it`);
  const scratch = new Scratch();
  try {
    const vsix = join(scratch.home.path, "loopllm.vsix");
    await packageExtension(binary, thisTarget, vsix);
    const server = await startServer(scratch, installExtensions(scratch, vsix), settings);
    const browser = await startBrowser(scratch);
    await play({ scratch, server, open: (path, scale) => Window.open(browser, server.url, path, scale) });
  } finally {
    await scratch.remove();
  }
}
