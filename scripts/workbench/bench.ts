// First paint with a long history, and the file watches of a large workspace. It reads /proc, so it needs Linux.
import { setTimeout as delay } from "node:timers/promises";
import type { Frame } from "playwright-core";
import { pageCount, sample } from "../demo/sample.ts";
import { connect } from "../support/agent.ts";
import { addHistory } from "./history.ts";
import { descendants, inotifyWatches, running } from "./processes.ts";
import { onStage, type Stage } from "./stage.ts";
import type { Window } from "./window.ts";

const episodes = 100_000;
const windows = 7;
const [folders, filesEach] = [2000, 50];

/** Runs in every frame before its scripts. It notes each click, and the frame after a view's data is in the page. */
const stopwatch = `
  addEventListener("mousedown", () => { window.clickedAt = Date.now() }, true);
  const timer = setInterval(() => {
    if (!document.querySelector(".exhibits, .columns")) return;
    clearInterval(timer);
    requestAnimationFrame(() => setTimeout(() => { window.paintedAt = Date.now() }));
  }, 4);
  if (parent === window || parent === top) clearInterval(timer);`;

async function paint(window: Window, view: Frame): Promise<{ click: number; page: number }> {
  const painted = Number(await (await view.waitForFunction("window.paintedAt")).jsonValue());
  return { click: painted - Number(await window.page.evaluate("window.clickedAt")), page: painted - Number(await view.evaluate("performance.timeOrigin")) };
}

async function firstPaint({ scratch, open }: Stage): Promise<string[]> {
  const repository = scratch.repository(sample);
  repository.init();
  const agent = await connect(scratch, repository);
  const { session_id } = await agent.call("loopllm_loop_start", { goal: "Count the last page" });
  repository.write(pageCount("round"));
  await agent.call("loopllm_loop_step", { session_id, step_output: "All tests pass." });
  addHistory(repository, episodes);

  const times = { "Loop Monitor": [] as Awaited<ReturnType<typeof paint>>[], Dashboard: [] as Awaited<ReturnType<typeof paint>>[] };
  for (let round = 0; round < windows; round++) {
    const window = await open(repository.path);
    await window.page.addInitScript(stopwatch);
    await window.page.evaluate(stopwatch);
    await window.status("Failed");
    await delay(3000); // for the rest of the workbench to finish starting
    await window.activityIcon.click();
    await delay(2000); // looking for the frame would slow it down
    times["Loop Monitor"].push(await paint(window, await window.view("loopllm.loopMonitor")));
    await window.page.getByRole("button", { name: "Dashboard Section" }).click();
    await delay(2000);
    times.Dashboard.push(await paint(window, await window.view("loopllm.dashboard")));
    await window.page.close();
  }
  const median = (values: number[]): string => `${Math.round(values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN)} ms`;
  return Object.entries(times).flatMap(([view, list]) => [
    `| ${view} with ${episodes.toLocaleString("en")} episodes, from its page's start | ${median(list.map(({ page }) => page))} |`,
    `| The same from the click, with VS Code's own webview start-up | ${median(list.map(({ click }) => click))} |`,
  ]);
}

async function watches({ scratch, server, open }: Stage): Promise<string[]> {
  const files = Array.from({ length: folders * filesEach }, (_, n): [string, string] => [`lib/${n % folders}/${n}.txt`, ""]);
  const repository = scratch.folder("large");
  repository.write({ ...sample, ...Object.fromEntries(files) });
  repository.git("init");
  repository.git("add", "--all");
  repository.git("commit", "--quiet", "--message", "Add the files");
  const window = await open(repository.path);
  await window.status("No verdict");
  await delay(5000);
  repository.write({ [`lib/${folders - 1}/new.txt`]: "new" });
  await (await window.monitor()).getByText("has not been consulted").waitFor();
  const sum = (pids: number[]): number => pids.map(inotifyWatches).reduce((a, b) => a + b, 0);
  const ours = sum(running(server.pid, "rpc"));
  const rows = [
    `| inotify watches of the sidecar, with ${files.length.toLocaleString("en")} files in ${folders.toLocaleString("en")} folders | ${ours} |`,
    `| Those of VS Code itself | ${sum(descendants(server.pid)) - ours} |`,
  ];
  await window.page.close();
  return rows;
}

await onStage({}, async (stage) => {
  console.log(["| In a real workbench | Result |", "|---|--:|", ...(await watches(stage)), ...(await firstPaint(stage))].join("\n"));
});
