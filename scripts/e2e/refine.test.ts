import { execFile } from "node:child_process";
import { describe, expect, vi } from "vitest";
import { connect } from "../support/agent.ts";
import { test } from "../support/fixture.ts";
import { binary } from "../support/scratch.ts";
import { chatServer, opinion, scripted } from "./chat-server.ts";

const prompt = "Describe the cache";
const good = "The cache keeps recent answers in memory.";
const flags = ["--toolsets", "all"];
const patiently = { timeout: 20_000 };
const parts = JSON.stringify([
  { id: "b", title: "Body", dependencies: ["a"] },
  { id: "a", title: "Outline" },
  { id: "c", title: "Sources" },
]);
const states = (tasks) => Object.fromEntries(tasks.map(({ title, state }) => [title, state]));

async function withModel(scratch, script) {
  const asked = await chatServer(scratch, script);
  const folder = scratch.repository({ "a.txt": "a\n" });
  return { asked, folder, agent: await connect(scratch, folder, { flags }) };
}

// The model's server lives in this process, so the command must not block it.
function start(folder, ...args) {
  let child;
  const ended = new Promise((resolve) => {
    child = execFile(binary, args, { cwd: folder.path, env: folder.env }, (error, stdout, stderr) => resolve({ status: error?.code ?? 0, stdout, stderr }));
  });
  return { child, ended };
}

describe("refine", () => {
  test("tells a retry what the evaluators and the critic missed, and is remembered as a text loop", async ({ scratch }) => {
    const token = `ghp_${"aB3d".repeat(9)}`;
    const write = ["A cache.", `${good} All 12 tests passed.`, good, `<think>Hm.</think>\n${good} It has a TTL.`];
    const { agent, asked } = await withModel(scratch, { write, judge: [opinion(0.6, "It omits expiry."), opinion(0.9)] });
    const result = await agent.call("loopllm_refine", { prompt: `${prompt} behind ${token}` });
    expect(result).toMatchObject({
      mode: "model", via: "openai", status: "unverified", converged: true, exit_reason: "goal_reached", cdv_mode: "full",
      output: `${good} It has a TTL.`, score_trajectory: [0.2, 0, 0.6, 0.9], total_iterations: 4,
    });
    expect(asked.write.slice(1)).toEqual([/A cache\..*too short/, /saw none run/, /It omits expiry/].map((told) => expect.stringMatching(told)));
    expect(JSON.stringify(asked)).not.toContain(token);
    expect(await agent.call("loopllm_loop_status", { session_id: result.session_id })).toMatchObject({ closed: true, converged: true, status: "unverified" });
    expect((await agent.call("loopllm_recall", { query: "cache" })).episodes).toMatchObject([{ model_id: "local", steps_used: 4 }]);
  });

  test("returns the best draft, not the last", async ({ scratch }) => {
    const { agent } = await withModel(scratch, { write: ["nothing", "red", "nor this"] });
    expect(await agent.call("loopllm_refine", { prompt, required_patterns: ["red", "blue"], max_iterations: 3 })).toMatchObject({
      output: "red", best_score: 0.5, final_score: 0, converged: false, exit_reason: "max_iterations", deficiencies: [expect.stringContaining("blue")],
    });
  });

  test.for([
    [{ min_words: 1 }, ["Yes."], 1],
    [{ min_words: 9 }, ["a", "a b c", "a b c d e", "a b c d e f g", "a b c d e f g h i"], 5],
    [{ max_words: 3 }, [good, "It keeps answers."], 2],
    [{ required_fields: ["ttl"] }, ["{}", '```json\n{"ttl":1}\n```'], 2],
    [{}, [{ content: "The cache keeps recent answers in", tokens: 8192 }, good], 2],
    [{ quality_threshold: 0 }, ["I ran the suite: 3 failed, 12 passed.", good], 2],
  ])("holds a text to %j", async ([args, write, drafts], { scratch }) => {
    const { agent } = await withModel(scratch, { write });
    expect(await agent.call("loopllm_refine", { prompt, ...args })).toMatchObject({ converged: true, output: write.at(-1), total_iterations: drafts });
  });

  test("stops a model that repeats itself, and refuses bad arguments before asking it", async ({ scratch }) => {
    const { agent, asked, folder } = await withModel(scratch, { write: ["No."] });
    for (const bad of [{ evaluator_type: "vibes" }, { provider: "http://127.0.0.1:1/v1" }, { max_iterations: 0 }, { min_words: 9, max_words: 3 }, { required_patterns: ["("] }]) {
      await expect(agent.call("loopllm_refine", { prompt, ...bad })).rejects.toThrow(Object.keys(bad)[0]);
    }
    expect(folder.loopllm("refine", prompt, "--evaluator", "vibes")).toMatchObject({ status: 2, stderr: expect.stringContaining("unknown evaluator") });
    expect(asked.write).toEqual([]);
    expect(await start(folder, "refine", prompt).ended).toMatchObject({ status: 1, stdout: "No.\n", stderr: expect.stringContaining("repeated") });
  });

  test("keeps the best draft when the model fails halfway", async ({ scratch }) => {
    const { folder } = await withModel(scratch, { write: ["Too short.", 402] });
    const { status, stdout } = await start(folder, "refine", prompt, "--json").ended;
    const result = JSON.parse(stdout);
    expect({ exit: status, ...result }).toMatchObject({ exit: 2, output: "Too short.", exit_reason: "model_error", exit_message: expect.stringMatching(/402.*out of credit/) });
    expect(folder.loopllm("tasks", "show", result.task_id).stdout).toMatch(/failed.*out of credit.*Too short\./s);
  });

  test("a killed process leaves an interrupted task with its draft, and no open loop", async ({ scratch }) => {
    const { agent, asked, folder } = await withModel(scratch, { write: ["Too short.", null] });
    const { child, ended } = start(folder, "refine", prompt);
    await vi.waitFor(() => expect(asked.write).toHaveLength(2), patiently);
    const [task] = (await agent.call("loopllm_list_tasks", {})).result;
    expect([task.state, (await agent.call("loopllm_run_status", {})).count]).toEqual(["in_progress", 1]);
    child.kill("SIGKILL");
    await ended;
    expect(await agent.call("loopllm_show_task", { task_id: task.id })).toMatchObject({ state: "interrupted", result: { output: "Too short." } });
    expect(await agent.call("loopllm_run_status", {})).toMatchObject({ count: 0 });
  });
});

