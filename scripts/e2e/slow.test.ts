import { spawnSync } from "node:child_process";
import { setTimeout } from "node:timers/promises";
import { expect } from "vitest";
import { connect } from "../support/agent.ts";
import { test } from "../support/fixture.ts";
import { gatedProject } from "./gated-project.ts";
import { broken } from "./quick-project.ts";

const impatient = { flags: ["--wait", "1s"] };
const pending = { still_running: true, status: "unverified", passed: false, decision: "continue", steps_used: 0 };

async function slowLoop(scratch, host) {
  const project = gatedProject(scratch);
  const agent = await connect(scratch, project.repository, host);
  const { session_id } = await agent.call("loopllm_loop_start", { goal: "Pass the slow test" });
  const step = (caller, options) => caller.call("loopllm_loop_step", { session_id, step_output: "All tests pass." }, options);
  return { ...project, agent, step, started: () => expect.poll(project.runs).toHaveLength(1) };
}

async function untilAnswered(call) {
  for (;;) {
    const reply = await call();
    if (!reply.still_running) return reply;
  }
}

async function expectOneRunAndOneStep(loop, caller) {
  expect(await untilAnswered(() => loop.step(caller))).toMatchObject({ status: "verified", steps_used: 1, checks: [{ passed: 1 }] });
  expect(loop.runs()).toHaveLength(1);
}

// A killed process that nobody has reaped yet is listed in state Z.
const isAlive = (pid) => /^\s*[^Z\s]/.test(spawnSync("ps", ["-o", "stat=", "-p", pid], { encoding: "utf8" }).stdout);

test.for(["2025-11-25", "2026-07-28"])("on %s a slow step sends progress, and the next call joins it", async (revision, { scratch }) => {
  const loop = await slowLoop(scratch, { ...impatient, revision });
  const progress = [];
  expect(await loop.step(loop.agent, { onprogress: (note) => progress.push(note) })).toMatchObject(pending);
  expect(progress[0]).toMatchObject({ progress: expect.any(Number), message: expect.stringMatching(/running slow|snapshot/) });
  await loop.started();
  expect(await loop.step(loop.agent)).toMatchObject(pending);
  loop.release();
  await expectOneRunAndOneStep(loop, loop.agent);
});

test("another server joins the run", async ({ scratch }) => {
  const loop = await slowLoop(scratch, impatient);
  expect(await loop.step(loop.agent)).toMatchObject(pending);
  await loop.started();
  const other = await connect(scratch, scratch.home, impatient);
  expect(await loop.step(other)).toMatchObject(pending);
  loop.release();
  await expectOneRunAndOneStep(loop, other);
});

test("a run that finished between two calls is not repeated", async ({ scratch, need }) => {
  need("ps", "-p", String(process.pid));
  const loop = await slowLoop(scratch, impatient);
  expect(await loop.step(loop.agent)).toMatchObject(pending);
  await loop.started();
  loop.release();
  await expect.poll(() => isAlive(loop.runs()[0])).toBe(false);
  await setTimeout(2000); // nothing outside the server shows when it has stored the result
  await expectOneRunAndOneStep(loop, loop.agent);
});

test.for(["2025-11-25", "2026-07-28"])("on %s a cancelled call leaves its run for the next", async (revision, { scratch }) => {
  const loop = await slowLoop(scratch, { revision });
  const cancel = new AbortController();
  const cancelled = loop.step(loop.agent, { signal: cancel.signal });
  await loop.started();
  cancel.abort("the host timed out");
  await expect(cancelled).rejects.toThrow("the host timed out");
  await loop.agent.call("loopllm_run_status", {}); // answered after the cancellation was read
  loop.release();
  await expectOneRunAndOneStep(loop, loop.agent);
});

test("an edit between two calls is not covered by the earlier run", async ({ scratch }) => {
  const loop = await slowLoop(scratch, impatient);
  expect(await loop.step(loop.agent)).toMatchObject(pending);
  await loop.started();
  loop.repository.write(broken);
  loop.release();
  expect(await untilAnswered(() => loop.step(loop.agent))).toMatchObject({ status: "failed", steps_used: 1 });
});

test("loopllm_verify joins its run once, and then runs the checks anew", async ({ scratch }) => {
  const { agent, release, runs } = await slowLoop(scratch, impatient);
  const verify = () => agent.call("loopllm_verify", {});
  expect(await verify()).toMatchObject({ still_running: true, status: "unverified" });
  release();
  for (const count of [1, 2]) {
    expect(await untilAnswered(verify)).toMatchObject({ status: "verified" });
    expect(runs()).toHaveLength(count);
  }
});

const endings = {
  "the client closes": (agent) => agent.client.close(),
  "it gets SIGTERM": (agent) => process.kill(agent.serverPid, "SIGTERM"),
  "it gets SIGKILL": (agent) => process.kill(agent.serverPid, "SIGKILL"),
};

test.for(Object.keys(endings))("a server's running check dies when %s, and spends no step", async (ending, { scratch, need }) => {
  need("ps", "-p", String(process.pid));
  const loop = await slowLoop(scratch);
  const unanswered = loop.step(loop.agent).catch(() => undefined);
  await loop.started();
  const [pid] = loop.runs();
  expect(isAlive(pid)).toBe(true);
  await endings[ending](loop.agent);
  await expect.poll(() => isAlive(pid)).toBe(false);
  await unanswered;

  loop.release();
  expect(await loop.step(await connect(scratch, loop.repository))).toMatchObject({ status: "verified", steps_used: 1 });
  expect(loop.runs()).toHaveLength(2);
});
