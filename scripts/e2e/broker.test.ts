import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { promisify } from "node:util";
import { expect } from "vitest";
import { connectOnStdio, Guest, operate, register, serve } from "../support/broker.ts";
import { test } from "../support/fixture.ts";
import { binary } from "../support/scratch.ts";
import { gatedProject } from "./gated-project.ts";

const coding = { write: { include: ["src/**"] }, create: { directories: ["src"], extensions: [".cjs"] } };
const json = (folder, ...args) => JSON.parse(folder.loopllm(...args, "--json").stdout);
const onDisk = (repository, path) => readFileSync(join(repository.path, path), "utf8");

async function edit(coder, path, old_text, new_text) {
  const { sha256 } = await coder.call("read", { path });
  return coder.call("edit", { path, old_text, new_text, expected_sha256: sha256, request_id: sha256 });
}

function sumProject(scratch) {
  const repository = scratch.repository({
    ".loopllm.yml": "checks:\n  - { name: tests, run: node --test }\n  - { name: lint, run: exit 0, kind: command }\n",
    "src/sum.cjs": "module.exports = (a, b) => a - b;\n",
    "sum.test.cjs": 'require("node:test")("adds", () => require("node:assert").equal(require("./src/sum.cjs")(2, 2), 4));\n',
  });
  repository.init();
  repository.git("switch", "--create", "fix");
  return repository;
}

test("two clients work in two repositories at once, one of them registered while the server runs", async ({ scratch }) => {
  const repositories = { one: scratch.repository({ "src/n.cjs": "one 0\n" }, "one"), two: scratch.repository({ "src/n.cjs": "two 0\n" }, "two") };
  register(scratch, repositories.one, "one", coding);
  const server = await serve(scratch);
  register(scratch, repositories.two, "two", coding);
  const guests = { one: await server.connect("2026-07-28"), two: await server.connect("2025-11-25") };
  const listed = await guests.two.call("repository_list");
  expect(listed.repositories.map((each) => each.repository_id)).toEqual(["one", "two"]);
  expect(JSON.stringify(listed)).not.toContain(repositories.one.path);

  await Promise.all(
    ["one", "two"].map(async (id) => {
      const coder = await guests[id].open(scratch, id, "code");
      for (let n = 0; n < 10; n++) expect((await edit(coder, "src/n.cjs", `${id} ${n}`, `${id} ${n + 1}`)).scope.repository_id).toBe(id);
    }),
  );
  expect([onDisk(repositories.one, "src/n.cjs"), onDisk(repositories.two, "src/n.cjs")]).toEqual(["one 10\n", "two 10\n"]);
});

