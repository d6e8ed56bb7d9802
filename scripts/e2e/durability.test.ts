import { existsSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { expect } from "vitest";
import { connect } from "../support/agent.ts";
import { test } from "../support/fixture.ts";
import { broken, fixed, quickProject } from "./quick-project.ts";

const upTo = (count) => Array.from({ length: count }, (_, i) => i + 1);
const eightServers = (scratch, repository) => Promise.all(upTo(8).map(() => connect(scratch, repository)));

test("eight servers on one fresh store lose no loop, step or episode", async ({ scratch }) => {
  const repository = quickProject(scratch, broken);
  const agents = await eightServers(scratch, repository);
  expect(existsSync(JSON.parse(repository.loopllm("paths", "--json").stdout).db)).toBe(false);

  const goals = await Promise.all(
    upTo(40).map(async (number) => {
      const call = (turn, ...request) => agents[(number + turn) % 8].call(...request);
      const { session_id, goal } = await call(0, "loopllm_loop_start", { goal: `Task ${number}`, artifact: number % 5 ? "text" : "code" });
      await call(1, "loopllm_loop_step", { session_id, step_output: "A first draft." });
      await call(2, "loopllm_loop_step", { session_id, step_output: "A second draft." });
      await Promise.all([3, 4].map((turn) => call(turn, "loopllm_loop_end", { session_id })));
      return goal;
    }),
  );

  const reader = await connect(scratch, repository);
  const { episodes } = await reader.call("loopllm_recall", { query: "task", k: 50 });
  expect(episodes.map((episode) => [episode.goal, episode.steps_used]).sort()).toEqual(goals.map((goal) => [goal, 2]).sort());
  expect(await reader.call("loopllm_run_status", {})).toMatchObject({ count: 0 });
});

test("eight servers that step one loop at once each get a step of their own", async ({ scratch }) => {
  const agents = await eightServers(scratch, quickProject(scratch, fixed));
  // The largest budget and distinct low scores keep every guard from stopping the loop.
  const { session_id } = await agents[0].call("loopllm_loop_start", { goal: "Share a loop", cost_weight: 0 });
  const steps = await Promise.all(agents.map((agent, i) => agent.call("loopllm_loop_step", { session_id, score: (i + 1) / 16 })));

  steps.sort((a, b) => a.steps_used - b.steps_used);
  expect(steps.map((step) => step.steps_used)).toEqual(upTo(8));
  const { score_trajectory } = await agents[7].call("loopllm_loop_status", { session_id });
  expect(score_trajectory).toEqual(steps.map((step) => step.score));
});

// The Park–Miller generator: the same kill points on every run.
function seededRandom(seed) {
  return () => (seed = (seed * 48271) % 2147483647) / 2147483647;
}

/** Runs two-step loops until the server dies, noting the scores of the steps that it answered. */
async function workUntilKilled(agent, artifact, answered) {
  try {
    for (;;) {
      const { session_id } = await agent.call("loopllm_loop_start", { goal: "Mend the state", artifact });
      const loop = { session_id, artifact, scores: [] };
      answered.push(loop);
      for (const step_output of ["A first try.", "A second try."]) {
        loop.scores.push((await agent.call("loopllm_loop_step", { session_id, step_output })).score);
      }
    }
  } catch (error) {
    expect(error.message).toMatch(/connection closed|not connected/i);
  }
}

test("kill -9 loses no answered step, and another server continues the loop", async ({ scratch }) => {
  const repository = quickProject(scratch, broken);
  const random = seededRandom(20260728);
  const answered = [];
  for (const round of upTo(20)) {
    const agent = await connect(scratch, repository);
    // Text steps are mostly store writes; code steps are mostly git and the check.
    const work = Promise.all(["text", "code"].map((artifact) => workUntilKilled(agent, artifact, answered)));
    await setTimeout(random() * 40 * round); // early rounds strike while the store is being made
    process.kill(agent.serverPid, "SIGKILL");
    await work;
  }

  const survivor = await connect(scratch, repository);
  repository.write(fixed);
  const interrupted = answered.filter((loop) => loop.scores.length < 2);
  expect(new Set(answered.filter((loop) => loop.scores.length > 0).map((loop) => loop.artifact))).toEqual(new Set(["text", "code"]));
  expect(interrupted).not.toEqual([]);
  for (const loop of answered) {
    const { session_id, scores } = loop;
    const { resumed, status } = await survivor.call("loopllm_loop_resume", { session_id });
    expect(resumed).toBe(true);
    expect(status.score_trajectory.slice(0, scores.length)).toEqual(scores);
    // One more may have been stored just before its answer was lost.
    expect(status.steps_used - scores.length).toBeOneOf([0, 1]);
    if (!interrupted.includes(loop)) continue;
    const step = await survivor.call("loopllm_loop_step", { session_id, step_output: "Mend the state: done." });
    expect(step).toMatchObject({ status: "verified", steps_used: status.steps_used + 1 });
  }
});
