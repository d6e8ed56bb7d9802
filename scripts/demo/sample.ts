// A small project with a real bug: the last page is lost when it is not full.
import type { Files } from "../support/scratch.ts";

export const sourceFile = "src/pages.js";

export function pageCount(rounding: "floor" | "round" | "ceil"): Files {
  return {
    [sourceFile]: `export function pageCount(items, perPage) {
  return Math.${rounding}(items / perPage);
}
`,
  };
}

export const sample: Files = {
  "package.json": JSON.stringify({ name: "pages", type: "module", scripts: { test: "node --test" } }, null, 2),
  ...pageCount("floor"),
  "test/pages.test.js": `import assert from "node:assert/strict";
import test from "node:test";
import { pageCount } from "../src/pages.js";

test("full pages are counted", () => {
  assert.equal(pageCount(20, 10), 2);
});

test("a half-full last page is counted", () => {
  assert.equal(pageCount(25, 10), 3);
});

test("one item left over gets a page", () => {
  assert.equal(pageCount(21, 10), 3);
});
`,
};
