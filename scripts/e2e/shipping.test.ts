// The ways to install, each running the main job away from the checkout, and the README's own commands.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect } from "vitest";
import { pageCount, sample } from "../demo/sample.ts";
import { test } from "../support/fixture.ts";
import { projectRoot } from "../support/scratch.ts";

const building = { timeout: 900_000 };
const read = (path) => readFileSync(join(projectRoot, path), "utf8");
const blocks = (language) => [...read("README.md").matchAll(new RegExp("```" + language + "\\n([^`]*)```", "g"))].map((match) => match[1].trim());
const commandsOf = (block) => block.split("\n").map((line) => line.replace(/\s*#.*/, ""));

function shell(folder, line, bin = "") {
  const env = { ...folder.env, PATH: [bin, folder.env.PATH].filter(Boolean).join(delimiter) };
  const { status, stdout, stderr } = spawnSync("sh", ["-c", line], { cwd: folder.path, env, encoding: "utf8" });
  return { status, output: stdout + stderr };
}

/** Ids, times and paths differ from run to run. */
const steady = (text) => text.replace(/\b[0-9a-f]{10,12}\b/g, "ID").replace(/\d+\.\ds/g, "TIME").replace(/log: .*| +$/gm, "").trim();

test("make install from a fresh clone, then the README's commands", building, ({ scratch }) => {
  const [making, using] = blocks("sh").map(commandsOf);
  const clone = scratch.folder("clone");
  clone.git("clone", "--quiet", pathToFileURL(projectRoot).href, ".");
  expect(shell(clone, making[0])).toMatchObject({ status: 0 });
  rmSync(clone.path, { recursive: true });
  for (const line of making.slice(1)) expect(read(".ci/run").split("\n"), "CI runs the rest").toContain(line);

  const bin = join(scratch.home.path, ".local/bin");
  const repository = scratch.repository({ ...sample, ...pageCount("ceil") });
  scratch.home.write({ ".cursor/mcp.json": "{}" });
  for (const line of using) expect(shell(repository, line, bin), line).toMatchObject({ status: 0 });
  expect(readFileSync(join(scratch.home.path, ".cursor/hooks.json"), "utf8")).toContain(join(bin, "loopllm"));

  repository.commit();
  repository.write(pageCount("round"));
  const [prompt, ...shown] = blocks("console")[0].split("\n");
  const caught = shell(repository, prompt.slice("$ ".length), bin);
  expect(caught.status).toBe(1);
  expect(steady(caught.output)).toBe(steady(shown.join("\n")));
});

test("this machine's archive checks out, completes and verifies", building, ({ scratch, need }) => {
  need("shasum", "--version");
  const platform = execFileSync("go", ["env", "GOOS", "GOARCH"], { encoding: "utf8" }).trim().replace("\n", "-");
  const dist = scratch.folder("dist");
  execFileSync("scripts/package.sh", [dist.path, platform], { cwd: projectRoot, stdio: "pipe" });
  expect(readdirSync(dist.path).filter((name) => name.endsWith(".vsix"))).toHaveLength(1);
  expect(shell(dist, "shasum -a 256 -c checksums.txt && tar -xzf *.tar.gz && mv loopllm-*/ unpacked")).toMatchObject({ status: 0 });

  const unpacked = join(dist.path, "unpacked");
  expect(readFileSync(join(unpacked, "NOTICES.txt"), "utf8")).toContain("The Sqlite Authors");
  expect(shell(dist, "bash -c 'source unpacked/completions/loopllm.bash && complete -p loopllm'")).toMatchObject({ status: 0 });
  const repository = scratch.repository(sample);
  expect(shell(repository, "loopllm verify", unpacked).status).toBe(1);
  repository.write(pageCount("ceil"));
  expect(shell(repository, "loopllm verify", unpacked).status).toBe(0);
});

test("each link in the manual leads to a file and a heading", () => {
  const pages = ["README.md", "CONTRIBUTING.md", ...readdirSync(join(projectRoot, "docs")).filter((name) => name.endsWith(".md")).map((name) => `docs/${name}`)];
  const anchors = (page) => [...read(page).matchAll(/^#+ (.*)/gm)].map(([, title]) => title.toLowerCase().replace(/[^\w -]/g, "").replaceAll(" ", "-"));
  const broken = pages.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)]
      .filter(([, path, anchor]) => {
        const target = path ? join(dirname(page), path) : page;
        return !existsSync(join(projectRoot, target)) || (anchor && !anchors(target).includes(anchor));
      })
      .map(([link]) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
});