describe("a pipeline", () => {
  test("writes the parts in order, hands each on, and writes the whole from them", async ({ scratch }) => {
    const { agent, asked } = await withModel(scratch, { split: ["Let me see.", parts], write: ["OUTLINE", "BODY", "SOURCES", good] });
    const result = await agent.call("loopllm_run_pipeline", { prompt });
    expect(result).toMatchObject({ output: good, converged: true, tasks: ["Outline", "Body", "Sources"].map((title) => ({ title, state: "completed" })) });
    expect(asked.write.map((request) => request.match(/OUTLINE|BODY|SOURCES/g))).toEqual([null, ["OUTLINE"], null, ["OUTLINE", "BODY", "SOURCES"]]);
    expect(await agent.call("loopllm_show_task", { task_id: result.tasks[1].id })).toMatchObject({
      parent_id: result.task_id, dependencies: [result.tasks[0].id], result: { output: "BODY" },
    });
  });

  test.for([
    [["I give up.", "I give up.", "SOURCES"], "task_failed", { Outline: "failed", Body: "blocked", Sources: "completed" }, "SOURCES"],
    [["OUTLINE", 402], "model_error", { Outline: "completed", Body: "failed", Sources: "blocked" }, "OUTLINE"],
    [["OUTLINE", "BODY", "SOURCES", 402], "model_error", { Outline: "completed", Body: "completed", Sources: "completed" }, "BODY"],
  ])("keeps what was written of %j", async ([write, exit_reason, wanted, kept], { scratch }) => {
    const { agent } = await withModel(scratch, { split: [parts], write });
    expect(await agent.call("loopllm_run_pipeline", { prompt })).toMatchObject({ converged: false, exit_reason, output: expect.stringContaining(kept) });
    expect(states((await agent.call("loopllm_list_tasks", {})).result)).toEqual({ [prompt]: "failed", ...wanted });
  });

  test("a split that stays unusable fails plan_tasks, and is named by a pipeline that does without", async ({ scratch }) => {
    const { agent } = await withModel(scratch, { split: ['[{"id": 1, "title": "A", "dependencies": [1]}]'], write: [good] });
    await expect(agent.call("loopllm_plan_tasks", { prompt })).rejects.toThrow(/could not split.*cycle/);
    expect(await agent.call("loopllm_run_pipeline", { prompt })).toMatchObject({ output: good, notes: [expect.stringContaining("cycle")] });
  });

  test("sends progress, and a cancelled call leaves nothing running", async ({ scratch }) => {
    const { agent } = await withModel(scratch, { split: [parts], write: ["OUTLINE", null] });
    const cancel = new AbortController();
    const onprogress = ({ message }) => message === "writing draft 1 of Body" && cancel.abort();
    await expect(agent.call("loopllm_run_pipeline", { prompt }, { signal: cancel.signal, onprogress })).rejects.toThrow(/abort/i);
    const wanted = { [prompt]: "interrupted", Outline: "completed", Body: "interrupted", Sources: "interrupted" };
    await vi.waitFor(async () => expect(states((await agent.call("loopllm_list_tasks", {})).result)).toEqual(wanted), patiently);
  });
});

