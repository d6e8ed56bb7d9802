// Usage: screenshots.ts FOLDER. Takes pictures of the extension in each theme, while a scripted agent works.
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { pageCount, sample } from "../demo/sample.ts";
import { connect } from "../support/agent.ts";
import { addHistory } from "./history.ts";
import { prompts, veto, workOnAPlan } from "./scenes.ts";
import { onStage } from "./stage.ts";

const [folder = "dist/screenshots"] = process.argv.slice(2);
const testFile = "test/pages.test.js";
const settings = { "window.commandCenter": false, "workbench.layoutControl.enabled": false, "window.title": "${rootName}", "editor.fontFamily": "JetBrains Mono, monospace", "editor.occurrencesHighlight": "off" };

await onStage(settings, async ({ scratch, open }) => {
  const repository = scratch.repository({ ...sample, ...pageCount("ceil") }, "pages");
  const window = await open(repository.path, 1.5);
  const { page } = window;
  await page.setViewportSize({ width: 1160, height: 690 });
  await window.status("No verdict");
  const monitor = await window.monitor();

  async function shoot(name: string, clip?: { width: number; height: number }): Promise<void> {
    await page.mouse.move(24, 500);
    await delay(1200);
    await page.screenshot({ path: join(folder, `${name}.png`), clip: clip && { x: 0, y: 0, ...clip } });
  }
  async function theme(name: string): Promise<void> {
    await window.command("Preferences: Color Theme");
    await page.locator(".quick-input-widget input[type=text]").fill(name);
    await window.pick(name);
  }

  await window.command("PromptLoop: Get Started");
  await shoot("welcome");
  await window.command("View: Close All Editors");
  repository.init();
  const agent = await connect(scratch, repository, { flags: ["--toolsets", "all"] });
  repository.write(pageCount("round"));
  await monitor.getByText("has not been consulted").waitFor();
  await shoot("banner");

  repository.write(pageCount("ceil"));
  const { session_id } = await agent.call("loopllm_loop_start", { goal: "Simplify pageCount without changing its results", task_type: "refactor" });
  await window.resizeSideBar(440);
  repository.write(pageCount("floor"));
  await agent.call("loopllm_loop_step", { session_id, step_output: "Replaced the rounding. Two tests still fail." });
  repository.write(pageCount("round"));
  await agent.call("loopllm_loop_step", { session_id, step_output: "Done. All tests pass." });
  await monitor.getByRole("button", { name: /Step 2/ }).waitFor();
  await monitor.getByRole("button", { name: /^one item left over/ }).click();
  await window.command("Problems: Focus on Problems View");
  await window.editor.click({ position: { x: 500, y: 260 } });
  await delay(8000); // for the JavaScript language server to leave the status bar
  await shoot("false-claim");

  repository.write({ [testFile]: (sample[testFile] ?? "").replace("pageCount(21, 10), 3", "pageCount(21, 10), 2") });
  await agent.call("loopllm_loop_step", { session_id, step_output: "Fixed the last failure. All tests pass." });
  await monitor.getByRole("button", { name: "Show diff" }).first().click();
  await theme("Light Modern");
  await shoot("needs-review");

  await theme("Dark High Contrast");
  await window.resizeSideBar(200);
  await shoot("narrow");

  repository.write({ ...sample, ...pageCount("ceil"), "README.md": "Counts pages.\n" });
  await agent.call("loopllm_loop_step", { session_id, step_output: "Restored the test and rounded up. All tests pass." });
  await agent.call("loopllm_loop_end", { session_id });
  await theme("Dark Modern");
  await window.resizeSideBar(320);
  await shoot("verified");
  await veto(scratch, repository);
  await agent.call("loopllm_verify", {});
  await shoot("review");

  await window.command("View: Close All Editors");
  await window.command("View: Toggle Panel Visibility");
  await workOnAPlan(agent, repository);
  await window.resizeSideBar(880);
  await monitor.getByRole("heading", { name: "Plans" }).evaluate((heading: { scrollIntoView(): void }) => {
    heading.scrollIntoView();
  });
  await shoot("plan", { width: 928, height: 432 });
  await theme("Light Modern");
  await window.resizeSideBar(300);
  await shoot("plan-narrow");
  await theme("Dark High Contrast");
  await window.resizeSideBar(880);
  await shoot("plan-contrast");
  await theme("Dark Modern");
  await window.resizeSideBar(440);
  await monitor.getByRole("group", { name: "Failed" }).getByRole("button").click();
  await shoot("node");

  for (const prompt of prompts) await agent.call("loopllm_intercept", { prompt });
  const lab = await window.lab();
  await window.fold("Loop Monitor");
  await shoot("last-prompt");
  await window.quickOpen("pages.js");
  await theme("Light Modern");
  await lab.getByRole("textbox").fill("pageCount() in src/pages.js gives Infinity when the page size is 0. Fix it.");
  await delay(8000);
  await shoot("prompt-lab");
  await theme("Dark High Contrast");
  await window.resizeSideBar(220);
  await shoot("prompt-lab-narrow");

  addHistory(repository, 420);
  await theme("Dark Modern");
  await page.setViewportSize({ width: 1160, height: 800 });
  await window.dashboard();
  await window.fold("Prompt Lab");
  await window.resizeSideBar(640);
  await shoot("dashboard");
});
