import { execFileSync } from "node:child_process";
import { existsSync, linkSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { operate, register, serve } from "../support/broker.ts";
import { test } from "../support/fixture.ts";

const everything = { write: { include: ["**"] }, create: { directories: ["."] }, dotfiles: ["**"] };
const denied = [".env", "config/.ENV.local", "deploy/Server.PEM", "id_ed25519", ".aws/config", "credentials.json", "private/plan.txt", "Cafe\u0301/menu.txt"];
const hiddenNames = /\.env|\.pem|id_ed25519|\.aws|credentials|private|menu|link|nested|outside|hush/i;

/** Every file that a client must not see holds the word hush, some committed and all changed since. */
function guardedProject(scratch) {
  const outside = scratch.folder("outside");
  outside.write({ "notes.txt": "hush\n", "shared.txt": "hush\n" });
  const holding = (text) => Object.fromEntries(denied.map((path) => [path, text]));
  const repository = scratch.repository({ ...holding("hush\n"), "src/open.txt": "hu and sh\n", ".loopllm.yml": "checks: []\n" });
  repository.write({ ...holding("hush again\n"), "src/open.txt": "hu or sh\n", "nested/inner.txt": "hush\n" });
  repository.git("init", "nested");
  const at = (path) => join(repository.path, path);
  symlinkSync(join(outside.path, "notes.txt"), at("link-out.txt"));
  symlinkSync(".env", at("link-in.txt"));
  symlinkSync(outside.path, at("link-folder"));
  symlinkSync("private", at("link-private"));
  linkSync(join(outside.path, "shared.txt"), at("hard-link.txt"));
  execFileSync("mkfifo", [at("link-pipe")]);
  register(scratch, repository, "app", { ...everything, read: { exclude: ["PRIVATE", "caf\u00e9/**"] } });
  return { repository, outside };
}

test.for(["inspect", "code", "review"] as const)("in the %s mode, no tool names or quotes a denied file", async (mode, { scratch }) => {
  const { outside } = guardedProject(scratch);
  if (mode === "review") operate(scratch.home, "task", "phase", "--task", "app", "--phase", "review");
  const guest = await (await (await serve(scratch)).connect()).open(scratch, "app", mode);
  const refusal = (path) => guest.call("read", { path }).then(() => `${path} was read`, (error) => error.message);

  const missing = await refusal("src/missing.txt");
  const others = ["link-out.txt", "link-in.txt", "link-folder/notes.txt", "link-private/plan.txt", "hard-link.txt", "link-pipe", "nested/inner.txt"];
  for (const path of [...denied, ...others, ".git/config", ".GIT/config", "src"]) expect(await refusal(path), path).toBe(missing);
  for (const path of ["../outside/notes.txt", "src/../.env", join(outside.path, "notes.txt"), "src\\open.txt", "src//open.txt", "a\u0000"]) {
    expect(await refusal(path), path).toMatch(/^the path must/);
  }

  const [info, listed, diff, found] = [await guest.call("repo_info"), await guest.call("list_files"), await guest.call("git_diff"), await guest.call("search", { query: "hu" })];
  expect([info.status, listed.files.map((file) => file.path), found.matches.map((match) => match.path)]).toEqual([
    "M src/open.txt\n",
    [".loopllm.yml", "src/open.txt"],
    ["src/open.txt"],
  ]);
  expect(diff.diff).toContain("+hu or sh");
  expect(JSON.stringify([info, listed, diff, found], (key, value) => (key === "scope" ? undefined : value))).not.toMatch(hiddenNames);
  for (const prefix of [".env", "private/", "link-folder/", "nested/", ".git/", "missing/"]) {
    expect((await guest.call("list_files", { prefix })).files, prefix).toEqual([]);
    expect(await guest.call("search", { prefix, query: "hush" }), prefix).toMatchObject({ matches: [], skipped_files: 0 });
    expect(await guest.call("git_diff", { prefix }), prefix).toMatchObject({ diff: "", withheld_files: diff.withheld_files });
  }
  for (const base_ref of ["HEAD:.env", "HEAD..main", "--output=x", ":/hush"]) await expect(guest.call("git_diff", { base_ref })).rejects.toThrow("base_ref must");
});

test("a coder can neither change a denied file nor move one in or out of view", async ({ scratch }) => {
  const { repository, outside } = guardedProject(scratch);
  const coder = await (await (await serve(scratch)).connect()).open(scratch, "app", "code");
  const before = repository.git("status", "--porcelain", "--untracked-files=all");
  let requests = 0;
  const change = (name, args) => coder.call(name, { request_id: String(++requests), ...args });
  const expected_sha256 = (await coder.call("read", { path: "src/open.txt" })).sha256;

  for (const path of [...denied, "link-in.txt", "hard-link.txt", "nested/inner.txt", ".git/config"]) {
    await expect(change("edit", { path, old_text: "hush", new_text: "x", expected_sha256 }), path).rejects.toThrow("no such file");
    await expect(change("delete_file", { path, expected_sha256 }), path).rejects.toThrow("no such file");
    await expect(change("rename_file", { path, new_path: "src/now-open.txt", expected_sha256 }), path).rejects.toThrow("no such file");
  }
  const places = [".env.new", "Private/new.txt", ".git/hooks/pre-commit", "sub/.git", ".loopllm/audit.json", ".LOOPLLM.yml", "../outside/new.txt"];
  for (const path of [...places, "link-folder/new.txt", "link-out.txt", "nested/new.txt", "SRC/new.txt", "src/OPEN.txt", "src/open.txt/new.txt"]) {
    await expect(change("create_file", { path, content: "x" }), path).rejects.toThrow(/policy|must|exists already|in the way/);
    await expect(change("rename_file", { path: "src/open.txt", new_path: path, expected_sha256 }), path).rejects.toThrow(/policy|must|exists already|in the way/);
  }
  const config = { path: ".loopllm.yml", expected_sha256: (await coder.call("read", { path: ".loopllm.yml" })).sha256 };
  await expect(change("edit", { ...config, old_text: "[]", new_text: "[ ]" })).rejects.toThrow("policy");
  await expect(change("delete_file", config)).rejects.toThrow("policy");
  await expect(coder.call("run_tests")).rejects.toThrow("run_tests is off");
  await expect(coder.call("submit_review", { verdict: "ship" })).rejects.toThrow("only the review mode");
  expect(repository.git("status", "--porcelain", "--untracked-files=all")).toBe(before);
  expect(existsSync(join(outside.path, "new.txt"))).toBe(false);
});
