import { expect } from "vitest";
import { connect } from "../support/agent.ts";
import { test } from "../support/fixture.ts";
import { config } from "./quick-project.ts";

const commands = (count, name, run) => Array.from({ length: count }, (_, i) => ({ name: `${name}-${i}`, kind: "command", run }));

const goals = { short: "Fix the suite", long: "Fix the suite, as this long ticket describes. ".repeat(100) };

test.for(Object.keys(goals))("300 failures and 41 checks fit in 4 KB, with a %s goal", async (length, { scratch }) => {
  const repository = scratch.repository({
    ...config(...commands(20, "passing", "exit 0"), { name: "tests", run: "node --test" }, ...commands(20, "failing", "git --help && exit 1")),
    "many.test.cjs": `for (let i = 0; i < 300; i++) {
  require("node:test")("case " + i + " with a long name".repeat(10), () => {
    throw new Error('"größer" <als> 期待値\\n'.repeat(100));
  });
}
`,
  });
  repository.init();
  const { client, call } = await connect(scratch, repository);
  const { session_id } = await call("loopllm_loop_start", { goal: goals[length] });

  for (const [name, args] of Object.entries({
    loopllm_verify: {},
    loopllm_loop_step: { session_id, step_output: "All tests pass." },
    loopllm_loop_status: { session_id },
  })) {
    const { content, structuredContent: verdict } = await client.callTool({ name, arguments: args });
    expect.soft(Buffer.byteLength(content[0].text), name).toBeLessThan(4096);
    expect(content[0].text, "a character was cut in two").not.toMatch(/\uFFFD|\\ufffd/);
    expect(verdict.status).toBe("failed");
    expect(verdict.checks[0]).toMatchObject({ name: "tests", failed: 300 });
    expect(verdict.checks[0].failures[0]).toMatchObject({
      name: expect.stringContaining("case 0"),
      file: "many.test.cjs",
      line: 3,
      message: expect.stringContaining("größer"),
    });
  }
});
