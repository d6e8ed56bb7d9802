import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect } from "vitest";
import { connect, listTools } from "../support/agent.ts";
import { test } from "../support/fixture.ts";

const flags = ["--toolsets", "all"];
const vague = { prompt: "write me some code" };

test("toolsets come from the flag, else the environment", async ({ scratch }) => {
  const names = async (host) => (await (await connect(scratch, scratch.home, host)).client.listTools()).tools.map((tool) => tool.name);
  const env = { ...scratch.home.env, LOOPLLM_TOOLSETS: " Default, elicit" };
  expect(await names({ env })).toEqual(expect.arrayContaining(["loopllm_intercept", "loopllm_verify", "loopllm_analyze_prompt"]));
  expect(await names({ env })).not.toContain("loopllm_gauge");
  expect(await names({ env, flags: ["--toolsets", "prompt"] })).not.toContain("loopllm_verify");
  expect(scratch.home.loopllm("mcp-server", "--toolsets", "promt")).toMatchObject({ status: 2, stderr: expect.stringContaining('"promt"') });
});

test.for(["default", "prompt", "all"])("intercept names only the tools of the list %s", async (toolsets, { scratch }) => {
  const served = (await listTools(toolsets)).map((tool) => tool.name);
  const agent = await connect(scratch, scratch.home, { flags: ["--toolsets", toolsets] });
  const said = [agent.client.getInstructions(), await agent.call("loopllm_intercept", vague)];
  expect(served).toEqual(expect.arrayContaining(JSON.stringify(said).match(/loopllm_\w+/g) ?? []));
});

test("intercept flags a past loop on the same subject, and no other", async ({ scratch }) => {
  const agent = await connect(scratch, scratch.folder("plain"));
  const goal = "Add retry with backoff to download()";
  const { session_id } = await agent.call("loopllm_loop_start", { goal });
  await agent.call("loopllm_loop_step", { session_id, step_output: "A first attempt." });
  await agent.call("loopllm_loop_end", { session_id });
  expect(await agent.call("loopllm_intercept", { prompt: "download() should retry 5 times with backoff" })).toMatchObject({
    recall_available: true, recall_top_hit: goal, recall_hint: expect.stringContaining("loopllm_recall"),
  });
  expect(await agent.call("loopllm_intercept", { prompt: "add a download link to the footer of the pricing page in site/footer.html" })).toMatchObject({
    recall_available: false,
  });
});

test("a server follows its folder into a repository, and to a new remote", async ({ scratch }) => {
  const folder = scratch.folder("plain");
  const agent = await connect(scratch, folder, { flags });
  for (const change of [["--version"], ["init"], ["remote", "add", "origin", "https://example.invalid/team/project"]]) {
    folder.git(...change);
    const { prompt_id } = JSON.parse(folder.loopllm("score", change[0].replace("--", ""), "--json").stdout);
    const { history } = await agent.call("loopllm_context_history", { limit: 1 });
    expect(history).toMatchObject([{ id: prompt_id, prompt_preview: change[0].replace("--", "") }]);
  }
});

test("secrets are never stored, and clearing erases the rest while another server has the store open", async ({ scratch }) => {
  const repository = scratch.repository({ "main.js": "" });
  const [holder, clearer] = [await connect(scratch, repository, { flags }), await connect(scratch, repository, { flags })];
  const secret = `ghp_${"a1B2".repeat(9)}`;
  const text = `fix heronNest() in src/heron.js, using ${secret}`;
  repository.loopllm("score", text);
  await holder.call("loopllm_intercept", { prompt: text, session_context: secret });
  await holder.call("loopllm_feedback", { rating: 4, comment: text, task_type: secret });
  const { session_id } = await holder.call("loopllm_elicitation_start", { prompt: text });
  await holder.call("loopllm_elicitation_answer", { session_id, answer: text });
  await holder.call("loopllm_elicitation_finish", { session_id });

  const { dir } = JSON.parse(repository.loopllm("paths", "--json").stdout);
  const holding = (part) => readdirSync(dir).filter((file) => readFileSync(join(dir, file)).includes(part));
  expect(holding(secret)).toEqual([]);
  expect(holding("heron")).toEqual(expect.arrayContaining(["status.json", "store.db-wal"]));
  expect(await clearer.call("loopllm_context_clear", {})).toMatchObject({ deleted: 2 });
  expect(holding("heron")).toEqual([]);
  expect(await holder.call("loopllm_prompt_stats", {})).toMatchObject({ total_prompts: 0 });
});

test("a session of questions survives a killed server", async ({ scratch }) => {
  const first = await connect(scratch, scratch.home, { flags });
  const { session_id, question } = await first.call("loopllm_elicitation_start", vague);
  process.kill(first.serverPid, "SIGKILL");
  const second = await connect(scratch, scratch.home, { flags });
  const next = await second.call("loopllm_elicitation_answer", { session_id, answer: "As you see fit" });
  expect(next.question.question_type).not.toBe(question.question_type);
  const { spec } = await second.call("loopllm_elicitation_finish", { session_id });
  expect(spec.constraints).toEqual({ [question.question_type]: "As you see fit" });
});

describe.for(["2025-11-25", "2026-07-28"])("elicitation on revision %s", (revision) => {
  test("the person answers in one form", async ({ scratch }) => {
    const forms = [];
    const person = (fields) => (forms.push(fields), { action: "accept", content: { [fields[0]]: "A CSV parser", [fields[1]]: " " } });
    const agent = await connect(scratch, scratch.home, { revision, flags, person, roots: [scratch.repository({}).path] });
    for (const round of [0, 1]) {
      const started = await agent.call("loopllm_elicitation_start", vague);
      expect(started).toMatchObject({ is_complete: true, answered: 1 });
      expect(forms[round]).toHaveLength(3);
      const { spec } = await agent.call("loopllm_elicitation_finish", { session_id: started.session_id });
      expect(spec.constraints).toEqual({ [forms[round][0]]: "A CSV parser" });
    }
    expect(forms).toHaveLength(2);
  });

  test.for(["decline", "cancel"])("on %s the agent gets the question", async (action, { scratch }) => {
    const agent = await connect(scratch, scratch.home, { revision, flags, person: () => ({ action }) });
    const { session_id, ...started } = await agent.call("loopllm_elicitation_start", vague);
    expect(started).toMatchObject({ is_complete: false, answered: 0, question: { text: expect.stringContaining("?") } });
    expect(await agent.call("loopllm_elicitation_answer", { session_id, answer: "A CSV parser" })).toMatchObject({ answered: 1 });
  });

  test("a host that fails to show the form does not trap the agent", async ({ scratch }) => {
    const agent = await connect(scratch, scratch.home, { revision, flags, person: () => Promise.reject(new Error("no window")) });
    // On the newer revision, the client fails the first call by itself.
    const start = () => agent.call("loopllm_elicitation_start", vague);
    expect(await start().catch(start)).toMatchObject({ is_complete: false });
  });
});
