import { readFileSync } from "node:fs";
import { join } from "node:path";
import { config } from "./quick-project.ts";

/** A project whose one test runs until it is released, so that nothing depends on how fast the machine is. */
export function gatedProject(scratch) {
  const gate = scratch.folder("gate");
  gate.write({ runs: "" });
  const repository = scratch.repository({
    ...config({ name: "slow", run: "node --test", env: { GATE: gate.path } }),
    "state.txt": "fixed",
    "slow.test.cjs": `const fs = require("node:fs");
const { setTimeout } = require("node:timers/promises");
const gate = process.env.GATE;

require("node:test")("waits at the gate", async () => {
  const state = fs.readFileSync("state.txt", "utf8");
  fs.appendFileSync(gate + "/runs", process.pid + "\\n");
  while (fs.existsSync(gate) && !fs.existsSync(gate + "/open")) await setTimeout(20);
  require("node:assert").equal(state, "fixed");
});
`,
  });
  repository.init();
  return {
    repository,
    release: () => gate.write({ open: "" }),
    /** The process id of each run of the test. */
    runs: () => readFileSync(join(gate.path, "runs"), "utf8").split("\n").filter(Boolean),
  };
}
