import { Client as OlderClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { JSONRPCMessageSchema, ListRootsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { pathToFileURL } from "node:url";
import { expect } from "vitest";
import { connect } from "../support/agent.ts";
import { test } from "../support/fixture.ts";
import { binary } from "../support/scratch.ts";
import { broken, config, fixed, quickProject } from "./quick-project.ts";

const awkwardName = "my projé #1";

async function expectWholeLoop(call, repository) {
  const { session_id, root } = await call("loopllm_loop_start", { goal: "Mend the state" });
  expect(root).toBe(repository.path);
  expect(await call("loopllm_loop_step", { session_id, step_output: "All tests pass." })).toMatchObject({ status: "failed" });
  repository.write(fixed);
  expect(await call("loopllm_loop_step", { session_id, step_output: "Mended." })).toMatchObject({ status: "verified" });
  expect(await call("loopllm_loop_end", { session_id })).toMatchObject({ converged: true, steps_run: 2 });
  expect(await call("loopllm_recall", { query: "mend" })).toMatchObject({ count: 1 });
}

test.for(["2025-11-25", "2026-07-28"])("revision %s runs a loop in the client's root", async (revision, { scratch }) => {
  const repository = quickProject(scratch, broken, awkwardName);
  const agent = await connect(scratch, scratch.home, { revision, roots: [repository.path] });
  expect(agent.client.getNegotiatedProtocolVersion()).toBe(revision);
  await expectWholeLoop(agent.call, repository);
});

test("the 1.x SDK runs a loop in the client's root", async ({ scratch }) => {
  const repository = quickProject(scratch, broken, awkwardName);
  const client = new OlderClient({ name: "scripted-agent", version: "1" }, { capabilities: { roots: {} } });
  client.setRequestHandler(ListRootsRequestSchema, () => ({ roots: [{ uri: pathToFileURL(repository.path).href }] }));
  scratch.beforeRemoval(() => client.close());
  await client.connect(new StdioClientTransport({ command: binary, args: ["mcp-server"], cwd: scratch.home.path, env: scratch.home.env }));
  await client.listTools(); // from here on, the client validates results
  await expectWholeLoop(async (name, args) => (await client.callTool({ name, arguments: args })).structuredContent, repository);
});

// By hand, because the official clients pass over lines that are not protocol.
test("stdout holds only protocol, and a check cannot read the client's messages", async ({ scratch }) => {
  const noisy = `console.log("noise"); console.error("noise"); process.exitCode = require("fs").readFileSync(0).length;`;
  const repository = scratch.repository({ ...config({ name: "noisy", kind: "command", run: "node noisy.cjs" }), "noisy.cjs": noisy });
  repository.init();
  const server = spawn(binary, ["mcp-server"], { cwd: repository.path, env: repository.env });
  scratch.beforeRemoval(async () => server.kill());
  let stdout = "";
  server.stdout.on("data", (chunk) => (stdout += chunk));
  const send = (message) => server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const ask = (id, method, params) => {
    send({ id, method, params });
    return expect.poll(() => stdout).toContain(`"id":${id}`);
  };

  await ask(1, "initialize", { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "by-hand", version: "1" } });
  send({ method: "notifications/initialized" });
  await ask(2, "tools/call", { name: "loopllm_verify", arguments: {} });
  await ask(3, "tools/call", { name: "loopllm_loop_status", arguments: { session_id: "unknown" } });
  server.stdin.end();
  expect(await once(server, "close")).toEqual([0, null]);

  expect(stdout.split("\n").slice(0, -1).map((line) => JSONRPCMessageSchema.parse(JSON.parse(line)))).toMatchObject([
    { id: 1, result: { protocolVersion: "2025-11-25" } },
    { id: 2, result: { structuredContent: { status: "verified" } } },
    { id: 3, result: { isError: true } },
  ]);
  expect(stdout.at(-1)).toBe("\n");
});
