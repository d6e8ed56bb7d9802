// The official MCP client, connected to the built binary's broker.
import { Client, StreamableHTTPClientTransport, type Tool } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import type { BrokerAccess, BrokerGrant, BrokerOpenArgs, BrokerTools } from "../../shared-schema/generated/types.ts";
import { binary, Scratch, type Folder } from "./scratch.ts";

type Revision = "2025-11-25" | "2026-07-28";
type Arguments<Name extends keyof BrokerTools> = Omit<BrokerTools[Name]["args"], "workspace_token">;

/** Runs one of the operator's commands, and returns its JSON. */
export function operate(folder: Folder, ...args: string[]): unknown {
  const { status, stdout, stderr } = folder.loopllm("broker", ...args, "--json");
  if (status !== 0) throw new Error(`loopllm broker ${args.join(" ")} failed: ${stderr}`);
  return JSON.parse(stdout);
}

/** Registers a checkout and binds a task, both under one id. */
export function register(scratch: Scratch, repository: Folder, id: string, policy: object = {}): void {
  scratch.home.write({ [`${id}.json`]: JSON.stringify({ version: 2, ...policy }) });
  operate(scratch.home, "repository", "add", "--repository", id, "--repo", repository.path, "--policy", `${id}.json`);
  operate(scratch.home, "task", "bind", "--repository", id, "--task", id);
}

/** A client, with or without a workspace. */
export class Guest {
  constructor(
    readonly client: Client,
    readonly token?: string,
  ) {}

  /** Returns the structured result, and throws the tool's words if it declines. */
  async call<Name extends keyof BrokerTools>(name: Name, args?: Arguments<Name>): Promise<BrokerTools[Name]["result"]> {
    const reply = await this.client.callTool({ name, arguments: { workspace_token: this.token, ...args } });
    if (reply.isError) throw new Error(reply.content.map((part) => (part.type === "text" ? part.text : "")).join(""));
    return reply.structuredContent as BrokerTools[Name]["result"];
  }

  /** Opens the task that `register` bound. For the code mode it has the operator issue a grant. */
  async open(scratch: Scratch, id: string, mode: BrokerOpenArgs["mode"]): Promise<Guest> {
    const grant = mode === "code" ? { write_grant: (operate(scratch.home, "workspace", "grant", "--task", id) as BrokerGrant).write_grant } : {};
    const opened = await new Guest(this.client).call("workspace_open", { repository_id: id, task_id: id, mode, request_id: randomUUID(), ...grant });
    return new Guest(this.client, opened.workspace_token);
  }
}

function newClient(scratch: Scratch, revision: Revision): Client {
  const client = new Client({ name: "scripted-guest", version: "1" }, { versionNegotiation: { mode: revision === "2025-11-25" ? "legacy" : { pin: revision } } });
  scratch.beforeRemoval(() => client.close());
  return client;
}

export interface Server {
  url: string;
  token: string;
  connect(revision?: Revision): Promise<Guest>;
  /** As `kill -9` does. */
  kill(): Promise<void>;
}

/** Starts a broker on a free port. It is killed when the scratch space is removed. */
export async function serve(scratch: Scratch, ...flags: string[]): Promise<Server> {
  const server = spawn(binary, ["broker", "serve", "--port", "0", ...flags], { cwd: scratch.home.path, env: scratch.home.env, stdio: ["ignore", "pipe", "inherit"] });
  const exited = once(server, "exit");
  const kill = async () => {
    server.kill("SIGKILL");
    await exited;
  };
  scratch.beforeRemoval(kill);
  const url = /http:\S+/.exec(String(await Promise.race([once(server.stdout, "data"), exited])))?.[0];
  if (!url) throw new Error("the broker did not start");
  const { token = "" } = operate(scratch.home, "token") as BrokerAccess;
  return {
    url,
    token,
    kill,
    async connect(revision = "2026-07-28") {
      const client = newClient(scratch, revision);
      await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers: { Authorization: `Bearer ${token}` } } }));
      return new Guest(client);
    },
  };
}

export async function connectOnStdio(scratch: Scratch, launch = { command: binary, args: ["broker", "serve", "--stdio"] }): Promise<Guest> {
  const client = newClient(scratch, "2026-07-28");
  await client.connect(new StdioClientTransport({ command: launch.command, args: launch.args, cwd: scratch.home.path, env: scratch.home.env }));
  return new Guest(client);
}

export async function listBrokerTools(): Promise<Tool[]> {
  const scratch = new Scratch();
  try {
    return (await (await connectOnStdio(scratch)).client.listTools()).tools;
  } finally {
    await scratch.remove();
  }
}
