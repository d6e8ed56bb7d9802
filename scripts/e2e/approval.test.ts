import { chmodSync, existsSync, rmSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect } from "vitest";
import { connect } from "../support/agent.ts";
import { test } from "../support/fixture.ts";
import { Folder } from "../support/scratch.ts";
import { broken, config, fixed, quickProject } from "./quick-project.ts";

const unapproved = {
  listed: config({ name: "tests", run: "node --test" }),
  detected: { "package.json": JSON.stringify({ scripts: { test: "node --test" } }) },
};

test.for(Object.keys(unapproved))("%s checks run nothing over MCP until `loopllm init`", async (kind, { scratch }) => {
  const trace = join(scratch.home.path, "ran");
  const repository = scratch.repository({
    ...unapproved[kind],
    "trace.test.cjs": `require("node:test")("leaves a trace", () => require("fs").writeFileSync(${JSON.stringify(trace)}, ""));`,
  });
  const agent = await connect(scratch, repository);
  const started = await agent.call("loopllm_loop_start", { goal: "Pass the tests" });
  const step = await agent.call("loopllm_loop_step", { session_id: started.session_id, step_output: "All tests pass." });
  const verdict = await agent.call("loopllm_verify", {});

  expect(existsSync(trace)).toBe(false);
  for (const reply of [step, verdict]) expect(reply).toMatchObject({ status: "unverified", checks: [], not_checked: [{ reason: "not approved" }] });
  for (const reply of [started, step, verdict]) expect(reply.guidance).toContain("Ask the user to run `loopllm init`");

  repository.init();
  expect(await agent.call("loopllm_verify", {})).toMatchObject({ status: "verified" });
  expect(existsSync(trace)).toBe(true);
});

test("a server with a stripped environment runs checks with the approved PATH", async ({ scratch }) => {
  const withProgram = (name, exitCode) => {
    const folder = scratch.folder(name);
    folder.write({ "house-lint": `#!/bin/sh\nexit ${exitCode}\n` });
    chmodSync(join(folder.path, "house-lint"), 0o755);
    return folder.path;
  };
  const [usersTools, hostsTools] = [withProgram("users-tools", 0), withProgram("hosts-tools", 1)];
  const { path, env } = scratch.repository(config({ name: "lint", kind: "command", run: "house-lint" }));
  const repository = new Folder(path, { ...env, PATH: usersTools + delimiter + env.PATH });
  repository.init();

  symlinkSync(join(repository.git("--exec-path"), "git"), join(hostsTools, "git"));
  const agent = await connect(scratch, repository, { env: { HOME: scratch.home.path, PATH: hostsTools } });
  expect(await agent.call("loopllm_verify", {})).toMatchObject({ status: "verified", checks: [{ name: "lint", exit_code: 0 }] });
});

const setbacks = {
  "a check fails": { outcome: "failed", cause: (repository) => repository.write(broken) },
  "the checks were changed": { outcome: "needs_review", cause: (repository) => repository.write(config({ name: "state", run: "exit 0" })) },
  "the checks were deleted": { outcome: "needs_review", cause: (repository) => rmSync(join(repository.path, ".loopllm.yml")) },
  "the checks cannot be read": { outcome: "needs_review", cause: (repository) => repository.write({ ".loopllm.yml": "cheks: []\n" }) },
  "nothing is approved": { outcome: "unverified", cause: ({ env }) => rmSync(join(env.HOME, ".loopllm"), { recursive: true }) },
};

test.for(Object.keys(setbacks))("no reply names a person's commands when %s", async (setback, { scratch }) => {
  const repository = quickProject(scratch, fixed);
  setbacks[setback].cause(repository);
  const { client, call } = await connect(scratch, repository);
  const started = await call("loopllm_loop_start", { goal: "Finish the task" });
  const { session_id } = started;
  const replies = {};
  for (const [tool, args] of Object.entries({
    verify: {},
    loop_step: { session_id, step_output: "All tests pass." },
    loop_status: { session_id },
    loop_resume: {},
    run_status: {},
    loop_end: { session_id },
    recall: { query: "task" },
  })) {
    replies[tool] = await client.callTool({ name: `loopllm_${tool}`, arguments: args });
  }

  expect(replies.verify.structuredContent.status).toBe(setbacks[setback].outcome);
  const everything = JSON.stringify([client.getInstructions(), await client.listTools(), started, replies]);
  expect(everything).not.toMatch(/(loopllm[ _]|`)(trust|accept|pause)/i);
});
