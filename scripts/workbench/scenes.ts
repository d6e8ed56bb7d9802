// What the scripted agent does for the screenshots.
import { pageCount } from "../demo/sample.ts";
import type { Agent } from "../support/agent.ts";
import { connectOnStdio, operate, register } from "../support/broker.ts";
import type { Folder, Scratch } from "../support/scratch.ts";

export const prompts = [
  "fix the bug",
  "make the paging better somehow",
  "add paging to the list",
  "pageCount is wrong, fix it",
  "pageCount(21, 10) returns 2 and should return 3",
  "Add a page size option to src/pages.js",
  "Make pageCount() in src/pages.js throw a RangeError when size is 0; npm test must pass",
  "pageCount(0, 10) in src/pages.js returns 0, but an empty list should have 1 page. Add a test to test/pages.test.js; npm test must pass.",
];

/** Leaves a node in every lane. */
export async function workOnAPlan(agent: Agent, repository: Folder): Promise<void> {
  const { run_id } = await agent.call("loopllm_dag_compile", {
    goal: "Paginate the orders list",
    nodes: [
      { id: "slice", title: "Slice a list into pages" },
      { id: "design", title: "Write the design note", artifact: "text", quality_criteria: ["order"] },
      { id: "last", title: "Handle a short last page", dependencies: ["slice"], max_attempts: 2 },
      { id: "api", title: "Page the orders API", dependencies: ["slice"] },
      { id: "size", title: "Let users pick a page size", dependencies: ["slice"] },
      { id: "keys", title: "Add keyboard shortcuts", dependencies: ["slice"] },
      { id: "links", title: "Draw the page links", dependencies: ["api", "last"] },
      { id: "docs", title: "Document paging", dependencies: ["links"] },
    ],
  });
  const submit = (node_id: string, step_output: string): Promise<unknown> => agent.call("loopllm_dag_submit", { run_id, node_id, step_output });
  repository.write({ "src/slice.js": "export const slice = (items, page, size) => items.slice(page * size, (page + 1) * size);\n" });
  await submit("slice", "Added slice().");
  await submit("design", "Pages count from one, hold twenty orders, and keep their order by date.");
  repository.write(pageCount("floor"));
  await submit("last", "Dropped the remainder.");
  repository.write(pageCount("round"));
  await submit("last", "Done. All tests pass.");
  await agent.call("loopllm_dag_ready", { run_id, limit: 1, agent: "api-agent" });
}

export async function veto(scratch: Scratch, repository: Folder): Promise<void> {
  register(scratch, repository, "pages");
  operate(scratch.home, "task", "phase", "--task", "pages", "--phase", "review");
  const reviewer = await (await connectOnStdio(scratch)).open(scratch, "pages", "review");
  await reviewer.call("submit_review", {
    verdict: "no-ship",
    reviewer: "scripted reviewer",
    summary: "The tests pass, but none has a page size of zero.",
    findings: [
      { path: "src/pages.js", line: 2, severity: "major", message: "A page size of 0 gives Infinity pages." },
      { path: "README.md", line: 1, severity: "minor", message: "It does not say what an empty list gives." },
    ],
  });
}
