import { expect } from "vitest";
import { readSchema } from "../generate/schema.ts";
import { test } from "../support/fixture.ts";
import { troubledProject } from "./project.ts";
import { violations } from "./validate.ts";

// In the order of use: a new repository, its approval, then a verdict.
const commands = [
  { line: "version", exit: 0, schema: readSchema("VersionReport") },
  { line: "completion bash", exit: 0, schema: { type: "string" } },
  { line: "paths", exit: 0, schema: readSchema("Paths") },
  { line: "score fix it", exit: 0, schema: readSchema("PromptScore") },
  { line: "refine a haiku --provider mock", exit: 0, schema: readSchema("Refined") },
  { line: "run a haiku --provider mock", exit: 0, schema: readSchema("Refined") },
  { line: "tasks", exit: 0, schema: readSchema("TasksListed").properties.result },
  { line: "check-issue --title broken", exit: 0, schema: readSchema("IssueCheck") },
  { line: "next", exit: 0, schema: readSchema("NextActions") },
  { line: "config", exit: 0, schema: readSchema("ConfigReport") },
  { line: "status", exit: 4, schema: readSchema("StatusReport") },
  { line: "verify", exit: 0, schema: readSchema("Verdict") },
  { line: "trust", exit: 2, schema: readSchema("ErrorReport") },
  { line: "init --yes", exit: 0, schema: readSchema("ConfigReport") },
  { line: "trust", exit: 0, schema: readSchema("ConfigReport") },
  { line: "accept 0123456789ab --reason none", exit: 2, schema: readSchema("ErrorReport") },
  { line: "pause", exit: 2, schema: readSchema("ErrorReport") },
  { line: "resume", exit: 0, schema: readSchema("HookState") },
  { line: "audit", exit: 0, schema: readSchema("Audit") },
  { line: "audit-gate --since HEAD --require-verified", exit: 1, schema: readSchema("Gate") },
  { line: "review-pr --title Tidy --linked-issue 1", exit: 0, schema: readSchema("PullReview") },
  { line: "draft-pr", exit: 0, schema: readSchema("PullDraft") },
  { line: "recall lint --file a.go", exit: 0, schema: readSchema("Recalled") },
  { line: "plans", exit: 0, schema: readSchema("PlanCards") },
  { line: "tools", exit: 0, schema: readSchema("ToolList") },
  { line: "gc", exit: 0, schema: readSchema("Collected") },
  { line: "report", exit: 0, schema: readSchema("Report") },
  { line: "install-mcp --ide cursor,codex", exit: 0, schema: readSchema("InstallReport") },
  { line: "doctor", exit: 0, schema: readSchema("Diagnosis") },
  { line: "migrate-legacy", exit: 0, schema: readSchema("Migration") },
  { line: "uninstall-mcp", exit: 0, schema: readSchema("InstallReport") },
  { line: "broker review", exit: 0, schema: readSchema("BrokerHandoff") },
  { line: "verify --no-such-flag", exit: 2, schema: readSchema("ErrorReport") },
];
const withoutJSON = ["help", "hook", "mcp-server", "rpc", "serve"];

function conforming(repository, { line, exit, schema }) {
  const { status, stdout, stderr } = repository.loopllm(...line.split(" "), "--json");
  expect(status, `${line}: ${stderr}`).toBe(exit);
  const output = JSON.parse(stdout);
  expect(violations(schema, output), line).toEqual([]);
  return output;
}

test("each command's --json output fits its schema", ({ scratch }) => {
  const repository = scratch.repository({ ".loopllm.yml": "checks:\n  - { name: lint, run: exit 0, kind: command }\n" });
  for (const command of commands) conforming(repository, command);
});

test("a verdict with failures and findings fits too", ({ scratch }) => {
  const repository = troubledProject(scratch);
  const verdict = conforming(repository, { line: "verify", exit: 1, schema: readSchema("Verdict") });
  expect(verdict).toMatchObject({ checks: [{ failures: [{ name: "adds" }] }, {}], findings: [{ rule: "checks_changed" }, { rule: "known_failure" }] });
  expect(conforming(repository, { line: "status", exit: 1, schema: readSchema("StatusReport") }).verdict).toEqual(verdict);
});

test("config --schema prints the generated schema", ({ scratch }) => {
  expect(JSON.parse(scratch.home.loopllm("config", "--schema").stdout)).toEqual(readSchema("Config"));
});

test("no command was skipped", ({ scratch }) => {
  const offered = scratch.home.loopllm("__complete", "").stdout.match(/^[a-z-]+(?=\t)/gm);
  const covered = commands.map(({ line }) => line.split(" ")[0]);
  expect(new Set(offered)).toEqual(new Set([...covered, ...withoutJSON]));
});