test("code, freeze, review, veto and resume", async ({ scratch }) => {
  const repository = sumProject(scratch);
  register(scratch, repository, "app", { ...coding, checks: [{ id: "tests" }, { id: "lint" }] });
  const server = await serve(scratch);
  const guest = await server.connect();
  const coder = await guest.open(scratch, "app", "code");

  const red = await coder.call("run_tests");
  expect(red).toMatchObject({ status: "failed", exit_code: 1, checks: [{ failures: [{ name: "adds" }] }, {}] });
  expect(red.stdout).toContain("fail 1");
  await edit(coder, "src/sum.cjs", "a - b", "a * b");
  expect(await coder.call("run_tests", { suite: "tests" })).toMatchObject({ status: "unverified", exit_code: 0, receipt: false });
  const verified = await coder.call("run_tests");
  expect(verified).toMatchObject({ status: "verified", exit_code: 0, receipt: true });
  repository.loopllm("audit", "--export", ".loopllm/audit.json");
  repository.commit();
  const gate = (folder, ...flags) => json(folder, "audit-gate", "--since", "main", "--require-verified", ...flags).result;
  expect([json(repository, "status").status, gate(repository)]).toEqual(["verified", "pass"]);

  // The checkout is clean, and the review is not empty.
  operate(scratch.home, "task", "phase", "--task", "app", "--phase", "review");
  await expect(coder.call("read", { path: "src/sum.cjs" })).rejects.toThrow("no longer valid");
  const reviewer = await (await server.connect("2025-11-25")).open(scratch, "app", "review");
  repository.write({ "src/sum.cjs": "swapped\n", "src/late.cjs": "swapped\n" });
  expect(await reviewer.call("repo_info")).toMatchObject({ candidate_digest: verified.tree, status: "M src/sum.cjs\n", files: ["src/sum.cjs", "sum.test.cjs"] });
  expect((await reviewer.call("git_diff")).diff).toContain("+module.exports = (a, b) => a * b;");
  expect((await reviewer.call("read", { path: "src/sum.cjs" })).content).toContain("a * b");
  expect((await reviewer.call("search", { query: "swapped" })).matches).toEqual([]);
  await expect(edit(reviewer, "src/sum.cjs", "*", "+")).rejects.toThrow("read-only");
  await expect(reviewer.call("run_tests")).rejects.toThrow("read-only");
  repository.git("stash", "--include-untracked");

  const findings = [{ path: "src/sum.cjs", line: 1, message: "It multiplies.\u001b[2J <b>[x](http://example.com)</b>" }];
  const veto = await reviewer.call("submit_review", { verdict: "no-ship", summary: "Right only for 2 and 2.", findings });
  expect(veto).toMatchObject({ tree: verified.tree, base: repository.git("rev-parse", "main"), stale: false });
  await expect(reviewer.call("submit_review", { verdict: "ship" })).rejects.toThrow("cannot be changed");
  await (await guest.open(scratch, "app", "review")).call("submit_review", { verdict: "ship" });
  expect(json(repository, "status")).toMatchObject({ status: "unverified", fresh: false, review: { id: veto.id } });
  expect(gate(repository)).toBe("fail");
  expect(json(repository, "audit")).toMatchObject({ commits: [{ status: "failed" }], reviews: [{ verdict: "ship" }, { verdict: "no-ship", findings }] });
  expect(repository.loopllm("audit").stdout + repository.loopllm("status").stdout).not.toContain("\u001b");
  expect(repository.loopllm("audit", "--format", "markdown").stdout).toContain("&lt;b\\>\\[x\\]");
  expect(json(repository, "verify")).toMatchObject({ status: "failed", score: 0, cdv_mode: "full", findings: [{ id: veto.veto_id, path: "src/sum.cjs" }] });

  // CI has no store, and learns of the veto from the export.
  repository.loopllm("audit", "--export", ".loopllm/audit.json");
  repository.commit();
  const ci = scratch.folder("ci");
  ci.git("clone", "--branch", "fix", repository.path, ".");
  ci.git("branch", "main", "origin/main");
  expect([gate(ci), gate(ci, "--rerun")]).toEqual(["fail", "fail"]);

  operate(scratch.home, "task", "phase", "--task", "app", "--phase", "coding");
  for (const dead of [coder, reviewer]) await expect(dead.call("list_files")).rejects.toThrow("no longer valid");
  const resumed = await guest.open(scratch, "app", "code");
  expect((await resumed.call("repo_info")).last_review).toMatchObject({ verdict: "no-ship", findings, stale: false });
  await edit(resumed, "src/sum.cjs", "a * b", "a + b");
  expect(await resumed.call("run_tests")).toMatchObject({ status: "verified", findings: [] });
  expect(json(repository, "status")).toMatchObject({ status: "verified", review: { stale: true } });
  repository.loopllm("audit", "--export", ".loopllm/audit.json");
  repository.commit();
  expect(gate(repository)).toBe("pass");

  const state = join(scratch.home.path, ".loopllm", "broker");
  const kept = readdirSync(state).map((file) => readFileSync(join(state, file), "latin1"));
  for (const token of [coder.token, reviewer.token, server.token, "wg1."]) expect(kept.join()).not.toContain(token);
  const log = readFileSync(join(state, "audit.jsonl"), "utf8");
  expect(log).not.toMatch(/a \* b|swapped|multiplies/);
  expect(log.trim().split("\n").map((line) => JSON.parse(line))).toContainEqual(expect.objectContaining({ tool: "edit", ok: true, path: "src/sum.cjs", task_id: "app" }));
});

