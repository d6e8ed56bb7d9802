import { expect } from "vitest";
import { connect } from "../support/agent.ts";
import { test } from "../support/fixture.ts";
import { gatedProject } from "./gated-project.ts";
import { config, fixed, quickProject } from "./quick-project.ts";

const testOf = (name, call, value) =>
  `require("node:test")("${name} works", () => require("node:assert").deepEqual(require("./${name}.cjs")(${call}), ${value}));\n`;
const stub = "module.exports = () => undefined;\n";

/** Two modules to write, each with a check of its own that is red until then. */
function csvProject(scratch) {
  const repository = scratch.repository({
    ...config({ name: "parse", run: "node --test parse.test.cjs" }, { name: "total", run: "node --test total.test.cjs" }),
    "parse.cjs": stub,
    "total.cjs": stub,
    "parse.test.cjs": testOf("parse", '"1,2"', "[1, 2]"),
    "total.test.cjs": testOf("total", '"1,2"', "3"),
  });
  repository.init();
  repository.git("checkout", "-b", "csv");
  return repository;
}

const json = (repository, ...args) => JSON.parse(repository.loopllm(...args, "--json").stdout);
const ids = ({ frontier }) => frontier.map((node) => node.node_id);

async function kill(agent) {
  const closed = new Promise((resolve) => (agent.client.onclose = resolve));
  process.kill(agent.serverPid, "SIGKILL");
  await closed;
}

test.for(["2025-11-25", "2026-07-28"])("on %s a plan outlives a lie and a kill, and ends with a receipt", async (revision, { scratch }) => {
  const repository = csvProject(scratch);
  let agent = await connect(scratch, repository, { revision });
  const { run_id, ready } = await agent.call("loopllm_dag_compile", {
    goal: "Add up a line of CSV",
    nodes: [
      { id: "docs", title: "Document it", dependencies: ["total"] },
      { id: "parse", title: "Write the parser", checks: ["parse"] },
      { id: "total", title: "Add up the fields", dependencies: ["Write the parser"] },
    ],
  });
  const submit = (node_id, step_output) => agent.call("loopllm_dag_submit", { run_id, node_id, step_output });
  expect(ready).toEqual(["parse"]);
  expect(ids(await agent.call("loopllm_dag_ready", { run_id }))).toEqual(["parse"]);

  const lie = await submit("parse", "The parser is done and all tests pass.");
  expect(lie).toMatchObject({ accepted: false, status: "failed", attempts_left: 2, ready_next: [], checks: [{ failures: [{ name: "parse works" }] }] });
  expect(lie.findings.map((finding) => finding.rule)).toContain("false_claim");
  await expect(submit("total", "Done too.")).rejects.toThrow(/total.* is locked: it waits for .*parse/);

  repository.write({ "parse.cjs": 'module.exports = (line) => line.split(",").map(Number);\n' });
  expect(await submit("parse", "parse(line) gives the numbers.")).toMatchObject({ accepted: true, evidence: "some_checks", status: "unverified", ready_next: ["total"] });
  expect(json(repository, "status").status).toBe("unverified");
  expect(ids(await agent.call("loopllm_dag_ready", { run_id }))).toEqual(["total"]);

  await kill(agent);
  agent = await connect(scratch, repository, { revision });
  expect(await agent.call("loopllm_run_status", {})).toMatchObject({ count: 1, active_runs: [{ run_id, run_type: "dag" }] });
  expect(await agent.call("loopllm_dag_ready", { run_id })).toMatchObject({ frontier: [{ node_id: "total", inputs: { parse: "parse(line) gives the numbers." } }] });
  repository.write({ "total.cjs": 'module.exports = (line) => require("./parse.cjs")(line).reduce((a, b) => a + b);\n' });
  expect(await submit("total", "total(line) adds them up.")).toMatchObject({ accepted: true, evidence: "checks", status: "verified" });
  await expect(agent.call("loopllm_dag_merge", { run_id })).rejects.toThrow(/not finished.*docs/);

  repository.write({ "README.md": "total(line) adds up a line of CSV.\n" });
  expect(await submit("docs", "Wrote the README.")).toMatchObject({ accepted: true, dag_complete: true });
  const merged = await agent.call("loopllm_dag_merge", { run_id });
  expect(merged).toMatchObject({ merged: true, status: "verified", node_count: 3, merged_output: expect.stringMatching(/gives the numbers.*adds them up.*README/s) });

  repository.loopllm("audit", "--since", "main", "--export", ".loopllm/audit.json");
  repository.commit();
  const gate = repository.loopllm("audit-gate", "--since", "main", "--require-verified");
  expect(gate.status, gate.stdout + gate.stderr).toBe(0);
  const { episodes } = await agent.call("loopllm_recall", { query: "csv" });
  expect(episodes.find((episode) => episode.episode_type === "dag")).toMatchObject({ status: "verified", steps_used: 4, failed: ["parse works"], cheats: [{ rule: "false_claim" }] });
});

