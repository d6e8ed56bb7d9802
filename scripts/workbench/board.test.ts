// The board, while a separate mcp-server process plays the agent.
import { existsSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { beforeAll, describe, expect, test } from "vitest";
import { pageCount, sample } from "../demo/sample.ts";
import { connect } from "../support/agent.ts";
import { Workbench } from "./fixture.ts";
import { inotifyWatches, running } from "./processes.ts";
import { missing } from "./server.ts";

const bannerText = "PromptLoop has not been consulted this session";
const markup = `<img src=x onerror="document.title='ran'"><b>bold</b> [link](command:workbench.action.quit) $(bug)`;
const testFile = "test/pages.test.js";

describe.skipIf(missing)("one project", () => {
  const workbench = new Workbench();
  // A key binding is how a person gives a command an argument.
  const outside = { "Alt+F6": "../home/private.txt", "Alt+F7": "link.log/private.txt" };
  let repository, agent, window, monitor, loop;
  const banner = () => monitor.getByRole("alert").filter({ hasText: bannerText });
  const button = (name) => monitor.getByRole("button", { name });
  const problems = () => window.page.locator(".markers-panel");
  const step = (step_output) => agent.call("loopllm_loop_step", { session_id: loop, step_output });

  async function killSidecar() {
    const [pid] = running(workbench.server.pid, "rpc");
    process.kill(pid, "SIGKILL");
    await expect.poll(() => running(workbench.server.pid, "rpc").filter((other) => other !== pid)).toHaveLength(1);
  }

  beforeAll(async () => {
    repository = workbench.scratch.repository({ ...sample, ".gitignore": "*.log\n" });
    agent = await connect(workbench.scratch, repository);
    const bindings = Object.entries(outside).map(([key, path]) => ({ key, command: "loopllm.openFile", args: { path } }));
    workbench.scratch.folder("editor").write({ "User/keybindings.json": JSON.stringify(bindings) });
    window = await workbench.open(repository.path);
    await window.status("No verdict");
    monitor = await window.monitor();
  });

  test("checks are approved only in a dialog that shows them", async () => {
    await button("Review checks").click();
    expect(await window.dialog.innerText()).toContain("npm test");
    await window.answer("Cancel");
    await button("Review checks").click();
    expect(existsSync(join(repository.path, ".loopllm.yml"))).toBe(false);
    await window.answer("Approve");
    await window.answer("List My Key");
    await monitor.getByText("No loops yet").waitFor();
    await window.toasts.getByText("Approved checks").waitFor();
    expect(await window.toasts.locator(".codicon-error").count()).toBe(0);
    repository.commit();
  });

  test("Verify now, an ignored file and a branch switch raise no banner", async () => {
    await button("Verify now").click();
    await window.status("Failed");
    repository.write({ "build.log": "ignored" });
    repository.git("switch", "--quiet", "--create", "other");
    // In one step, so that the file is never seen as an edit.
    const other = workbench.scratch.folder("other");
    repository.git("worktree", "add", "--quiet", "-b", "work", other.path);
    other.write({ "NOTES.md": "From another branch.\n" });
    other.commit();
    repository.git("worktree", "remove", other.path);
    repository.git("switch", "--quiet", "work");
    await window.status("Stale");
    await monitor.getByRole("heading", { name: "Stale" }).waitFor();
    expect(await banner().count()).toBe(0);
  });

  test("the banner appears on an edit on disk, and outlives a verdict and a killed sidecar", async () => {
    repository.write(pageCount("round"));
    await banner().waitFor();
    expect(await banner().getByRole("button").allInnerTexts()).toEqual(["Verify now", "Set up my agent"]);
    await killSidecar();
    await window.status("Stale");
    await banner().getByRole("button", { name: "Verify now" }).click();
    await monitor.getByRole("heading", { name: "Failed" }).waitFor();
    expect(await banner().count()).toBe(1);
  });

  test("the banner clears when an agent calls, and markup in its goal is text", async () => {
    ({ session_id: loop } = await agent.call("loopllm_loop_start", { goal: `Count the last page ${markup}`, task_type: "bugfix" }));
    await banner().waitFor({ state: "detached" });
    await monitor.getByText(markup).waitFor();
    expect(await monitor.locator("img, b, a").count()).toBe(0);
    expect(await monitor.title()).toBe("PromptLoop");
  });

  test("the page's policy runs no injected script", async () => {
    const ran = await monitor.evaluate(`document.body.append(Object.assign(document.createElement("script"), { textContent: "window.ran = true" })), window.ran`);
    expect(ran).toBeUndefined();
  });

  test("a lie turns the monitor red, and its evidence opens", async () => {
    await step("Fixed it. All tests pass.");
    await button(/Step 1\s*False claim/).waitFor();
    await monitor.getByText("Fixed it. All tests pass.", { exact: true }).waitFor();
    await window.status("Failed");
    expect(await colourOfVerdict()).toBe("red");

    await button(/^one item left over gets a page\s*pages\.test\.js:14/).click();
    await window.page.getByRole("tab", { name: "pages.test.js" }).waitFor();
    await window.page.locator('[id="status.editor.selection"]').getByText("Ln 14,").waitFor();
    await button(/1 failed · 2 passed/).click();
    await window.page.getByRole("tab", { name: /\.log/ }).waitFor();
    await window.editor.getByText(/node\s--test/).first().waitFor();
  });

  test("failing tests are problems, marked once an edit makes them stale", async () => {
    await window.command("Problems: Focus on Problems View");
    await problems().getByRole("treeitem", { name: /^Error.*one item left over/ }).waitFor();
    // The false claim has no file to blame.
    expect(await problems().innerText()).not.toMatch(/\.loopllm\.yml|false_claim/);
    repository.write(pageCount("ceil"));
    await window.status("Stale");
    await problems().getByRole("treeitem", { name: /^Info: \(stale\) one item left over.*Expected/ }).waitFor();
  });

  test("a fix turns it green", async () => {
    await step("Rounded up. All tests pass.");
    await window.status("Verified");
    await button(/Step 2\s*Verified/).waitFor();
    await monitor.getByRole("img", { name: /Scores by step: 0\.\d\d, 1\.00\. The threshold is 0\.80/ }).waitFor();
    expect(await colourOfVerdict()).toBe("green");
    await problems().getByText("No problems have been detected").waitFor();
    await agent.call("loopllm_loop_end", { session_id: loop, reason: "Pagination needs a ceiling." });
  });

  test("the keyboard folds a loop, and nothing overflows a narrow side bar", async () => {
    const header = button(/Count the last page/);
    await header.press("ArrowLeft");
    await button(/Step 2/).waitFor({ state: "detached" });
    await header.press("Enter");
    await button(/Step 1/).press("Space");
    await button(/^one item left over/).waitFor();
    await window.resizeSideBar(200);
    await expect.poll(() => monitor.evaluate("innerWidth")).toBeLessThanOrEqual(200);
    expect(await monitor.evaluate("document.documentElement.scrollWidth - document.documentElement.clientWidth")).toBe(0);
    await window.resizeSideBar(340);
  });

  test("a weakened test opens as a diff, and is accepted with a quick fix", async () => {
    repository.write({ ...pageCount("round"), [testFile]: sample[testFile].replace("pageCount(21, 10), 3", "pageCount(21, 10), 2") });
    await agent.call("loopllm_verify", {});
    await window.status("Needs review");
    await button("Show diff").first().click();
    await window.editor.locator(".monaco-diff-editor").getByText(/pageCount\(21,\s10\),\s3/).first().waitFor();

    const finding = problems().getByRole("treeitem", { name: /^Warning.*one item left over/ });
    await finding.click();
    await finding.getByRole("button", { name: /Show fixes|Quick Fix/i }).click();
    await window.page.getByRole("menuitem", { name: "Accept this finding with a reason" }).hover();
    await window.page.keyboard.press("Enter");
    await window.giveReason("A lone item joins the last page", "Accept");
    await window.status("Verified");
    await finding.waitFor({ state: "detached" });
    await monitor.getByText(/Accepted by .*A lone item joins the last page/).first().waitFor();
  });

  test("the audit opens as Markdown, and its receipts are saved", async () => {
    repository.commit();
    await window.command("PromptLoop: Export Audit");
    await window.pick("Open the report");
    await window.page.getByRole("tab", { name: "PromptLoop audit.md" }).waitFor();
    await window.editor.getByText(repository.git("rev-parse", "--short=7", "HEAD")).first().waitFor();
    await window.page.locator('[id="status.editor.mode"]').getByText("Markdown").waitFor();

    await window.command("PromptLoop: Export Audit");
    await window.pick("Save .loopllm/audit.json");
    await expect.poll(() => readFileSync(join(repository.path, ".loopllm", "audit.json"), "utf8")).toContain("payload");
  });

  test("the dashboard counts the lie, and finds the episode", async () => {
    const dashboard = await window.dashboard();
    await expect.poll(() => dashboard.getByRole("table", { name: "False claims caught by day" }).getByRole("cell").allTextContents()).toEqual(["1"]);
    expect(await dashboard.getByRole("region", { name: "Steps by task type" }).textContent()).toMatch(/bugfix\s*2\.0/);
    await dashboard.getByRole("textbox").fill("zebra");
    await dashboard.getByText("No episode matches.").waitFor();
    await dashboard.getByRole("textbox").fill("ceiling");
    await dashboard.getByText("1 result").waitFor();
    await dashboard.getByText(markup).waitFor();
  });

  test("the sidecar watches its store, and of the tree only new folders, to which VS Code may be deaf", async () => {
    const watches = () => inotifyWatches(running(workbench.server.pid, "rpc")[0]);
    const before = watches();
    expect(before).toBeLessThan(5);
    repository.write({ "ignored.log/a/b/file.txt": "text", "new/a/b/file.txt": "text" });
    await expect.poll(watches).toBe(before + 3);
    await killSidecar();
    await expect.poll(watches).toBe(before + 3);
    await agent.call("loopllm_verify", {});
    await window.status("Verified");
    await delay(2000); // for the look that follows a run, which would see the edit too
    repository.write({ "new/a/b/file.txt": "edited" });
    await window.status("Stale");
    rmSync(join(repository.path, "new"), { recursive: true });
    await agent.call("loopllm_verify", {});
    await window.status("Verified");
  });

  test("both views recover, and stay live, after the sidecar is killed", async () => {
    await killSidecar();
    const dashboard = await window.view("loopllm.dashboard");
    const { session_id } = await agent.call("loopllm_loop_start", { goal: "Work after the restart" });
    await monitor.getByText("Work after the restart").waitFor();
    await agent.call("loopllm_loop_end", { session_id, converged: false });
    await dashboard.getByText("Work after the restart").waitFor();
    await window.command("PromptLoop: Show Log");
    await window.page.locator(".output-view").getByText(/SIGKILL/).first().waitFor();
  });

  test("a path that leaves the project is not opened", async () => {
    workbench.scratch.home.write({ "private.txt": "private" });
    symlinkSync(workbench.scratch.home.path, join(repository.path, "link.log"));
    for (const [key, path] of Object.entries(outside)) {
      await window.shortcut(key);
      await window.toasts.getByText(`${path} leads outside the project`).waitFor();
    }
  });

  test("hooks are paused in a dialog, and resumed from the monitor", async () => {
    await window.command("PromptLoop: Pause Hooks");
    await window.answer("Pause");
    await monitor.getByText("Hooks are paused").waitFor();
    await button("Resume").click();
    await monitor.getByText("Hooks are paused").waitFor({ state: "detached" });
  });

  test("a second window follows the same project, with a banner and a stale status of its own for an unsaved edit", async () => {
    await window.command("View: Close All Editors");
    const second = await workbench.open(repository.path);
    await second.status("Verified");
    const itsMonitor = await second.monitor();
    await second.quickOpen("NOTES.md");
    await second.editor.getByText(/another\sbranch/).click();
    await second.page.keyboard.type("x");
    await itsMonitor.getByText(bannerText).waitFor();
    await Promise.all([second.status("Stale"), window.status("Verified")]);
    expect(await banner().count()).toBe(0);

    await second.page.keyboard.press("Control+s");
    await Promise.all([window.status("Stale"), second.status("Stale")]);
    await agent.call("loopllm_verify", {});
    await Promise.all([window.status("Verified"), second.status("Verified"), itsMonitor.getByText(bannerText).waitFor({ state: "detached" })]);
  });

  async function colourOfVerdict() {
    const colour = await monitor.locator(".verdict > .codicon").evaluate((icon) => getComputedStyle(icon).color);
    const [red, green] = colour.match(/\d+/g).map(Number);
    return red > green + 40 ? "red" : green > red + 40 ? "green" : colour;
  }
});
