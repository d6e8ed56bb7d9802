import { expect } from "vitest";
import { connect } from "../support/agent.ts";
import { test } from "../support/fixture.ts";

test("what one server learns shows in the tools and the terminal, outside a repository", async ({ scratch }) => {
  const folder = scratch.folder("notes");
  const agent = await connect(scratch, folder, { flags: ["--toolsets", "all"] });
  const kind = { task_type: "sql\u001b[2J", model_id: "small" };
  for (let i = 0; i < 30; i++) {
    const { session_id } = await agent.call("loopllm_loop_start", { goal: `Query table${i}`, ...kind });
    for (const score of [0.1, 0.3, 0.5, 0.6, 0.7, 0.9]) await agent.call("loopllm_loop_step", { session_id, score });
    await agent.call("loopllm_loop_end", { session_id, reason: "A join was missing." });
  }
  await agent.call("loopllm_intercept", { prompt: "write me some code" });
  await agent.call("loopllm_feedback", { rating: 1 });

  expect(await agent.call("loopllm_suggest_config", kind)).toMatchObject({ max_iterations: 6, quality_threshold: 0.8 });
  const report = await agent.call("loopllm_report", {});
  expect(report).toMatchObject({ rules: [], priors: [{ ...kind, total_calls: 30 }], learned_weights: { n_updates: 1 } });
  expect(JSON.parse(folder.loopllm("report", "--json").stdout)).toEqual(report);
  expect((await agent.call("loopllm_report", { model_id: "large" })).priors).toEqual([]);

  const { stdout } = folder.loopllm("report");
  expect(stdout).toMatch(/[▁▂]{5}█.{4} {2}sql\\x1b\[2J, small \(text\)/);
  expect(stdout).toContain("specificity");
  expect(folder.loopllm("recall", "table0").stdout).toMatch(/^Query table0\n.*A join was missing/);
});
