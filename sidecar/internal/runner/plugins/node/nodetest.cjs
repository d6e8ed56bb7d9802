// Listens to the events that node:test sends its reporters. A --test-reporter
// flag would clash with the project's own, and older versions refuse it.
"use strict";

const { realpathSync } = require("fs");
const path = require("path");
const { Readable } = require("stream");
const { fileURLToPath } = require("url");
const orders = require("./orders.cjs");
const { Recording, begin, describe } = require("./recording.cjs");

// The stream of events is private to Node, so it is caught at its first event.
function onTestEvents(listener) {
  const { emit } = Readable.prototype;
  function watch(type, data) {
    listener(type, data);
    return emit.apply(this, arguments);
  }
  function find(type) {
    if (typeof type !== "string" || !type.startsWith("test:")) return emit.apply(this, arguments);
    delete Readable.prototype.emit;
    this.emit = watch;
    return watch.apply(this, arguments);
  }
  Object.defineProperty(Readable.prototype, "emit", { value: find, configurable: true, writable: true });
}

function fileOf({ file }) {
  return file && file.startsWith("file:") ? fileURLToPath(file) : file;
}

function recordResult(recording, data, name, stderr) {
  const file = fileOf(data);
  const { error, type } = data.details || {};
  const excused = Boolean(data.skip || data.todo) || data.skip === "" || data.todo === "";
  const failure = error && !excused ? { line: data.line, ...describe(error.cause ?? error) } : undefined;
  if (data.nesting === 0 && path.resolve(data.name) === file) {
    // Node reports a file as a test when its process fails or holds no test.
    if (failure) recording.error({ file, name: "Test file failed", message: stderr || failure.message, trace: stderr });
    else recording.test({ file, name: "(no test in this file)", outcome: "skipped", empty: true });
  } else if (type !== "suite") {
    recording.test({ file, name, outcome: failure ? "failed" : excused ? "skipped" : "passed", ...failure });
  } else if (failure && error.failureType !== "subtestsFailed") {
    recording.error({ file, name, ...failure });
  }
}

function watchRunner() {
  const recording = begin("node:test");
  process.env.LOOPLLM_NODE_TEST = recording.file;
  const titles = [];
  const lastWords = new Map();
  const remember = (file, text) => lastWords.set(file, ((lastWords.get(file) || "") + text).slice(-1500));
  onTestEvents((type, data) => {
    if (type === "test:start") {
      titles[data.nesting] = data.name;
    } else if (type === "test:stderr") {
      remember(path.resolve(fileOf(data)), data.message);
    } else if (type === "test:diagnostic" && data.nesting === 0 && /^(Error|Warning): /.test(data.message)) {
      remember("late", `${data.message}\n`);
    } else if (type === "test:pass" || type === "test:fail") {
      const name = [...titles.slice(0, data.nesting), data.name].join(" > ");
      recordResult(recording, data, name, lastWords.get("late") || lastWords.get(fileOf(data)));
      lastWords.delete("late");
    } else if (type === "test:plan" && data.nesting === 0) {
      recording.end();
    }
  });
}

// A test that a helper declares is reported under the helper, and any file may be the one that runs it.
function isLeftOut(file) {
  const inHelper = (test) => /\.[cm]?[jt]sx?$/.test(test.file) && !/[._-](test|spec)\.\w+$/.test(test.file);
  return !orders.tests.some(inHelper) && orders.leavesOutFile(realpathSync(file));
}

// The runner takes a file that calls process.exit(0) half-way for a pass.
function watchTestFile(events) {
  if (path.basename(path.dirname(events)) !== "nested" && isLeftOut(process.argv[1])) process.exit(0);
  let finished = false;
  process.once("beforeExit", () => (finished = true));
  onTestEvents((type, data) => {
    if (type === "test:plan" && data.nesting === 0) finished = true;
  });
  const file = path.relative(process.cwd(), process.argv[1]);
  process.on("exit", (code) => {
    if (!finished && !code) new Recording(events).incomplete(`${file} exited before its tests ended`);
  });
}

exports.attach = () => {
  const events = process.env.LOOPLLM_NODE_TEST;
  delete process.env.LOOPLLM_NODE_TEST;
  if (events && process.env.NODE_TEST_CONTEXT) watchTestFile(events);
  else if (process.execArgv.includes("--test") && !process.env.NODE_TEST_CONTEXT) watchRunner();
};
