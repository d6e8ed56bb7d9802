import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { generatedFiles } from "../generate/files.ts";
import { schemaFolder } from "../generate/schema.ts";
import { connect } from "../support/agent.ts";
import { test } from "../support/fixture.ts";
import { projectRoot } from "../support/scratch.ts";

const read = (...path) => readFileSync(join(...path), "utf8");
const contents = (folder) => Object.fromEntries(readdirSync(folder).map((file) => [file, read(folder, file)]));

test("the JSON Schemas match the Go structs", ({ scratch }) => {
  const fresh = scratch.folder("schemas").path;
  // Part of the build, so it uses the developer's own Go settings.
  execFileSync("go", ["run", "./shared-schema/generate", fresh], { cwd: projectRoot });
  expect(contents(schemaFolder), "run `make generate`, and delete any extra file").toEqual(contents(fresh));
});

test("the TypeScript types and the tool reference are up to date", async () => {
  for (const [path, text] of Object.entries(await generatedFiles())) {
    expect.soft(read(projectRoot, path), `${path} is stale: run \`make generate\``).toBe(text);
  }
});

test("the binary, the extension and the changelog have one version", async ({ scratch }) => {
  const { version } = JSON.parse(scratch.home.loopllm("version", "--json").stdout);
  expect(version).toMatch(/^\d+\.\d+\.\d+/);
  expect({
    server: (await connect(scratch, scratch.home)).client.getServerVersion()?.version,
    extension: JSON.parse(read(projectRoot, "vscode-extension", "package.json")).version,
    changelog: /^## (\S+)/m.exec(read(projectRoot, "CHANGELOG.md"))?.[1],
  }).toEqual({ server: version, extension: version, changelog: version });
});
