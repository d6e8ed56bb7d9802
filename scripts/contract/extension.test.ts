// The extension's manifest against its tables, and its handling of foreign text and paths.
import { expect, test, vi } from "vitest";
import manifest from "../../vscode-extension/package.json" with { type: "json" };
import { viewIds } from "../../vscode-extension/shared/messages.ts";
import { commands } from "../../vscode-extension/src/commands.ts";
import { fromEditor, toEditor } from "../../vscode-extension/src/paths.ts";
import { plain } from "../../vscode-extension/shared/text.ts";

// Only the table is read. The workbench tests run it.
vi.mock("vscode", () => ({}));

const { contributes } = manifest;

/** Seeded strings of up to eight pieces. */
function* strings(pieces, separator = "") {
  let seed = 1;
  const next = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
  for (let round = 0; round < 2000; round++) yield Array.from({ length: 1 + next(8) }, () => pieces[next(pieces.length)]).join(separator);
}

test("every command that the manifest names is in the table", () => {
  const named = [...JSON.stringify(contributes).matchAll(/command(?:":"|:)loopllm\.(\w+)/g)].map(([, name]) => name);
  expect(named).toEqual(expect.arrayContaining(["refreshStats", "showDashboard"]));
  expect(Object.keys(commands)).toEqual(expect.arrayContaining(named));
});

test("the manifest's views are the hosted ones", () => {
  expect(contributes.views.loopllm.map(({ id }) => id)).toEqual(viewIds);
});

test("no setting that names a path is a workspace's to set", () => {
  const paths = Object.entries(contributes.configuration.properties).filter(([name]) => /path/i.test(name));
  expect(new Set(paths.map(([, { scope }]) => scope))).toEqual(new Set(["machine"]));
});

test("plain text forms no link or icon, and loses nothing", () => {
  for (const text of strings(["[a]", "(command:x)", "$", "(bug)", "]", "(", "\\", "$&", " "])) {
    expect(plain(text)).not.toMatch(/\]\(|\$\(/);
    expect(plain(text).replaceAll("\u200b", "")).toBe(text);
  }
});

test("a verdict's path stays in the project, in the editor's spelling", () => {
  const folders = [{ shown: "/link", real: "/real/repo/app" }];
  expect(["app/a.js", "lib/b.js", "..c", "../repo2/d", "/etc/hosts"].map((path) => toEditor("/real/repo", folders, path))).toEqual([
    "/link/a.js", "/real/repo/lib/b.js", "/real/repo/..c", undefined, undefined,
  ]);
  for (const path of strings(["..", ".", "", "app", "repo", "real", "..a"], "/")) {
    const shown = toEditor("/real/repo", folders, path);
    if (shown === undefined) continue;
    expect(shown).toMatch(/^\/(link|real\/repo)(\/|$)/);
    expect(toEditor("/real/repo", folders, fromEditor("/real/repo", folders, shown))).toBe(shown);
  }
});
