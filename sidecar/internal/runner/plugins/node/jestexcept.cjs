// Runs inside each Jest test file, and skips the tests to leave out.
// --testNamePattern would skip their namesakes in other files too.
"use strict";

const { except, prefix } = globalThis.__loopllm;
const file = globalThis.expect?.getState().testPath;
const unwanted = except.filter((test) => test.file === file).map((test) => test.name);
const counts = new Map();

function skipUnwanted(block, titles) {
  for (const child of block.children) {
    const name = [...titles, child.name].join(" > ");
    if (child.children) {
      skipUnwanted(child, [...titles, child.name]);
      continue;
    }
    const count = (counts.get(name) || 0) + 1;
    counts.set(name, count);
    if (unwanted.includes(count > 1 ? `${name} #${count}` : name)) child.mode = "skip";
  }
}

if (unwanted.length > 0) {
  globalThis.beforeAll(() => {
    const key = Object.getOwnPropertySymbols(globalThis).find((symbol) => symbol.description === "JEST_STATE_SYMBOL");
    if (key) skipUnwanted(globalThis[key].rootDescribeBlock, prefix);
  });
}
