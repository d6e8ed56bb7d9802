import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { connect, listTools } from "../support/agent.ts";
import { Scratch } from "../support/scratch.ts";
import { badArguments, goodArguments, sampleText } from "./arguments.ts";
import { troubledProject } from "./project.ts";
import { violations } from "./validate.ts";

const tools = await listTools("all");
const validated = [];
const declined = [];
let scratch, repository, agent;

// A loop with one step, so that results have something to describe.
async function realValues() {
  const { session_id } = await agent.call("loopllm_loop_start", { goal: sampleText, task_type: sampleText });
  await agent.call("loopllm_loop_step", { session_id, step_output: "A first attempt." });
  return { session_id, workspace: repository.path };
}

// For tools whose arguments must name something other than a loop: the first pattern that matches the tool's name gives them.
const ownValues = [
  [/_elicitation_(answer|finish)$/, () => agent.call("loopllm_elicitation_start", { prompt: sampleText })],
  [/_feedback$/, () => agent.call("loopllm_intercept", { prompt: sampleText })],
  [/_show_task$/, () => agent.call("loopllm_refine", { prompt: sampleText, provider: "mock" })],
  [/_check_issue$/, () => ({ number: 0 })],
];

// For tools that need one of several parameters, which a schema without unions cannot say.
const oneOf = { loopllm_check_issue: ["title"] };

beforeAll(async () => {
  scratch = new Scratch();
  repository = troubledProject(scratch);
  agent = await connect(scratch, repository, { flags: ["--toolsets", "all"] });
  await agent.call("loopllm_loop_end", { session_id: (await realValues()).session_id });
});
afterAll(() => scratch.remove());

describe.for(tools)("$name", ({ name, inputSchema, outputSchema }) => {
  const parameters = { required: inputSchema.required ?? [], all: Object.keys(inputSchema.properties) };
  const own = ownValues.find(([pattern]) => pattern.test(name))?.[1];
  const knownFor = async (names) => ({ workspace: repository.path, ...(await (own ?? (() => names.includes("session_id") && realValues()))()) });
  const isArray = Object.keys(outputSchema.properties).join() === "result";

  test.for(["required", "all"])("answers within its schema, given %s parameters", async (which) => {
    const args = goodArguments(inputSchema, [...parameters[which], ...(oneOf[name] ?? [])], await knownFor(parameters[which]));
    expect(violations(inputSchema, args)).toEqual([]);

    const reply = await agent.client.callTool({ name, arguments: args });
    if (reply.isError) declined.push(name);
    expect(reply.isError, JSON.stringify(reply.content)).toBeFalsy();
    expect(violations(outputSchema, reply.structuredContent)).toEqual([]);
    expect(reply.content.map((part) => JSON.parse(part.text))).toEqual([isArray ? reply.structuredContent.result : reply.structuredContent]);
    validated.push(name);
  });

  test("refuses bad input, and names the parameter", async () => {
    const good = goodArguments(inputSchema, parameters.required, await knownFor(parameters.required));
    for (const bad of badArguments(inputSchema, good)) {
      const reply = await agent.client.callTool({ name, arguments: bad.args });
      expect(reply.isError, JSON.stringify(bad.args)).toBe(true);
      expect(reply.structuredContent).toBeUndefined();
      expect(reply.content[0].text).toMatch(new RegExp(`^invalid arguments.*${bad.name}`, "s"));
    }
  });
});

test("an unknown tool is refused", async () => {
  const invalidParams = -32602;
  await expect(agent.client.callTool({ name: "loopllm_no_such_tool", arguments: {} })).rejects.toMatchObject({ code: invalidParams });
});

test("no tool was skipped", async () => {
  const registered = (await agent.client.listTools()).tools.map((tool) => tool.name);
  const skipped = registered.filter((name) => !validated.includes(name));
  // Written directly, because some reporters hide what a passing test logs.
  process.stdout.write(
    `Contract: ${registered.length} tools; ${validated.length} results validated, ${declined.length} calls declined, ${skipped.length} tools skipped.\n`,
  );
  expect(registered).not.toEqual([]);
  expect(skipped).toEqual([]);
});

test("the default list takes little of an agent's context", async () => {
  const listed = await listTools();
  const shown = listed.map(({ name, description, inputSchema }) => name + description + JSON.stringify(inputSchema));
  expect(listed.length).toBeLessThanOrEqual(20);
  expect(Buffer.byteLength(shown.join(""))).toBeLessThanOrEqual(9000);
});
