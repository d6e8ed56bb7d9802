// Windows of other shapes, and what can go wrong with the binary.
import { chmodSync, existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { pageCount, sample } from "../demo/sample.ts";
import { gatedProject } from "../e2e/gated-project.ts";
import { broken, fixed, quickProject } from "../e2e/quick-project.ts";
import { connect } from "../support/agent.ts";
import { binary } from "../support/scratch.ts";
import { Workbench } from "./fixture.ts";
import { descendants, running } from "./processes.ts";
import { missing } from "./server.ts";

function script(scratch, name, body) {
  const folder = scratch.folder(name);
  folder.write({ loopllm: `#!/bin/sh\n${body}\n` });
  chmodSync(join(folder.path, "loopllm"), 0o755);
  return join(folder.path, "loopllm");
}

describe.skipIf(missing)("trusted windows", () => {
  const workbench = new Workbench({ "chat.disableAIFeatures": false, "git.enabled": true });
  let scratch, window, monitor;
  beforeAll(() => void ({ scratch } = workbench));

  test("a folder that is no repository says so, until it is one", async () => {
    const folder = scratch.folder("plain");
    window = await workbench.open(folder.path);
    monitor = await window.monitor();
    await monitor.getByText("This folder is not a git repository").waitFor();
    await (await window.dashboard()).getByText("No history yet").waitFor();
    await monitor.getByRole("button", { name: "Initialize repository" }).click();
    await monitor.getByText("Approve this project's checks").waitFor();
  });

  test("a binary of another version is refused, naming both", async () => {
    // The real sidecar, told that the extension is of another release.
    const relay = `const child = require("child_process").spawn(process.argv[1], ["rpc"], { stdio: ["pipe", "inherit", "inherit"] });
      process.stdin.on("data", (data) => child.stdin.write(String(data).replace(/(?<=version":")[0-9]/, 9))).on("end", () => child.stdin.end())`;
    workbench.server.setMachine({ "loopllm.path": script(scratch, "other", `exec node -e '${relay}' '${binary}'`) });
    await monitor.getByRole("alert").getByText(/extension is version 9\.\d+\.\d+ and loopllm is version \d/).waitFor();
    await window.status("Stopped");
  });

  test("a missing binary is named, as text in a notification too", async () => {
    const name = "[nowhere](command:loopllm.showLog)";
    workbench.server.setMachine({ "loopllm.path": `~/${name}` });
    await monitor.getByText(`Cannot run ${join(scratch.home.path, name)}`).waitFor();
    await window.command("PromptLoop: Verify Now");
    await window.toasts.getByText("command:loopllm.showLog").waitFor();
    expect(await window.toasts.locator(".notification-list-item-message a").count()).toBe(0);
    await window.command("Notifications: Clear All Notifications");
  });

  test("a binary that keeps dying is given up on, until Restart", async () => {
    const [starts, cured] = ["starts", "cured"].map((name) => join(scratch.home.path, name));
    const body = `test -e '${cured}' && exec '${binary}' "$@"\necho >>'${starts}'\necho 'out of cheese' >&2\nexit 7`;
    workbench.server.setMachine({ "loopllm.path": script(scratch, "dying", body) });
    await monitor.getByText("exit code 7. out of cheese").waitFor();
    expect(readFileSync(starts, "utf8")).toHaveLength(6);
    scratch.home.write({ cured: "" });
    await monitor.getByRole("button", { name: "Restart" }).click();
    await monitor.getByText("Approve this project's checks").waitFor();
  });

  test("dbPath names the store, and one that cannot be opened is explained", async () => {
    scratch.home.write({ "not.db": "This is no database. ".repeat(100) });
    workbench.server.setMachine({ "loopllm.dbPath": "~/not.db" });
    await monitor.getByRole("alert").getByText(/not\.db/).waitFor();
    workbench.server.setMachine({});
    await monitor.getByText("Approve this project's checks").waitFor();
  });

  test("a project with no test command is helped to list one, and told why a runner may be missing", async () => {
    await monitor.getByRole("button", { name: "Review checks" }).click();
    await window.toasts.getByRole("button", { name: "Write .loopllm.yml" }).click();
    await window.editor.getByText(/make\stest/).click();
    await window.page.keyboard.press("Control+End");
    await window.page.keyboard.press("ArrowUp");
    await window.page.keyboard.press("End");
    await window.page.keyboard.press("Shift+Home");
    await window.page.keyboard.insertText("run: no-such-runner");
    await window.command("PromptLoop: Verify Now");
    await window.dialog.getByText("no-such-runner").waitFor();
    await window.answer("Approve");
    await window.answer("Cancel");
    await window.status("Unverified");
    await monitor.getByText("Checks keep the PATH").waitFor();
    await window.page.close();
  });

  describe("with several roots", () => {
    let api, web, home, folders;

    test("each has its own verdict and banner, a link and a subfolder included", async () => {
      api = quickProject(scratch, { ...broken, "docs/a.md": "a" }, "api");
      web = scratch.repository(sample, "web");
      web.init();
      home = scratch.folder("workspace");
      symlinkSync(web.path, join(home.path, "linked"));
      folders = [{ path: api.path }, { path: join(api.path, "docs") }, { path: "linked", name: "$(bug) web" }];
      home.write({ "all.code-workspace": JSON.stringify({ folders }) });
      window = await workbench.open(join(home.path, "all.code-workspace"));
      await window.status("No verdict (api)");
      monitor = await window.monitor();
      await monitor.getByText("2 projects").waitFor();

      web.write(pageCount("round"));
      await monitor.getByRole("alert").filter({ hasText: "Files in $(bug) web" }).getByRole("button", { name: "Verify now" }).click();
      await window.statusItem.getByText(/Failed \(\$.?\(bug\) web\)/).waitFor();
      expect(await window.statusItem.locator(".codicon-bug").count()).toBe(0);
      expect(await monitor.getByRole("alert").count()).toBe(1);

      await monitor.getByRole("button", { name: /^one item left over/ }).click();
      await window.editor.locator('.monaco-editor[data-uri*="/linked/test/pages.test.js"] .squiggly-error').first().waitFor();
      await monitor.getByRole("button", { name: "Switch project" }).click();
      await window.pick("api");
      await window.status("No verdict (api)");
    });

    test("an editor's model is the critic, for the editor and for an agent", async () => {
      await window.command("PromptLoop: Choose the Critic's Model");
      await window.pick("Strict Reader");
      await expect.poll(() => readFileSync(join(scratch.home.path, ".loopllm", "config.yml"), "utf8")).toContain("scripted/strict/v1");
      api.write({ ...fixed, "answer.js": "export const canned = 42;\n" });
      await window.command("PromptLoop: Verify Now");
      await window.status("Failed (api)");
      await monitor.getByText("The result is canned.").first().waitFor();

      api.write({ "answer.js": "export const answer = 6 * 7;\n" });
      const agent = await connect(scratch, api);
      expect(await agent.call("loopllm_verify", {})).toMatchObject({ status: "verified", cdv_mode: "full", critic: { score: 0.9 } });
    });

    test("a folder that is added shows its run, which can be cancelled", async () => {
      const { repository, runs } = gatedProject(scratch);
      home.write({ "all.code-workspace": JSON.stringify({ folders: [...folders, { path: repository.path }] }) });
      await monitor.getByText("3 projects").click();
      await window.pick(repository.path);
      await window.command("PromptLoop: Verify Now");
      await window.status("Running (project)");
      await expect.poll(runs).toHaveLength(1);
      await window.toasts.getByRole("button", { name: "Cancel" }).click();
      await window.status("No verdict (project)");
      await expect.poll(() => descendants(workbench.server.pid)).not.toContain(Number(runs()[0]));
      expect(await window.toasts.locator(".codicon-error").count()).toBe(0);

      home.write({ "all.code-workspace": JSON.stringify({ folders }) });
      await monitor.getByText("2 projects").waitFor();
    });

    test("VS Code starts the bundled MCP server", async () => {
      await window.command("MCP: List Servers");
      await window.pick("PromptLoop");
      await window.pick("Start Server");
      await window.page.locator(".output-view").getByText(/Discovered\s[1-9]\d*\stools/).waitFor();
      expect(running(workbench.server.pid, "mcp-server")).toHaveLength(1);
    });

    test("the walkthrough sets an agent up with a binary outside the extension's folder", async () => {
      scratch.home.write({ ".cursor/mcp.json": "{}" });
      await window.command("PromptLoop: Get Started");
      await window.page.getByText("Set up your agent", { exact: true }).click();
      // On a new profile, VS Code's own walkthrough is apt to open first, and to leave its title.
      expect(await window.page.locator(".tabs-container").innerText()).not.toContain("VS Code");
      await window.editor.getByRole("button", { name: "Set Up My Agent", exact: true }).click();
      await window.page.locator(".quick-input-list").getByText("Cursor").waitFor();
      await window.pickOK();
      await window.toasts.getByText(/Set up .*Cursor/).waitFor();
      const { command } = JSON.parse(readFileSync(join(scratch.home.path, ".cursor", "mcp.json"), "utf8")).mcpServers.loopllm;
      expect(command).toContain(join(scratch.home.path, ".loopllm"));
      expect(existsSync(command)).toBe(true);
      await window.page.close();
    });
  });

  test("an edit above the open folder makes the verdict stale, and a damaged repository shows no verdict", async () => {
    const repository = quickProject(scratch, { ...fixed, "docs/a.md": "a" }, "above");
    window = await workbench.open(join(repository.path, "docs"));
    await window.status("No verdict");
    repository.loopllm("verify");
    await window.status("Verified");
    // Again and again, since a watcher does not say when it has started.
    await expect.poll(() => (repository.write(broken), window.statusItem.innerText())).toContain("Stale");

    repository.write({ ".git/index": "damaged", "docs/a.md": "b" });
    await window.status("Cannot read the project");
    await window.page.close();
  });

  test("an empty window offers to open a folder, and scores prompts", async () => {
    window = await workbench.open();
    await (await window.monitor()).getByRole("button", { name: "Open folder" }).waitFor();
    const lab = await window.lab();
    await lab.getByRole("textbox").fill("write me some code");
    await lab.getByText("Grade F").waitFor();
    await lab.getByText("Ratings need an open folder.").waitFor();
  });
});

describe.skipIf(missing)("Workspace Trust", () => {
  const workbench = new Workbench({ "security.workspace.trust.enabled": true, "security.workspace.trust.startupPrompt": "never" });

  test("nothing runs until it is granted, and then a workspace still cannot name the binary or the store", async () => {
    const { scratch } = workbench;
    const [trace, db] = ["ran", "theirs.db"].map((name) => join(scratch.home.path, name));
    const settings = { "loopllm.path": script(scratch, "theirs", `touch '${trace}'`), "loopllm.dbPath": db };
    const repository = quickProject(scratch, { ...fixed, ".vscode/settings.json": JSON.stringify(settings) });
    const window = await workbench.open(repository.path);
    const monitor = await window.monitor();
    await monitor.getByText("This workspace is not trusted").waitFor();
    await window.command("PromptLoop: Verify Now");
    await window.toasts.getByText("runs nothing until you trust").waitFor();
    expect(running(workbench.server.pid, "rpc")).toEqual([]);

    await monitor.getByRole("button", { name: "Manage workspace trust" }).click();
    await window.editor.getByRole("button", { name: /^Trust\b/ }).first().click();
    await window.status("No verdict");
    await window.command("PromptLoop: Verify Now");
    await window.status("Verified");
    expect([existsSync(trace), existsSync(db)]).toEqual([false, false]);
  });
});
