// Joins Vitest's reporters when the first built-in one starts. The --reporter
// flag would replace the project's own.
"use strict";

const Module = require("module");
const path = require("path");
const { pathToFileURL } = require("url");
const orders = require("./orders.cjs");
const { begin, describe } = require("./recording.cjs");

const OUTCOMES = { pass: "passed", fail: "failed" };

function hasCoverageGate({ coverage }) {
  return Boolean(coverage?.enabled && coverage.thresholds);
}

// Vitest 4.1 takes a pattern for each file. It would replace the command's own.
function skipExcepted(specification, config) {
  const project = specification.project?.name ? `[${specification.project.name}] > ` : "";
  const names = orders.exceptedIn(specification.moduleId).filter((name) => name.startsWith(project));
  if (names.length === 0 || config.testNamePattern || specification.testNamePattern) return;
  const patterns = names.map((name) => orders.escapeRegExp(name.slice(project.length)).replaceAll(" > ", " (?:> )?"));
  specification.testNamePattern = new RegExp(`^(?!(?:${patterns.join("|")})$)`);
}

function narrow(vitest) {
  const { config } = vitest;
  const finder = vitest.specifications ?? vitest;
  const { filterTestsBySource } = finder;
  finder.filterTestsBySource = async (...args) => {
    const all = await filterTestsBySource.apply(finder, args);
    for (const specification of all) skipExcepted(specification, config);
    if (hasCoverageGate(config) || config.shard) return all;
    const kept = all.filter((specification) => !orders.leavesOutFile(specification.moduleId ?? specification[1]));
    if (orders.narrowed && kept.length === 0) config.passWithNoTests = true;
    return kept;
  };
}

class Reporter {
  constructor(vitest) {
    this.vitest = vitest;
    this.recording = begin("Vitest");
    this.recorded = new Set();
    if (this.recording.outermost && (orders.narrowed || orders.except.length > 0)) narrow(vitest);
  }

  onTestModuleEnd(module) {
    if (module.task && !this.vitest.config.typecheck?.enabled) this.recordFile(module.task);
  }

  // Vitest 1 and 2.
  onFinished() {
    this.onTestRunEnd();
  }

  onTestRunEnd() {
    if (this.ended) return;
    this.ended = true;
    for (const file of this.vitest.state.getFiles()) this.recordFile(file);
    // Ignored errors are still printed. As a nested run, they explain that and count for nothing.
    const errors = this.vitest.config.dangerouslyIgnoreUnhandledErrors ? begin("Vitest") : this.recording;
    for (const error of this.vitest.state.getUnhandledErrors()) {
      const { type, VITEST_TEST_PATH: file } = error || {};
      errors.error({ file, name: type || "Unhandled error", ...describe(error) });
    }
    this.recording.end();
  }

  recordFile(file) {
    if (this.recorded.has(file.id)) return;
    this.recorded.add(file.id);
    this.recordTask(file, file.filepath, file.projectName ? [`[${file.projectName}]`] : []);
  }

  recordTask(task, file, titles) {
    const { state, errors = [] } = task.result || {};
    const name = titles.join(" > ");
    const failure = state === "fail" && errors.length > 0 ? describe(errors[0]) : undefined;
    if (failure && (this.vitest.config.bail || hasCoverageGate(this.vitest.config))) this.recording.cutShort();
    if (task.tasks) {
      if (failure) this.recording.error({ file, name: name || "Test suite failed", ...failure });
      for (const child of task.tasks) this.recordTask(child, file, [...titles, child.name]);
    } else if (OUTCOMES[state] || [state, task.mode].some((value) => value === "skip" || value === "todo")) {
      this.recording.test({ file, name, outcome: OUTCOMES[state] || "skipped", ...failure });
    } else {
      this.recording.incomplete(`${name} never ended`);
    }
  }
}

async function builtInReporters(entry) {
  const { exports } = require(path.join(path.dirname(entry), "package.json"));
  const resolve = Module.createRequire(entry).resolve;
  const loaded = await import(pathToFileURL(resolve(exports["./reporters"] ? "vitest/reporters" : "vitest/node")));
  return Object.values(loaded).filter((value) => typeof value?.prototype?.onInit === "function");
}

function joinOnInit(classes) {
  let joined = false;
  for (const { prototype } of classes) {
    const { onInit } = prototype;
    prototype.onInit = function (vitest) {
      if (!joined && Array.isArray(vitest?.reporters)) {
        joined = true;
        vitest.reporters.push(new Reporter(vitest));
      }
      return onInit.apply(this, arguments);
    };
  }
}

exports.attach = (entry) => {
  if (["list", "bench", "init"].includes(process.argv[2])) return;
  // The reporters are ES modules, so the entry script has to wait for them.
  const { runMain } = Module;
  Module.runMain = (...args) => {
    const start = () => runMain(...args);
    builtInReporters(entry).then(joinOnInit).then(start, start);
  };
};
