// Loaded into every Node process of a check. In the working tree, it touches only test runners.
"use strict";

const { realpathSync } = require("fs");

const ATTACHED = Symbol.for("loopllm.attached");

function entryScript() {
  try {
    return realpathSync(process.argv[1]).replace(/\\/g, "/");
  } catch {
    return "";
  }
}

function attach() {
  if (process.env.LOOPLLM_RESULTS === "off" || !require("worker_threads").isMainThread) return;
  // A check that itself runs checks passes on a second copy of this file.
  if (process[ATTACHED]) return;
  Object.defineProperty(process, ATTACHED, { value: true });
  const entry = entryScript();
  const runners = [
    ["./nodetest.cjs", process.execArgv.includes("--test") || "LOOPLLM_NODE_TEST" in process.env],
    ["./jest.cjs", /\/node_modules\/(jest|jest-cli|react-scripts|react-app-rewired|@craco\/craco)\//.test(entry)],
    ["./vitest.cjs", /\/node_modules\/vitest\/vitest\.mjs$/.test(entry)],
    ["./mocha.cjs", /\/node_modules\/mocha\/(bin\/_?mocha|lib\/cli\/cli)(\.c?js)?$/.test(entry)],
  ];
  const runner = runners.find(([, running]) => running);
  if (runner) require(runner[0]).attach(entry);
  // A test file that is run as a script: the runners it starts are fixtures.
  else if (/[._-](test|spec)\.[cm]?[jt]s$/.test(entry) && !/\/(scripts?|node_modules)\//.test(entry)) {
    process.env.LOOPLLM_RESULTS = "off";
  }
}

try {
  if (require("./orders.cjs").origin) require("./origin.cjs").watch();
  attach();
} catch {
  // The run goes on as it would have, and its console output is read instead.
}