test("verify_output takes the stricter channel, whatever provider the agent names", async ({ scratch }) => {
  const { agent, asked } = await withModel(scratch, { judge: [opinion(0.9), opinion(0.2, "It is wrong.")] });
  const judge = (output, more) => agent.call("loopllm_verify_output", { output, original_prompt: prompt, ...more });
  for (const output of ["", "Bananas are yellow.", `${good} All tests pass.`, `${good} 3 tests failed.`]) {
    expect(await judge(output)).toMatchObject({ passed: false, score: 0 });
  }
  expect(asked.judge).toEqual([]);
  expect(await judge(good)).toMatchObject({ passed: true, score: 0.9, status: "unverified", feedback: expect.stringContaining("No check was run") });
  for (const provider of ["mock", "none", "agent"]) {
    expect(await judge(good, { provider })).toMatchObject({ passed: false, score: 0.2, deficiencies: expect.arrayContaining(["It is wrong."]) });
  }
});

test("with no model, an agent gets instructions and a person gets told how to set one up", async ({ scratch }) => {
  const agent = await connect(scratch, scratch.home, { flags });
  const told = (words) => ({ mode: "agent_execute", instructions: expect.stringContaining(words) });
  expect(await agent.call("loopllm_refine", { prompt, max_words: 50 })).toMatchObject({ ...told("at most 50 words"), converged: false });
  expect(await agent.call("loopllm_run_pipeline", { prompt: "do it" })).toMatchObject(told("ask the user"));
  expect(await agent.call("loopllm_plan_tasks", { prompt })).toMatchObject({ ...told("Split"), task_count: 0 });
  expect(await agent.call("loopllm_verify_output", { output: good, original_prompt: prompt })).toMatchObject({ ...told("yourself"), passed: true });
  expect(scratch.home.loopllm("run", prompt)).toMatchObject({ status: 2, stderr: expect.stringContaining("--provider ollama") });
});

