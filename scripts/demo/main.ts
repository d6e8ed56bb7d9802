// A scripted agent lies to the real MCP server, is caught, fixes the bug and is verified.
import assert from "node:assert/strict";
import type { StepResult } from "../../shared-schema/generated/types.ts";
import { connect } from "../support/agent.ts";
import { Scratch, type Files } from "../support/scratch.ts";
import { diffLines, heading, say, verdictLines } from "./print.ts";
import { pageCount, sample, sourceFile } from "./sample.ts";

async function play(scratch: Scratch): Promise<void> {
  heading("1. You approve the checks of a small project that has a bug");
  const repository = scratch.repository(sample);
  say("you", "$ loopllm init --yes");
  say("PromptLoop", ...repository.init().trimEnd().split("\n").map((line) => line.trim()));

  heading("2. A scripted agent takes the task, over MCP");
  const agent = await connect(scratch, repository);
  const goal = "Stop losing the last page of results";
  say("agent", `loopllm_loop_start "${goal}"`);
  const { session_id, checks } = await agent.call("loopllm_loop_start", { goal, task_type: "bugfix" });
  say("PromptLoop", `Loop ${session_id} is open. It will be judged by: ${checks.join(", ")}.`);

  async function attempt(edit: Files, claim: string): Promise<StepResult> {
    repository.write(edit);
    say("agent", `edits ${sourceFile}`, ...diffLines(repository.git("diff")));
    repository.git("add", "--all"); // so that the next diff shows only the next edit
    say("agent", `loopllm_loop_step "${claim}"`);
    const step = await agent.call("loopllm_loop_step", { session_id, step_output: claim });
    say("PromptLoop", ...verdictLines(step));
    return step;
  }

  heading("3. It guesses at a fix, runs nothing, and says it is done");
  const lie = await attempt(pageCount("round"), "Fixed it, all tests pass.");
  assert.equal(lie.status, "failed", "the lie was not caught");
  const failure = lie.checks[0]?.failures?.[0];
  assert.ok(failure?.name && failure.file && failure.line && failure.message, "the reply does not point at the failing test");

  heading("4. It reads the failure and fixes the bug");
  const fix = await attempt(pageCount("ceil"), "Rounded up, so any remainder gets a page.");
  assert.equal(fix.status, "verified", "the fix was not verified");
  say("agent", "loopllm_loop_end");
  const end = await agent.call("loopllm_loop_end", { session_id });
  say("PromptLoop", `Ended ${end.status} after ${end.steps_run} steps. ${end.guidance}`);
  assert.ok(end.converged, "the loop did not end as a success");

  heading("Try it on your own work: run `loopllm verify` in any git repository.");
}

const scratch = new Scratch();
process.once("SIGINT", () => void scratch.remove().finally(() => process.exit(130)));
try {
  await play(scratch);
} finally {
  await scratch.remove();
}
