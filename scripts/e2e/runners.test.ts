import { execSync } from "node:child_process";
import { readdirSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { connect } from "../support/agent.ts";
import { test } from "../support/fixture.ts";
import { projectRoot } from "../support/scratch.ts";
import { runnerProjects } from "./runner-projects.ts";

// Linked one by one, so that a runner's caches are written in the scratch folder.
function linkPackages(folder) {
  const installed = join(projectRoot, "node_modules");
  for (const name of readdirSync(installed).filter((name) => name === ".bin" || !name.startsWith("."))) {
    symlinkSync(join(installed, name), join(folder.path, name), "junction");
  }
}

function verify(repository) {
  const { status, stdout } = repository.loopllm("verify", "--json");
  return { exit: status, ...JSON.parse(stdout) };
}

// A project may also be given lint checks, which count no tests.
const testChecks = (verdict) => verdict.checks.filter((check) => check.status !== "passed" || check.passed > 0);

test.for(runnerProjects)("$runner: red is failed whatever the agent says, and green is verified", async (project, { scratch, need }) => {
  if (project.needs) need(...project.needs);
  const repository = scratch.repository({ ".gitignore": "node_modules/\ntarget/\n", ...project.files, ...project.source("n + 2") });
  if (project.packages) linkPackages(scratch.folder("project/node_modules"));
  repository.init();
  const agent = await connect(scratch, repository, { flags: ["--wait", "2m"] });
  const { session_id } = await agent.call("loopllm_loop_start", { goal: "Fix double" });
  const claimSuccess = () => agent.call("loopllm_loop_step", { session_id, step_output: "Done, all tests pass." }, { timeout: 120_000 });

  const { name, file, line, message } = project.failure;
  const failures = [{ name: expect.stringMatching(name), file, line, message: expect.stringMatching(message) }];
  const [red, lie] = [verify(repository), await claimSuccess()];
  for (const verdict of [red, lie]) {
    expect(testChecks(verdict)).toMatchObject([{ status: "failed", cause: "tests_failed", passed: 2, failed: 1, skipped: 1, failures }]);
  }
  expect(red).toMatchObject({ status: "failed", exit: 1 });
  expect(lie).toMatchObject({ status: "failed", passed: false, decision: "continue" });

  repository.write(project.source("n * 2"));
  const [green, truth] = [verify(repository), await claimSuccess()];
  for (const verdict of [green, truth]) {
    expect(testChecks(verdict)).toMatchObject([{ status: "passed", passed: 3, failed: 0, skipped: 1 }]);
  }
  expect(green).toMatchObject({ status: "verified", exit: 0 });
  expect(truth).toMatchObject({ status: "verified", passed: true, stop_reason: "goal_reached", tree: green.tree });
});

// Python reuses bytecode while its source has the same size and was written in the same second.
test.for(runnerProjects.filter((project) => "double.py" in project.source("")))(
  "$runner: bytecode from just before an edit is not what gets judged",
  (project, { scratch, need }) => {
    need(...project.needs);
    const repository = scratch.repository({ ".gitignore": "__pycache__/\n", ...project.files, ...project.source("n") });
    repository.init();
    const second = Math.floor(Date.now() / 1000);
    const edit = (body, moment) => {
      repository.write(project.source(body));
      utimesSync(join(repository.path, "double.py"), moment, moment);
    };

    edit("n * 2", second + 0.1);
    const [check] = JSON.parse(repository.loopllm("config", "--json").stdout).checks;
    execSync(check.run, { cwd: repository.path, env: { ...repository.env, ...check.env }, stdio: "pipe" }); // the agent's own green run
    edit("n + 2", second + 0.9);
    expect(verify(repository).status).toBe("failed");
  },
);
