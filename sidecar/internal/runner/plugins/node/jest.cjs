// Adds a reporter to Jest's resolved configuration. The --reporters flag would
// replace the project's own.
"use strict";

const Module = require("module");
const orders = require("./orders.cjs");
const { begin } = require("./recording.cjs");

const OUTCOMES = { passed: "passed", failed: "failed" };
let recording;

function failure(messages) {
  const trace = messages.join("\n");
  return { message: trace.replace(/^\s+at .*$/gm, ""), trace };
}

function projectTitles({ displayName }) {
  return displayName ? [`[${displayName.name}]`] : [];
}

class Reporter {
  constructor(config) {
    this.hidesFailures = config.bail > 0 || (config.collectCoverage && config.coverageThreshold);
  }

  onTestResult({ context }, result) {
    const file = result.testFilePath;
    for (const test of result.testResults) {
      const name = [...projectTitles(context.config), ...test.ancestorTitles, test.title].join(" > ");
      const outcome = OUTCOMES[test.status] || "skipped";
      recording.test({ file, name, outcome, ...failure(test.failureMessages || []) });
    }
    const error = result.testExecError;
    if (error) {
      const text = error.message || error.stack || result.failureMessage;
      recording.error({ file, name: "Test suite failed to run", ...failure([text]), trace: result.failureMessage });
    }
  }

  onRunComplete(_contexts, results) {
    const ran = results.testResults.length;
    if (ran < results.numTotalTestSuites) {
      recording.incomplete(`Jest stopped after ${ran} of ${results.numTotalTestSuites} files`);
    }
    if (this.hidesFailures && results.numFailedTests > 0) recording.cutShort();
    recording.end();
  }
}

function narrowProject(config) {
  const project = { ...config };
  if (orders.narrowed) project.testPathIgnorePatterns = [...config.testPathIgnorePatterns, orders.unselected.source];
  if (orders.except.length > 0) {
    project.globals = { ...config.globals, __loopllm: { except: orders.except, prefix: projectTitles(config) } };
    project.setupFilesAfterEnv = [...config.setupFilesAfterEnv, require.resolve("./jestexcept.cjs")];
  }
  return Object.freeze(project);
}

function narrow(all) {
  // Fewer files would be dealt to the shards differently.
  if (!recording.outermost || all.globalConfig.shard || (!orders.narrowed && orders.except.length === 0)) return all;
  const lenient = orders.narrowed ? { passWithNoTests: true, coverageThreshold: undefined } : {};
  return { ...all, configs: all.configs.map(narrowProject), globalConfig: { ...all.globalConfig, ...lenient } };
}

function withReporter(readConfigs) {
  return async (argv, ...rest) => {
    if (argv.listTests || argv.showConfig || argv.clearCache || argv.collectTests) return readConfigs(argv, ...rest);
    recording = begin("Jest");
    const configs = narrow(await readConfigs(argv, ...rest));
    const reporters = [...(configs.globalConfig.reporters || [["default", {}]]), [__filename, {}]];
    return { ...configs, globalConfig: Object.freeze({ ...configs.globalConfig, reporters }) };
  };
}

Reporter.attach = () => {
  const load = Module._load;
  Module._load = function (request, parent) {
    const loaded = load.apply(this, arguments);
    const fromCore = request === "jest-config" && /@jest[\\/]core[\\/]/.test(parent && parent.filename);
    if (!fromCore || recording || typeof loaded.readConfigs !== "function") return loaded;
    return { ...loaded, readConfigs: withReporter(loaded.readConfigs) };
  };
};

module.exports = Reporter;
