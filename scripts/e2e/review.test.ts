import { expect } from "vitest";
import { connect } from "../support/agent.ts";
import { test } from "../support/fixture.ts";
import { gatedProject } from "./gated-project.ts";

test("a slow review is still running, and the next call joins its run", async ({ scratch }) => {
  const project = gatedProject(scratch);
  project.repository.write({ "notes.md": "A note.\n" });
  const agent = await connect(scratch, project.repository, { flags: ["--wait", "1s"] });
  const review = () => agent.call("loopllm_review_pr", { only: "verification,secrets" });
  expect(await review()).toMatchObject({ still_running: true, overallStatus: "warn", sections: [{ status: "warn" }, { status: "pass" }] });
  project.release();
  await expect.poll(review, { timeout: 20_000 }).toMatchObject({ overallStatus: "pass", sections: [{ verification: { status: "verified" } }, {}] });
  expect(project.runs()).toHaveLength(1);
});

test("a review of a very bad change fits in 4 KB and keeps every status", async ({ scratch }) => {
  const policy = "policy:\n  guarded_paths: { paths: [src] }\n  size: { max_files: 1 }\n  linked_issue: blocking\n";
  const repository = scratch.repository({ ".loopllm.yml": `checks:\n  - { name: lint, run: exit 1, kind: command }\n${policy}` });
  repository.init();
  const code = (n: number) => `export function f(x) {\n  debugger;\n  return x > ${n} && "AKIA${"QZ4M7XK2PL5WD3"}${"ABCDEFG"[n % 7]}R";\n}\n<<<<<<< HEAD\n`;
  repository.write(Object.fromEntries(Array.from({ length: 80 }, (_, n) => [`src/${"long-name-".repeat(15)}${n}.js`, code(n)])));
  const agent = await connect(scratch, repository);
  const review = await agent.call("loopllm_review_pr", { title: "wip", body: "Added tests. All checks pass.", commits: ["fix"] });
  expect(Buffer.byteLength(JSON.stringify(review))).toBeLessThan(4000);
  expect(review).toMatchObject({ overallStatus: "fail", shortened: true });
  expect(review.sections.map(({ status }) => status)).toEqual(["fail", "warn", "warn", "fail", "fail", "fail", "fail"]);
  expect(review.fixes[0].section).toBe("secrets");
});
