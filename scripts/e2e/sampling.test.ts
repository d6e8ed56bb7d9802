import { describe, expect } from "vitest";
import { connect } from "../support/agent.ts";
import { test } from "../support/fixture.ts";
import { gatedProject } from "./gated-project.ts";
import { broken, fixed, quickProject } from "./quick-project.ts";

const answer = (score, ...deficiencies) => JSON.stringify({ score, deficiencies, feedback: "Read it all." });

describe.for(["2025-11-25", "2026-07-28"])("sampling on revision %s", (revision) => {
  test("the host's model reads the diff and can veto, for one run of the checks", async ({ scratch }) => {
    const { repository, release, runs } = gatedProject(scratch);
    release();
    repository.write({ "work.js": "export const canned = 42;\n" });
    const asked = [];
    const model = (request) => (asked.push(request), answer(0.2, "The result is canned."));
    const agent = await connect(scratch, scratch.home, { revision, roots: [repository.path], model });

    const verdict = await agent.call("loopllm_verify", { goal: "Compute the answer" });
    expect(verdict).toMatchObject({ status: "failed", cdv_mode: "full", critic: { model: "host-model" }, findings: [{ rule: "critic_veto" }] });
    expect(asked).toEqual([expect.stringMatching(/Compute the answer.*\+export const canned/s)]);
    expect(runs()).toHaveLength(1);
  });

  test("a step asks only once the checks pass, and takes the lower score", async ({ scratch }) => {
    const repository = quickProject(scratch, broken);
    let asked = 0;
    const agent = await connect(scratch, repository, { revision, model: () => (asked++, answer(0.9)) });
    const { session_id } = await agent.call("loopllm_loop_start", { goal: "Mend the state" });
    expect(await agent.call("loopllm_loop_step", { session_id })).toMatchObject({ status: "failed", cdv_mode: "channel_a_only" });
    repository.write(fixed);
    expect(await agent.call("loopllm_loop_step", { session_id })).toMatchObject({
      status: "verified", passed: true, steps_used: 2, score: 0.9, channel_a_score: 1, channel_b_score: 0.9, score_source: "conservative_dual_verify",
    });
    expect(asked).toBe(1);
  });

  test("a text loop's critic can hold it back", async ({ scratch }) => {
    const agent = await connect(scratch, scratch.folder("plain"), { revision, model: () => answer(0.6, "It is vague.") });
    const { session_id } = await agent.call("loopllm_loop_start", { goal: "Describe the cache" });
    const step = await agent.call("loopllm_loop_step", { session_id, step_output: "The cache holds things." });
    expect(step).toMatchObject({ status: "unverified", passed: false, steps_used: 1, deficiencies: ["It is vague."] });
  });

  test("a host that refuses does not trap the agent", async ({ scratch }) => {
    const repository = quickProject(scratch, broken);
    repository.write(fixed);
    const agent = await connect(scratch, repository, { revision, model: () => Promise.reject(new Error("the user said no")) });
    // On the newer revision, the client fails the first call by itself.
    const verdict = await agent.call("loopllm_verify", {}).catch(() => agent.call("loopllm_verify", {}));
    expect(verdict).toMatchObject({ status: "verified", cdv_mode: "channel_a_only", cdv_mode_reason: expect.stringContaining("no verdict") });
  });
});
