// Listens to Mocha's runner. Mocha takes one reporter, which stays the project's.
"use strict";

const { existsSync } = require("fs");
const orders = require("./orders.cjs");
const { begin, describe } = require("./recording.cjs");

function identify(test) {
  return { file: test.file, name: test.titlePath ? test.titlePath().join(" > ") : test.title };
}

function listen(runner, recording, dryRun) {
  runner.on("pass", (test) => recording.test({ ...identify(test), outcome: dryRun ? "skipped" : "passed" }));
  runner.on("pending", (test) => recording.test({ ...identify(test), outcome: "skipped" }));
  runner.on("fail", (test, error) => {
    const failure = { ...identify(test), ...describe(error) };
    if (test.type === "test") recording.test({ ...failure, outcome: "failed" });
    else recording.error(failure);
    if (runner.suite.bail() || test.parent?.bail?.()) recording.cutShort();
  });
  runner.once("end", () => recording.end());
}

function prune(suite, number, maySkip) {
  suite.tests = suite.tests.filter((test) => {
    const { file, name } = identify(test);
    const numbered = number(file, name);
    if (orders.leavesOutFile(file)) return false;
    // A skipped test keeps its place, so that its namesakes keep their numbers.
    if (maySkip && orders.exceptedIn(file).includes(numbered)) test.pending = true;
    return true;
  });
  for (const child of suite.suites) prune(child, number, maySkip);
}

// Every file is still loaded, since any may hold hooks for all. In parallel mode none can.
function narrow(mocha) {
  if (orders.narrowed) mocha.options.failZero = false;
  if (mocha.options.parallel) mocha.files = mocha.files.filter((file) => !orders.leavesOutFile(file));
  prune(mocha.suite, orders.numberer(), !mocha.options.forbidPending);
}

exports.attach = (entry) => {
  const library = entry.replace(/\/(bin|lib\/cli)\/[^/]+$/, "/lib/mocha");
  const { prototype } = require(existsSync(`${library}.cjs`) ? `${library}.cjs` : library);
  const { loadFilesAsync, run } = prototype;
  const recordings = new WeakMap();
  const recordingOf = (mocha) => {
    if (!recordings.has(mocha)) recordings.set(mocha, begin("Mocha"));
    return recordings.get(mocha);
  };

  if (loadFilesAsync) {
    prototype.loadFilesAsync = async function (...args) {
      const recording = recordingOf(this);
      try {
        return await loadFilesAsync.apply(this, args);
      } catch (error) {
        recording.error({ name: "Test files failed to load", ...describe(error) });
        recording.end();
        throw error;
      }
    };
  }

  prototype.run = function (...args) {
    const recording = recordingOf(this);
    recordings.delete(this);
    if (recording.outermost && (orders.narrowed || orders.except.length > 0)) narrow(this);
    const runner = run.apply(this, args);
    listen(runner, recording, this.options.dryRun);
    return runner;
  };
};
