// The official MCP client, connected to the built binary.
import { Client, type CallToolRequestOptions, type ElicitResult, type Tool } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { execFileSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import type { Tools } from "../../shared-schema/generated/types.ts";
import { binary, Scratch, type Environment, type Folder } from "./scratch.ts";

export interface Host {
  revision?: "2025-11-25" | "2026-07-28";
  flags?: string[];
  /** Replaces the folder's environment. */
  env?: Environment;
  roots?: string[];
  /** The host's model, offered through sampling. It gets the request as JSON. */
  model?: (request: string) => string | Promise<string>;
  /** The person, reached through elicitation. They get the names of the form's fields. */
  person?: (fields: string[]) => ElicitResult | Promise<ElicitResult>;
  /** Sent as `_meta` with every call. */
  meta?: Record<string, unknown>;
}

export interface Agent {
  client: Client;
  serverPid: number | null;
  /** Returns the structured result, and throws if the tool declines. */
  call<Name extends keyof Tools>(name: Name, args: Tools[Name]["args"], options?: CallToolRequestOptions): Promise<Tools[Name]["result"]>;
}

/** Starts a server in a folder. It is closed when the scratch space is removed. */
export async function connect(scratch: Scratch, folder: Folder, host: Host = {}): Promise<Agent> {
  const { revision = "2026-07-28", flags = [], env = folder.env, roots, model, person, meta } = host;
  const capabilities = { ...(roots && { roots: {} }), ...(model && { sampling: {} }), ...(person && { elicitation: {} }) };
  const client = new Client(
    { name: "scripted-agent", version: "1" },
    { capabilities, versionNegotiation: { mode: revision === "2025-11-25" ? "legacy" : { pin: revision } } },
  );
  if (roots) client.setRequestHandler("roots/list", () => ({ roots: roots.map((root) => ({ uri: pathToFileURL(root).href })) }));
  if (model) {
    client.setRequestHandler("sampling/createMessage", async (request) => ({
      model: "host-model",
      role: "assistant",
      content: { type: "text", text: await model(JSON.stringify(request.params)) },
    }));
  }
  if (person) {
    client.setRequestHandler("elicitation/create", ({ params }) => person("requestedSchema" in params ? Object.keys(params.requestedSchema.properties) : []));
  }
  const transport = new StdioClientTransport({ command: binary, args: ["mcp-server", ...flags], cwd: folder.path, env });
  scratch.beforeRemoval(() => client.close());
  await client.connect(transport);
  return {
    client,
    serverPid: transport.pid,
    async call(name, args, options) {
      const reply = await client.callTool({ name, arguments: { ...args }, _meta: meta }, options);
      if (reply.isError) throw new Error(`${name} declined: ${JSON.stringify(reply.content)}`);
      return reply.structuredContent as Tools[typeof name]["result"];
    },
  };
}

export async function listTools(toolsets = "default"): Promise<Tool[]> {
  const scratch = new Scratch();
  try {
    const { client } = await connect(scratch, scratch.home, { flags: ["--toolsets", toolsets] });
    return (await client.listTools()).tools;
  } finally {
    await scratch.remove();
  }
}

/** The names of each toolset's tools, the default list first. */
export async function listToolsets(): Promise<[toolset: string, tools: string[]][]> {
  const help = execFileSync(binary, ["mcp-server", "--help"], { encoding: "utf8" });
  const names = /NAMES: ([a-z, ]+) \(/.exec(help)?.[1]?.split(", ");
  if (!names) throw new Error("mcp-server --help lists no toolsets");
  return Promise.all(names.filter((name) => name !== "all").map(async (name) => [name, (await listTools(name)).map((tool) => tool.name)]));
}
