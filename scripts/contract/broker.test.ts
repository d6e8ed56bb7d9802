import { randomUUID } from "node:crypto";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { readSchema } from "../generate/schema.ts";
import { listTools } from "../support/agent.ts";
import { connectOnStdio, listBrokerTools, operate, register } from "../support/broker.ts";
import { Scratch } from "../support/scratch.ts";
import { badArguments, goodArguments } from "./arguments.ts";
import { troubledProject } from "./project.ts";
import { violations } from "./validate.ts";

const tools = await listBrokerTools();
const validated = new Set();
let scratch, repository, guest;

const policy = { write: { include: ["**"] }, create: { directories: ["."] }, checks: [{ id: "tests" }, { id: "docs" }] };
const setPhase = (phase) => operate(scratch.home, "task", "phase", "--task", "app", "--phase", phase);

beforeAll(async () => {
  scratch = new Scratch();
  repository = troubledProject(scratch);
  register(scratch, repository, "app", policy);
  guest = await connectOnStdio(scratch);
});
afterAll(() => scratch.remove());

// A new workspace and a new file, so that each call has something to work on.
async function realValues(name) {
  const path = `${randomUUID()}.txt`;
  repository.write({ [path]: "a sample\nof two lines\n" });
  setPhase("review");
  if (name !== "submit_review") setPhase("coding");
  const known = { repository_id: "app", task_id: "app", request_id: randomUUID(), path, base_ref: "HEAD", suite: "tests", prefix: path.slice(0, 8) };
  if (name === "workspace_open") return { ...known, mode: "inspect", write_grant: "" };
  const workspace = await guest.open(scratch, "app", name === "submit_review" ? "review" : "code");
  return {
    ...known,
    ...{ cursor: "", status_cursor: "", files_cursor: "", new_text: "change", new_path: `new/${path}`, verdict: "no-ship" },
    ...(name === "create_file" && { path: `new/${path}` }),
    workspace_token: workspace.token,
    expected_sha256: (await workspace.call("read", { path })).sha256,
  };
}

describe.for(tools)("$name", ({ name, inputSchema, outputSchema }) => {
  const parameters = { required: inputSchema.required ?? [], all: Object.keys(inputSchema.properties) };

  test.for(["required", "all"])("answers within its schema, given %s parameters", async (which) => {
    const args = goodArguments(inputSchema, parameters[which], await realValues(name));
    expect(violations(inputSchema, args)).toEqual([]);
    const reply = await guest.client.callTool({ name, arguments: args });
    expect(reply.isError, JSON.stringify(reply.content)).toBeFalsy();
    expect(violations(outputSchema, reply.structuredContent)).toEqual([]);
    expect(reply.content.map((part) => JSON.parse(part.text))).toEqual([reply.structuredContent]);
    expect(reply.content[0].text).not.toContain(scratch.home.path);
    validated.add(name);
  });

  test("refuses bad input, and names the parameter", async () => {
    for (const bad of badArguments(inputSchema, goodArguments(inputSchema, parameters.required, {}))) {
      const reply = await guest.client.callTool({ name, arguments: bad.args });
      expect(reply.isError, JSON.stringify(bad.args)).toBe(true);
      expect(reply.content[0].text).toMatch(new RegExp(`^invalid arguments.*${bad.name}`, "s"));
    }
  });
});

test("Repo MCP's tools keep their names and parameters, and none was skipped", () => {
  const shapes = tools.map(({ name, inputSchema }) => [name, Object.keys(inputSchema.properties).filter((key) => key !== "workspace_token").join(" ")]);
  expect(Object.fromEntries(shapes)).toEqual({
    service_info: "",
    repository_list: "",
    workspace_open: "repository_id task_id mode request_id write_grant",
    workspace_close: "request_id",
    repo_info: "status_cursor files_cursor",
    list_files: "prefix cursor",
    read: "path start_line max_lines cursor",
    search: "query prefix cursor",
    git_diff: "prefix base_ref cursor",
    edit: "path old_text new_text expected_sha256 request_id",
    create_file: "path content request_id",
    run_tests: "suite",
    delete_file: "path expected_sha256 request_id",
    rename_file: "path new_path expected_sha256 request_id",
    submit_review: "verdict summary findings reviewer request_id",
  });
  expect(validated).toEqual(new Set(tools.map((tool) => tool.name)));
});

test("the ordinary server has none of them", async () => {
  expect((await listTools("all")).filter((tool) => !tool.name.startsWith("loopllm_") || tool.inputSchema.properties?.workspace_token)).toEqual([]);
});

test("each of the operator's commands fits its schema", () => {
  const other = scratch.repository({ "a.txt": "a\n" }, "other");
  for (const [line, schema] of [
    ["repository add --repository other --repo .", "BrokerRepository"],
    ["task bind --repository other --task fix", "BrokerTask"],
    ["workspace grant --task fix", "BrokerGrant"],
    ["task phase --task fix --phase review", "BrokerTask"],
    ["review", "BrokerHandoff"],
    ["repository list", "BrokerCatalog"],
    ["repository resolve", "BrokerRepository"],
    ["repository disable --repository other", "BrokerRepository"],
    ["repository enable --repository other", "BrokerRepository"],
    ["task finish --task fix", "BrokerTask"],
    ["repository remove --repository other", "BrokerRepository"],
    ["token", "BrokerAccess"],
  ]) {
    expect(violations(readSchema(schema), operate(other, ...line.split(" "))), line).toEqual([]);
  }
  for (const line of ["task", "task nonsense", "task finish", "task finish --task fix"]) {
    const { status, stdout } = other.loopllm("broker", ...line.split(" "), "--json");
    expect([status, violations(readSchema("ErrorReport"), JSON.parse(stdout))], line).toEqual([2, []]);
  }
});
