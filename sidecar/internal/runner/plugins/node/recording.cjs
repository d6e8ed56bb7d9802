// Writes one run's events to a file, a JSON value on each line.
"use strict";

// Taken early, because tests replace them with stubs.
const { openSync, writeSync } = require("fs");
const { stringify } = JSON;
const { now } = Date;
const path = require("path");
const { exceptedIn, leavesOutFile, numberer } = require("./orders.cjs");

const MAX_TEXT = 4000;
let started = 0;

// Keeps both ends: the message is at the start, and the frames are at the end.
function shorten(_key, value) {
  if (typeof value !== "string" || value.length <= MAX_TEXT) return value;
  return `${value.slice(0, MAX_TEXT / 2)}\n${value.slice(-MAX_TEXT / 2)}`;
}

class Recording {
  constructor(file) {
    this.file = file;
    this.outermost = path.basename(path.dirname(file)) !== "nested";
    this.number = numberer();
    try {
      this.fd = openSync(file, "a");
    } catch {
      // Another user or a sandbox: the console output is read instead.
    }
  }

  write(event) {
    if (this.fd !== undefined) writeSync(this.fd, `${stringify(event, shorten)}\n`);
  }

  test(test) {
    const name = this.number(test.file, test.name);
    const excepted = test.outcome === "skipped" ? exceptedIn(test.file) : [];
    const leftOut = excepted.includes(name) || (test.outcome === "skipped" && test.empty && leavesOutFile(test.file));
    this.write({ event: "test", ...test, name, leftOut });
    // A runner that skips by name takes a test's namesakes with it.
    if (!leftOut && excepted.includes(test.name)) this.cutShort();
  }

  // Says that a failure may have hidden another.
  cutShort() {
    this.write({ event: "cutShort" });
  }

  error(error) {
    this.write({ event: "error", ...error });
  }

  incomplete(message) {
    this.write({ event: "incomplete", message });
  }

  end() {
    this.write({ event: "end" });
    if (this.restore) this.restore();
  }
}

// Until the run ends, any runner that starts below it records as nested.
function begin(runner) {
  // Turborepo passes on NODE_OPTIONS but no unknown variable.
  const results = path.join(__dirname, "..", "..", "results");
  const folder = process.env.LOOPLLM_RESULTS || results;
  const recording = new Recording(path.join(folder, `${now()}-${process.pid}-${started++}.events`));
  process.env.LOOPLLM_RESULTS = path.join(results, "nested");
  recording.restore = () => (process.env.LOOPLLM_RESULTS = folder);
  recording.write({ event: "begin", runner, dir: process.cwd() });
  process.on("exit", (code) => recording.write({ event: "exit", code: Number(code) }));
  return recording;
}

// Tests can throw anything, not only an Error.
function describe(error) {
  if (error === null || typeof error !== "object") return { message: String(error) };
  const trace = typeof error.stack === "string" ? error.stack : "";
  const message = typeof error.message === "string" && error.message;
  return { message: message || trace || require("util").inspect(error), trace };
}

module.exports = { Recording, begin, describe };