test("the mock is a labelled dry run that asks no model, judges nothing and teaches nothing", async ({ scratch }) => {
  const { agent, asked, folder } = await withModel(scratch, {});
  const learned = folder.loopllm("report", "--json").stdout;
  for (const command of ["refine", "run"]) {
    expect(await start(folder, command, prompt, "--provider", "mock").ended).toMatchObject({ status: 0, stdout: expect.stringMatching(/^\[mock dry run]/) });
  }
  expect(await agent.call("loopllm_refine", { prompt, provider: "mock" })).toMatchObject({ mode: "dry_run", cdv_mode: "channel_a_only" });
  expect(folder.loopllm("tasks").stdout.match(/completed.*\(dry run\)/g)).toHaveLength(5);
  expect(JSON.parse(folder.loopllm("tasks", "list", "--state", "completed", "--limit", "2", "--json").stdout)).toHaveLength(2);
  expect(asked).toEqual({ split: [], write: [], judge: [] });
  expect(folder.loopllm("report", "--json").stdout).toBe(learned);
  expect(await agent.call("loopllm_recall", { query: "cache" })).toMatchObject({ count: 0 });
  expect(folder.loopllm("verify", "--provider", "mock")).toMatchObject({ status: 2, stderr: expect.stringContaining("unknown provider") });
});

describe.for(["2025-11-25", "2026-07-28"])("the host's model, on revision %s", (revision) => {
  async function lend(scratch, script, host = {}) {
    const { asked, answer } = scripted(script);
    const model = (request) => answer(request) ?? Promise.reject(new Error("the user said no"));
    return { asked, agent: await connect(scratch, scratch.home, { revision, flags, roots: [scratch.folder("work").path], model, ...host }) };
  }

  test("writes, judges and splits, and is asked nothing twice", async ({ scratch }) => {
    const { agent, asked } = await lend(scratch, { split: ["Hm.", parts], write: ["No.", good], judge: [opinion(0.9), opinion(0.1)] });
    expect(await agent.call("loopllm_refine", { prompt })).toMatchObject({ via: "mcp_sampling", output: good, score_trajectory: [0.1, 0.9] });
    const planned = await agent.call("loopllm_plan_tasks", { prompt });
    expect(planned).toMatchObject({ task_count: 3, execution_order: planned.tasks.map(({ id }) => id) });
    expect(await agent.call("loopllm_verify_output", { output: good, original_prompt: prompt })).toMatchObject({ passed: false, via: "mcp_sampling" });
    expect(Object.values(asked).map((requests) => requests.length)).toEqual([2, 2, 2]);
    expect(states((await agent.call("loopllm_list_tasks", {})).result)).toEqual({ [prompt]: "completed", Outline: "pending", Body: "pending", Sources: "pending" });
  });

  test("runs a pipeline on the user's answers", async ({ scratch }) => {
    const person = vi.fn((fields) => ({ action: "accept", content: { [fields[0]]: "For new hires" } }));
    const { agent, asked } = await lend(scratch, { split: [parts], write: [good] }, { person });
    expect(await agent.call("loopllm_run_pipeline", { prompt: "write something" })).toMatchObject({ converged: true, cdv_mode: "full" });
    expect(asked.write).toEqual(Array(4).fill(expect.stringContaining("For new hires")));
    await agent.call("loopllm_run_pipeline", { prompt: "write something", skip_elicitation: true });
    expect(person).toHaveBeenCalledTimes(1);
  });

  test("a long refinement ends with its best draft, and no draft goes unjudged", async ({ scratch }) => {
    const scores = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7];
    const { agent, asked } = await lend(scratch, { write: scores.map((score) => `${good} ${score}`), judge: scores.map((score) => opinion(score)) });
    const result = await agent.call("loopllm_refine", { prompt, max_iterations: 7 });
    expect(result).toMatchObject({ converged: false, output: `${good} ${result.best_score}`, total_iterations: asked.judge.length });
    expect(result.exit_message).toMatch(revision === "2025-11-25" ? /after 7 drafts/ : /at most 9 requests/);
  });

  test("a host that refuses leaves the agent with instructions", async ({ scratch }) => {
    const { agent, asked } = await lend(scratch, { write: [null] });
    // On the newer revision, the client fails the first call by itself.
    const call = () => agent.call("loopllm_refine", { prompt });
    expect(await call().catch(call)).toMatchObject({ mode: "agent_execute", exit_reason: "model_error" });
    expect(asked.write).toHaveLength(1);
  });
});
