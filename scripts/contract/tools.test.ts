import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { connect, listTools, listToolsets } from "../support/agent.ts";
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

// A plan of one text node, which can pass although the project's checks do not.
const nodes = [{ id: sampleText, artifact: "text" }];
async function realPlan() {
  const { run_id } = await agent.call("loopllm_dag_compile", { goal: sampleText, nodes });
  return { run_id, plan_id: run_id, nodes, tasks: nodes };
}

async function finishedPlan() {
  const plan = await realPlan();
  await agent.call("loopllm_dag_submit", { run_id: plan.run_id, node_id: sampleText, step_output: sampleText });
  return plan;
}

// For tools whose arguments must name something other than a loop: the first pattern that matches the tool's name gives them.
const ownValues = [
  [/_dag_merge$/, finishedPlan],
  [/_dag_|_plan_(?!tasks)/, realPlan],
  [/_(review|draft)_pr$/, () => ({ base: "HEAD", only: "verification,branch,policy", template: "" })],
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

const parametersOf = ({ required = [], properties }) => ({ required, all: Object.keys(properties) });

async function knownValues(tool, names) {
  const own = ownValues.find(([pattern]) => pattern.test(tool))?.[1];
  return { workspace: repository.path, ...(await (own ?? (() => names.includes("session_id") && realValues()))()) };
}

describe.for(tools)("$name", ({ name, inputSchema, outputSchema }) => {
  const parameters = parametersOf(inputSchema);
  const knownFor = (names) => knownValues(name, names);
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

// Prompts that take each of intercept's routes.
const prompts = [
  "fix it",
  "Write a function that sorts users by name and return JSON.",
  "Build a REST API in Go with authentication, and add a PostgreSQL database schema, then write integration tests, " +
    "and also deploy it with Docker, and document each endpoint in Markdown. It must return JSON and must not break the existing client.",
];

test.for(await listToolsets())("nothing in the toolset %s points to a tool outside it", { timeout: 120_000 }, async ([toolset, served]) => {
  const { client } = await connect(scratch, repository, { flags: ["--toolsets", toolset] });
  const said = { instructions: [client.getInstructions()] };
  for (const tool of (await client.listTools()).tools) {
    const { name, inputSchema } = tool;
    said[name] = [tool];
    for (const names of Object.values(parametersOf(inputSchema))) {
      for (const prompt of names.includes("prompt") ? prompts : [undefined]) {
        const args = goodArguments(inputSchema, names, { ...(await knownValues(name, names)), prompt });
        said[name].push(await client.callTool({ name, arguments: args }));
      }
    }
  }
  const pointers = Object.entries(said).flatMap(([by, texts]) => (JSON.stringify(texts).match(/loopllm_[a-z_]+/g) ?? []).map((to) => ({ by, to })));
  expect(pointers.length).toBeGreaterThanOrEqual(served.length);
  expect(pointers.filter(({ to }) => !served.includes(to))).toEqual([]);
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
