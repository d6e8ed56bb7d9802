// The Prompt Lab, the plan board and reviews, while a separate mcp-server process plays the agent.
import { beforeAll, describe, expect, test } from "vitest";
import { pageCount, sample } from "../demo/sample.ts";
import { connect } from "../support/agent.ts";
import { connectOnStdio, operate, register } from "../support/broker.ts";
import { Workbench } from "./fixture.ts";
import { missing } from "./server.ts";

const markup = `<img src=x><b>bold</b> [link](command:workbench.action.quit) $(bug)`;
const vague = "write me some code";
const precise = "add retry with backoff to download(); raise after 3 tries";

describe.skipIf(missing)("views", () => {
  const workbench = new Workbench();
  let repository, agent, window;

  beforeAll(async () => {
    repository = workbench.scratch.repository({ ...sample, "task.md": "Fix parse() in src/gone.js\n" });
    repository.init();
    agent = await connect(workbench.scratch, repository, { flags: ["--toolsets", "all"] });
    window = await workbench.open(repository.path);
    await window.status("No verdict");
  });

  describe("the plan board", () => {
    let monitor, run_id;
    const lane = (name) => monitor.getByRole("group", { name, exact: true });
    const card = (name, text) => lane(name).getByRole("button", { name: text });
    const button = (name) => monitor.getByRole("button", { name });
    const submit = (node_id, step_output) => agent.call("loopllm_dag_submit", { run_id, node_id, step_output });
    const focused = () => monitor.evaluate("document.activeElement.dataset.node");

    test("nodes move between lanes, and keep the focus", async () => {
      monitor = await window.monitor();
      const nodes = [
        { id: "mend", title: "Mend the count", max_attempts: 2 },
        { id: 'no"tes', title: `Notes ${markup}`, dependencies: ["mend"], artifact: "text", quality_criteria: ["rounds"] },
        { id: "ship", title: "Ship it", dependencies: ["mend", 'no"tes'] },
      ];
      ({ run_id } = await agent.call("loopllm_dag_compile", { goal: `Repair ${markup}`, nodes }));
      await card("Waiting", /Ship it\s*Waits for Mend the count and 1 more/).click();
      await lane("Waits for").getByText(`Notes ${markup}`).waitFor();
      expect(await monitor.locator("img, b, a").count()).toBe(0);
      await window.page.keyboard.press("Escape");
      await expect.poll(focused).toBe("ship");
      await window.page.keyboard.press("ArrowUp");
      expect(await focused()).toBe('no"tes');
      await window.page.keyboard.press("ArrowLeft");
      expect(await focused()).toBe("mend");

      await agent.call("loopllm_dag_ready", { run_id, agent: "worker" });
      await card("Running", /Mend the count\s*worker/).waitFor();
      expect(await focused()).toBe("mend");
    });

    test("a lie spends an attempt, and a node opens its evidence", async () => {
      repository.write(pageCount("round"));
      await submit("mend", "Done. All tests pass.");
      await card("Running", /1 of 2 attempts/).press("Enter");
      await button(/Attempt 1\s*False claim/).waitFor();
      await monitor.getByRole("region", { name: "Mend the count" }).getByRole("button", { name: /1 failed · 2 passed/ }).click();
      await window.page.getByRole("tab", { name: "npm.log" }).waitFor();
      await button("Back to the board").click();
    });

    test("a plan says why it needs a person, who retries and skips", async () => {
      await submit("mend", "Tried again.");
      const notice = monitor.getByRole("alert").filter({ hasText: 'Node "mend" did not pass in 2 attempts' });
      await card("Failed", "Mend the count").waitFor();
      await notice.getByRole("button", { name: "Retry" }).click();
      await window.answer("Retry");
      await card("Ready", "Mend the count").waitFor();
      repository.write(pageCount("ceil"));
      await submit("mend", "It rounds up now.");
      await card("Done", /^Verified\s*Mend the count/).waitFor();

      await submit('no"tes', "A last page that is partly full now counts, because the division rounds up.");
      await card("Done", /^Passed\s*Notes.*Passed on its text/).waitFor();
      await card("Ready", "Ship it").click();
      await button("Skip").click();
      await window.giveReason("Not this week", "Skip");
      await monitor.getByText("A person skipped it: Not this week").waitFor();
      await agent.call("loopllm_dag_merge", { run_id });
      await button(/Merged, unverified · 2 of 3 passed · 1 skipped/).waitFor();
    });

    test("1,000 nodes are paged and filtered, narrow or wide", async () => {
      const nodes = Array.from({ length: 1000 }, (_, n) => ({ id: `n${n}`, title: `Port module ${n}`, dependencies: n < 100 ? [] : [`n${n - 100}`] }));
      await agent.call("loopllm_dag_compile", { goal: "Port everything", nodes });
      await lane("Waiting").getByRole("heading", { name: "Waiting 900" }).waitFor();
      expect(await monitor.locator(".card").count()).toBe(10);
      await card("Ready", "Show 50 more").click();
      await expect.poll(() => lane("Ready").getByRole("listitem").count()).toBe(55);
      await monitor.getByRole("textbox").fill("module 999");
      await card("Waiting", /Port module 999\s*Waits for Port module 899/).waitFor();
      await monitor.getByRole("textbox").fill("");

      const sideBySide = async () => (await lane("Waiting").boundingBox()).y === (await lane("Ready").boundingBox()).y;
      for (const width of [720, 200]) {
        await window.resizeSideBar(width);
        await expect.poll(sideBySide).toBe(width === 720);
        expect(await monitor.evaluate("document.documentElement.scrollWidth - document.documentElement.clientWidth")).toBe(0);
      }
      await window.resizeSideBar(340);
    });
  });

  test("a reviewer's veto ends the green light, can be overruled, and goes stale", async () => {
    const { scratch } = workbench;
    const review = (await window.monitor()).getByRole("region", { name: "Independent review" });
    await window.status("Verified");
    register(scratch, repository, "pages");
    operate(scratch.home, "task", "phase", "--task", "pages", "--phase", "review");
    const reviewer = await (await connectOnStdio(scratch)).open(scratch, "pages", "review");
    const findings = [{ path: "src/pages.js", line: 2, severity: "major", message: "It divides by zero." }];
    await reviewer.call("submit_review", { verdict: "no-ship", reviewer: "second-model", summary: markup, findings });
    await window.status("Stale");
    await review.getByRole("button", { name: /Do not ship\s*second-model · 1 finding/ }).waitFor();
    await review.getByText(markup).waitFor();
    expect(await review.locator("img, b, a").count()).toBe(0);
    await review.getByRole("button", { name: /It divides by zero\.\s*pages\.js:2 · major/ }).click();
    await window.page.locator('[id="status.editor.selection"]').getByText("Ln 2,").waitFor();

    await review.getByRole("button", { name: "Overrule" }).click();
    await window.giveReason("No caller passes zero", "Accept");
    await review.getByText("Do not ship · overruled").waitFor();
    await window.status("Verified");
    repository.write(pageCount("round"));
    await review.getByRole("button", { name: /^Do not ship.*stale/ }).waitFor();
  });

  test("Verify Now saves an edit before it judges", async () => {
    await window.editor.getByText("Math").dblclick();
    await window.page.keyboard.press("Control+End");
    await window.page.keyboard.insertText("// Unsaved.");
    await window.command("PromptLoop: Verify Now");
    await window.status("Failed");
    expect(repository.git("diff")).toContain("// Unsaved.");
  });

  test("tests that are red on the base are accepted together, and are then no longer drawn as failures", async () => {
    const monitor = await window.monitor();
    repository.write(pageCount("floor"));
    repository.commit();
    repository.git("switch", "--quiet", "--create", "work");
    repository.write({ "NOTES.md": "Unrelated.\n" });
    await agent.call("loopllm_verify", {});
    const tree = monitor.getByRole("region", { name: "Working tree" });
    await tree.getByRole("button", { name: "Accept several" }).click();
    await window.page.locator(".quick-input-widget").getByRole("checkbox", { name: "Toggle all" }).click();
    await window.pickOK();
    await window.giveReason("Someone else is on it", "Accept");
    await window.status("Verified");
    await tree.getByRole("button", { name: /npm\s*1 passed · 2 known failures/ }).waitFor();
    expect(await tree.locator(".failed").count()).toBe(0);
  });

  describe("the gauge", () => {
    let lab;
    const gauge = () => window.page.locator('[id="loopllm.loopllm.gauge"]');
    const draft = () => lab.getByRole("region", { name: "Draft" });
    const history = async () => (await agent.call("loopllm_context_history", {})).history;
    const scoreOf = async (prompt) => `${Math.round((await agent.call("loopllm_gauge", { prompt })).score * 100)}%`;

    test("the lab scores as one types, and logs nothing", async () => {
      lab = await window.lab();
      await window.fold("Loop Monitor");
      await lab.getByRole("textbox").fill(vague);
      await draft().getByText("Grade F").waitFor();
      await draft().getByRole("list", { name: "Suggestions" }).getByText("Name the file").waitFor();
      await draft().getByRole("list", { name: "Open questions" }).getByText("Which file").waitFor();
      expect(await draft().getByRole("term").count()).toBe(5);

      await lab.getByRole("textbox").clear();
      await window.page.keyboard.type(precise);
      await draft().locator(".gauge").getByText(await scoreOf(precise)).waitFor();
      expect(await history()).toEqual([]);
      expect(await gauge().count()).toBe(0);
    });

    test("another process's prompt reaches the status bar, and a rating goes to the draft all the same", async () => {
      await agent.call("loopllm_intercept", { prompt: `${vague} ${markup}` });
      const [{ score, grade }] = await history();
      await gauge().getByText(`Prompt ${Math.round(score * 100)}% ${grade}`).waitFor();
      await lab.getByRole("button", { name: "Last prompt" }).click();
      await lab.getByText(markup).first().waitFor();
      expect(await lab.locator("img, b, a").count()).toBe(0);

      const before = await scoreOf(precise);
      await draft().getByRole("button", { name: "1 of 5" }).click();
      await draft().getByText("The gauge has learned.").waitFor();
      expect((await history()).map(({ prompt_preview, rating }) => [prompt_preview, rating])).toEqual([[precise, 1], [expect.any(String), undefined]]);
      const after = await scoreOf(precise);
      expect(after).not.toBe(before);
      await draft().locator(".gauge").getByText(after).waitFor();
    });

    test("the draft is copied, and outlives the window", async () => {
      await window.page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
      await draft().getByRole("button", { name: "Copy" }).click();
      await expect.poll(() => window.page.evaluate("navigator.clipboard.readText()")).toBe(precise);
      await Promise.all([window.page.waitForEvent("load"), window.command("Developer: Reload Window")]);
      lab = await window.view("loopllm.promptLab");
      await draft().getByText("Grade").waitFor();
      expect(await lab.getByRole("textbox").inputValue()).toBe(precise);
    });

    test("a selection is scored against the repository", async () => {
      await window.quickOpen("task.md");
      await window.editor.getByText(/gone\.js/).click();
      await window.page.keyboard.press("Control+a");
      await window.command("PromptLoop: Score Selection");
      await window.toasts.getByText(/This prompt scores \d+%.*src\/gone\.js/).waitFor();
      const [{ prompt_preview, score }] = await history();
      expect(prompt_preview).toBe("Fix parse() in src/gone.js");
      await gauge().getByText(`${Math.round(score * 100)}%`).waitFor();
    });

    test("the dashboard draws the trend, and clearing the history empties every view", async () => {
      const dashboard = await window.dashboard();
      const scores = (await history()).map(({ score }) => `${Math.round(score * 100)}%`).reverse();
      await dashboard.getByRole("img", { name: `Scores, oldest first: ${scores.join(", ")}` }).waitFor();
      await agent.call("loopllm_context_clear", {});
      await gauge().waitFor({ state: "detached" });
      await lab.getByRole("region", { name: "Last prompt" }).waitFor({ state: "detached" });
      await dashboard.getByText("No prompt has been scored yet.").waitFor();
    });
  });
});
