// One workbench for each test file. Its tests tell a story, so they run in order.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import type { Browser } from "playwright-core";
import { afterAll, afterEach, beforeAll, inject } from "vitest";
import { projectRoot, Scratch } from "../support/scratch.ts";
import { startServer, type Server, type Settings } from "./server.ts";
import { startBrowser, Window } from "./window.ts";

const failures = join(projectRoot, "dist", "workbench-failures");

export class Workbench {
  scratch!: Scratch;
  server!: Server;
  private browser!: Browser;
  private windows: Window[] = [];

  /** Call it inside a `describe`. */
  constructor(settings?: Settings) {
    beforeAll(async () => {
      this.scratch = new Scratch();
      [this.server, this.browser] = await Promise.all([startServer(this.scratch, inject("extensions"), settings), startBrowser(this.scratch)]);
    });
    // A dead sidecar shows only as a time-out, so a picture is the best clue.
    afterEach(async ({ task }) => {
      if (task.result?.state !== "fail") return;
      mkdirSync(failures, { recursive: true });
      await this.windows.findLast(({ page }) => !page.isClosed())?.page.screenshot({ path: join(failures, `${task.name.replace(/\W+/g, "-")}.png`) });
    });
    afterAll(() => this.scratch.remove());
  }

  async open(path?: string): Promise<Window> {
    const window = await Window.open(this.browser, this.server.url, path);
    this.windows.push(window);
    return window;
  }
}
