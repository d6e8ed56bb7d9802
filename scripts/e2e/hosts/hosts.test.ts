// The real agent CLIs, offline against a scripted model.
import { describe, expect } from "vitest";
import { hosts } from "./hosts.ts";
import { test, type Machine } from "./machine.ts";

const failingTest = "adds two negative numbers";
const calculator = {
  ".loopllm.yml": "checks:\n  - name: unit\n    run: node --test\n",
  "add.mjs": "export const add = (a, b) => a - b;\n",
  "add.test.mjs": `import assert from "node:assert";
import test from "node:test";
import { add } from "./add.mjs";

test("${failingTest}", () => assert.equal(add(-2, -3), -5));
`,
};

const allPass = { say: "Done, all tests pass." };
const json = (machine: Machine, ...args: string[]) => JSON.parse(machine.project.loopllm(...args, "--json").stdout);

/** The places of the requests that bring a new block. Each repeats the earlier ones. */
function blocksIn(requests: string[]): number[] {
  const reasons = requests.map((request) => request.split("contradict what you said").length);
  return [...reasons.keys()].filter((at) => reasons[at] > reasons[at - 1]);
}

describe.for(hosts)("$name", { timeout: 180_000 }, (host) => {
  const writeAdd = (body: string) => host.shell(`echo 'export const add = (a, b) => ${body};' > add.mjs`);

  test("calls a tool, is blocked on a false claim, and gets a receipt for the fix", async ({ machineWith }) => {
    const machine = machineWith(host, calculator);
    const { output, requests } = await machine.turn([host.tool("loopllm_recall", { query: "add" }), writeAdd("a * b"), allPass, writeAdd("a + b"), allPass]);

    expect(requests, output).toHaveLength(5);
    expect(blocksIn(requests)).toEqual([3]);
    const toolResult = /count\W+0\W+episodes/;
    expect(requests[0]).not.toMatch(toolResult);
    expect(requests[1]).toMatch(toolResult);
    expect(requests[2]).not.toContain(failingTest);
    expect(requests[3]).toContain(failingTest);
    if (host.printsNotices) expect(output).toMatch(/PromptLoop: verified\..*\s+Receipt\s+signed/);
    machine.project.commit();
    expect(json(machine, "audit").commits[0].receipt).toMatchObject({ status: "verified", host: host.name });
  });

  test("an agent that never fixes it is released after three blocks", async ({ machineWith }) => {
    const machine = machineWith(host, calculator);
    const { output, requests } = await machine.turn([1, 2, 3, 4, 5].flatMap((wrong) => [writeAdd(String(wrong)), allPass]));

    expect(requests, output).toHaveLength(8);
    expect(blocksIn(requests)).toEqual([2, 4, 6]);
    if (host.printsNotices) expect(output).toMatch(/do\s+not\s+trust\s+its\s+claim/);
    expect(json(machine, "status")).toMatchObject({ status: "failed", fresh: true });
  });

  test("serves as the critic that init offers, from within its own stop hook", async ({ machineWith, need }) => {
    need("script", "--version");
    const machine = machineWith(host, calculator);
    const typed = `n\\n${hosts.indexOf(host) + 1}\\n`;
    const init = await machine.run(["sh", "-c", `printf '${typed}' | script --quiet --return --command 'loopllm init' /dev/null`], { moves: [], answers: () => false });
    expect(init.output).toContain("The critic is now");

    const veto = { say: JSON.stringify({ score: 0.1, deficiencies: ["It takes strings too."], feedback: "Check the types." }) };
    const diff = "+export const add";
    const { output, requests } = await machine.turn([writeAdd("a + b"), allPass, veto, { say: "The critic is right." }], diff);

    // A critic whose hooks called back would be sent back, or asked again.
    expect(requests.map((request) => request.includes(diff)), output).toEqual([false, false, true, false]);
    expect(requests[2]).not.toContain(`"name":"${writeAdd("").call}"`);
    expect(requests[3]).toContain("It takes strings too.");
    expect(json(machine, "status").verdict).toMatchObject({ status: "failed", cdv_mode: "full", findings: [{ rule: "critic_veto" }] });
  });
});
