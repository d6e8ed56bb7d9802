// One `loopllm rpc` process, with the protocol's types on it.
import type { EditorRequests, Notifications, Requests } from "@loopllm/shared-schema";
import { spawn, type ChildProcessWithoutNullStreams } from "node:child_process";
import { once } from "node:events";
import { tmpdir } from "node:os";
import { createInterface } from "node:readline";
import { CancellationToken, createMessageConnection, ResponseError, type MessageConnection } from "vscode-jsonrpc/node";
import type { Launch } from "./launch.ts";

export type Answers = {
  [Method in keyof EditorRequests]: (args: EditorRequests[Method]["params"], token: CancellationToken) => Promise<EditorRequests[Method]["result"]>;
};

const requestCancelled = -32800;
const exitPatienceMs = 5000;

/** The person cancelled or declined, which needs no message. */
export function wasDeclined(error: unknown): boolean {
  return error instanceof ResponseError && error.code === requestCancelled;
}

export class Connection {
  private readonly rpc: MessageConnection;
  /** Resolves, with the reason, once the process has gone. */
  readonly ended: Promise<string>;

  static async open(launch: Launch, answers: Answers, log: (line: string) => void): Promise<Connection> {
    const child = spawn(launch.binary, ["rpc"], { cwd: tmpdir(), env: { ...process.env, ...launch.env }, windowsHide: true });
    await once(child, "spawn");
    return new Connection(child, answers, log);
  }

  private constructor(
    private readonly child: ChildProcessWithoutNullStreams,
    answers: Answers,
    log: (line: string) => void,
  ) {
    let lastWords = "";
    createInterface(child.stderr).on("line", (line) => {
      log(line);
      lastWords = line.trim() || lastWords;
    });
    this.rpc = createMessageConnection(child.stdout, child.stdin);
    this.ended = new Promise((resolve) => {
      child.once("close", (code, signal) => {
        resolve(`The loopllm process ended with ${signal ?? `exit code ${String(code)}`}. ${lastWords}`.trim());
        this.rpc.dispose();
      });
    });
    for (const [method, answer] of Object.entries(answers)) this.rpc.onRequest(method, answer as (args: unknown, token: CancellationToken) => Promise<unknown>);
    this.rpc.onError(([error]) => {
      log(error.message);
    });
    this.rpc.listen();
  }

  get pid(): number | undefined {
    return this.child.pid;
  }

  async request<Method extends keyof Requests>(method: Method, args: Requests[Method]["params"], token = CancellationToken.None): Promise<Requests[Method]["result"]> {
    return this.rpc.sendRequest(method, args, token);
  }

  async notify<Method extends keyof Notifications>(method: Method, args: Notifications[Method]["params"]): Promise<void> {
    return this.rpc.sendNotification(method, args);
  }

  on<Method extends keyof Notifications>(method: Method, listener: (args: Notifications[Method]["params"]) => void): void {
    this.rpc.onNotification(method, listener);
  }

  /** The end of its input asks the process to stop its checks and leave. */
  close(): void {
    this.child.stdin.end();
    setTimeout(() => this.child.kill("SIGKILL"), exitPatienceMs).unref();
  }
}