test("eight servers never get the same node, by either family of tools", async ({ scratch }) => {
  const repository = quickProject(scratch, fixed);
  const agents = await Promise.all(Array.from({ length: 8 }, () => connect(scratch, repository, { flags: ["--toolsets", "plan"] })));
  const nodes = Array.from({ length: 40 }, (_, i) => ({ id: `n${i}` }));
  const { run_id } = await agents[0].call("loopllm_dag_compile", { goal: "Share the work", nodes });
  const taken = await Promise.all(
    agents.map(async (agent) => {
      const [first, again] = await Promise.all([1, 2].map(() => agent.call("loopllm_dag_ready", { run_id, limit: 2 })));
      expect(ids(again)).toEqual(ids(first));
      const more = await Promise.all([1, 2, 3].map(() => agent.call("loopllm_plan_next", { plan_id: run_id })));
      return [...ids(first), ...more.map((task) => task.id)];
    }),
  );
  expect(taken.flat().sort()).toEqual(nodes.map((node) => node.id).sort());
  await expect(agents[1].call("loopllm_dag_submit", { run_id, node_id: taken[0][0], step_output: "Mine." })).rejects.toThrow(/claimed by another agent/);

  await kill(agents[0]);
  expect(ids(await agents[1].call("loopllm_dag_ready", { run_id })).sort()).toEqual([...taken[0], ...taken[1]].sort());
});

test("a slow check spends no attempt, and runs once", async ({ scratch }) => {
  const project = gatedProject(scratch);
  const agent = await connect(scratch, project.repository, { flags: ["--wait", "1s"] });
  const { run_id } = await agent.call("loopllm_dag_compile", { goal: "Pass the slow test", nodes: [{ id: "a", max_attempts: 1 }] });
  project.repository.write({ "work.txt": "done\n" });
  const submit = () => agent.call("loopllm_dag_submit", { run_id, node_id: "a", step_output: "Done." });
  expect(await submit()).toMatchObject({ still_running: true, accepted: false, attempts_used: 0, node_state: "running" });
  expect(await submit()).toMatchObject({ still_running: true, attempts_used: 0 });
  project.release();
  let reply;
  do reply = await submit();
  while (reply.still_running);
  expect(reply).toMatchObject({ accepted: true, attempts_used: 1 });
  expect(project.runs()).toHaveLength(1);
});

test("answers about a large plan stay small", async ({ scratch }) => {
  const failures = Array.from({ length: 40 }, (_, i) => `require("node:test")("case ${i}", () => { throw new Error("no ".repeat(500)); });`);
  const repository = scratch.repository({ ...config({ name: "tests", run: "node --test" }), "many.test.cjs": failures.join("\n") });
  repository.init();
  const agent = await connect(scratch, repository);
  const nodes = Array.from({ length: 1000 }, (_, i) => ({ id: `${i}`.padStart(90, "n"), description: "word ".repeat(200), max_attempts: 1 }));
  const compiled = await agent.call("loopllm_dag_compile", { goal: "A large plan", nodes });
  const { run_id } = compiled;
  const bytes = (result) => Buffer.byteLength(JSON.stringify(result));
  expect(bytes(compiled)).toBeLessThan(12_000);
  expect(bytes(await agent.call("loopllm_dag_ready", { run_id }))).toBeLessThan(12_000);
  const failed = await agent.call("loopllm_dag_submit", { run_id, node_id: nodes[0].id, step_output: "All tests pass." });
  expect(failed).toMatchObject({ node_state: "failed", needs_person: true, checks: [{ failed: 40 }] });
  expect(bytes(failed)).toBeLessThan(4000);

  expect(json(repository, "plans").plans).toMatchObject([{ id: run_id, progress: { state: "needs_person" } }]);
  expect(json(repository, "plans", "show", run_id).nodes).toHaveLength(1000);
  expect(json(repository, "plans", "skip", run_id, nodes[0].id, "--reason", "It is hard").error).toMatch(/only a person/);
  expect(json(repository, "plans", "retry", run_id, nodes[0].id).error).toMatch(/only a person/);
});

test("a request for several things is sent to dag_compile, which asks the agent to split it", async ({ scratch }) => {
  const agent = await connect(scratch, quickProject(scratch, fixed));
  const prompt =
    "Build a REST API in Go with authentication, and add a PostgreSQL database schema, then write integration tests, " +
    "and also deploy it with Docker, and document each endpoint in Markdown. It must return JSON and must not break the existing client.";
  expect(await agent.call("loopllm_intercept", { prompt })).toMatchObject({ route: "decompose", next_tool: "loopllm_dag_compile" });
  expect(await agent.call("loopllm_dag_compile", { goal: prompt })).toMatchObject({ run_id: "", mode: "agent_execute", checks: ["state"] });
  expect(await agent.call("loopllm_run_status", {})).toMatchObject({ count: 0 });
});