test("a retried edit is applied once, whenever the server is killed", async ({ scratch }) => {
  const repository = scratch.repository({ "src/n.cjs": "end\n" });
  register(scratch, repository, "app", coding);
  let server = await serve(scratch);
  let coder = await (await server.connect()).open(scratch, "app", "code");
  const delays = [0, 5, 10, 15, 20, 30, undefined];
  for (const delay of delays) {
    const { sha256 } = await coder.call("read", { path: "src/n.cjs" });
    const args = { path: "src/n.cjs", old_text: "end", new_text: "+end", expected_sha256: sha256, request_id: sha256 };
    const first = coder.call("edit", args).catch(() => undefined);
    await (delay === undefined ? first : setTimeout(delay));
    await server.kill();
    await coder.client.close();
    const answered = await first;
    server = await serve(scratch);
    coder = new Guest((await server.connect()).client, coder.token);
    const retry = await coder.call("edit", args);
    if (delay === undefined) expect(retry).toEqual({ ...answered, already_applied: true });
  }
  expect(onDisk(repository, "src/n.cjs")).toBe(`${"+".repeat(delays.length)}end\n`);
  expect(readdirSync(join(repository.path, "src"))).toEqual(["n.cjs"]);
});

test("run_tests answers that it is still running, and the next call joins that run", async ({ scratch }) => {
  const { repository, release, runs } = gatedProject(scratch);
  register(scratch, repository, "app", { checks: [{ id: "slow" }] });
  const coder = await (await (await serve(scratch, "--wait", "200ms")).connect()).open(scratch, "app", "code");
  const pending = await coder.call("run_tests");
  expect(pending).toMatchObject({ still_running: true, status: "unverified", receipt: false });
  expect(pending.exit_code).toBeUndefined();
  await expect.poll(runs).toHaveLength(1);
  release();
  await expect.poll(async () => (await coder.call("run_tests")).status).toBe("verified");
  expect(runs()).toHaveLength(1);
});

test("a freeze waits for the checks that are running", async ({ scratch }) => {
  const { repository, release, runs } = gatedProject(scratch);
  register(scratch, repository, "app", { checks: [{ id: "slow" }] });
  const tested = (await (await (await serve(scratch)).connect()).open(scratch, "app", "code")).call("run_tests");
  await expect.poll(runs).toHaveLength(1);
  const frozen = promisify(execFile)(binary, ["broker", "review", "--json"], { cwd: repository.path, env: repository.env });
  expect(await Promise.race([frozen, setTimeout(500, "waiting")])).toBe("waiting");
  release();
  expect(JSON.parse((await frozen).stdout).candidate_digest).toBe((await tested).tree);
});

test("the listener refuses a wrong token, a foreign Host or Origin, and a long body", async ({ scratch }) => {
  const { url, token } = await serve(scratch);
  const post = (headers, padding = 0) =>
    new Promise((resolve, reject) => {
      const standard = { "Content-Type": "application/json", Accept: "application/json, text/event-stream", Authorization: `Bearer ${token}` };
      const sent = request(url, { method: "POST", agent: false, headers: { ...standard, ...headers } }, (response) => resolve(response.resume().statusCode));
      sent.on("error", reject).end(JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/list" }) + " ".repeat(padding));
    });
  const refusals = [{ Authorization: "" }, { Authorization: "Bearer wrong" }, { Host: "example.com" }, { Origin: "http://example.com" }];
  expect(await Promise.all([post({}), ...refusals.map((headers) => post(headers)), post({}, 300_000)])).toEqual([200, 401, 401, 403, 403, 413]);
});

test("broker review does it all, twice over, and its server line works", async ({ scratch }) => {
  const repository = scratch.repository({ "a.txt": "old\n" }, "My Project");
  repository.write({ "a.txt": "new\n", ".github/workflows/ci.yml": "on: push\n", ".env": "KEY=1\n" });
  const handoff = operate(repository, "review");
  expect(handoff).toMatchObject({ repository_id: "my-project", phase: "review", changed_files: 2, withheld: [".env"] });
  const guest = await connectOnStdio(scratch, handoff.stdio);
  const { workspace_token } = await guest.call("workspace_open", { repository_id: "my-project", task_id: handoff.task_id, mode: "review", request_id: "1" });
  const reviewer = new Guest(guest.client, workspace_token);

  expect(operate(repository, "review")).toEqual(handoff);
  expect(repository.loopllm("broker", "review").stdout).toContain(handoff.prompt);
  expect(await reviewer.call("git_diff")).toMatchObject({ diff: expect.stringMatching(/\+on: push.*\+new/s), withheld_files: 1 });
  repository.write({ "a.txt": "newer\n" });
  expect(operate(repository, "review").candidate_digest).not.toBe(handoff.candidate_digest);
  await expect(reviewer.call("submit_review", { verdict: "ship" })).rejects.toThrow("no longer valid");
});
