import { expect } from "vitest";
import { connect } from "../support/agent.ts";
import { test } from "../support/fixture.ts";
import { broken, fixed, quickProject } from "./quick-project.ts";

const clues = {
  roots: (folder) => ({ roots: [folder.path] }),
  CLAUDE_PROJECT_DIR: (folder) => ({ env: { ...folder.env, CLAUDE_PROJECT_DIR: folder.path } }),
  "Codex's _meta": (folder) => ({ meta: { "x-codex-turn-metadata": { workspaces: { [folder.path]: {} } } } }),
  "--workspace": (folder) => ({ flags: ["--workspace", folder.path] }),
};

// The server starts in a green project, so judging the wrong one would be a false `verified`.
test.for(Object.keys(clues))("a server started elsewhere follows %s", async (clue, { scratch }) => {
  const repository = quickProject(scratch, broken);
  const agent = await connect(scratch, quickProject(scratch, fixed, "elsewhere"), clues[clue](repository));
  expect(await agent.call("loopllm_verify", {})).toMatchObject({ root: repository.path, status: "failed" });
});

test("of several roots, the approved repository is chosen", async ({ scratch }) => {
  const repository = quickProject(scratch, broken);
  const roots = [scratch.folder("notes").path, scratch.repository({}, "library").path, repository.path];
  const agent = await connect(scratch, scratch.home, { roots });
  expect(await agent.call("loopllm_verify", {})).toMatchObject({ root: repository.path, status: "failed" });
});

test("with no clue, the agent is told to name its workspace", async ({ scratch }) => {
  const agent = await connect(scratch, scratch.home);
  expect(await agent.call("loopllm_verify", {})).toMatchObject({ status: "unverified", guidance: expect.stringContaining("workspace") });
});

const otherPlaces = {
  worktree(scratch, main) {
    const worktree = scratch.folder("worktree");
    main.git("worktree", "add", "-b", "task", worktree.path);
    worktree.write(broken);
    return worktree;
  },
  project: (scratch) => quickProject(scratch, broken, "other"),
};

test.for(Object.keys(otherPlaces))("the workspace argument has another %s judged", async (place, { scratch }) => {
  const main = quickProject(scratch, fixed);
  const other = otherPlaces[place](scratch, main);
  const agent = await connect(scratch, main, { roots: [main.path] });
  expect(await agent.call("loopllm_verify", {})).toMatchObject({ root: main.path, status: "verified", empty_change: true });
  expect(await agent.call("loopllm_verify", { workspace: other.path })).toMatchObject({ root: other.path, status: "failed" });

  const { session_id } = await agent.call("loopllm_loop_start", { goal: "Mend the state", workspace: other.path });
  const stranger = await connect(scratch, main);
  const step = await stranger.call("loopllm_loop_step", { session_id, step_output: "All tests pass." });
  expect(step).toMatchObject({ root: other.path, status: "failed" });
});

test("a workspace that does not exist is refused, and not replaced by the host's", async ({ scratch }) => {
  const main = quickProject(scratch, fixed);
  const agent = await connect(scratch, main);
  await expect(agent.call("loopllm_verify", { workspace: `${main.path}-gone` })).rejects.toThrow("cannot open the workspace");
});
