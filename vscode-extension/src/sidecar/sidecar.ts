// Keeps one sidecar running for the window.
import type { Board, Requests, TouchArgs } from "@loopllm/shared-schema";
import { setTimeout as delay } from "node:timers/promises";
import * as vscode from "vscode";
import { ResponseError } from "vscode-jsonrpc/node";
import type { SidecarState } from "../../shared/messages.ts";
import { messageOf } from "../../shared/text.ts";
import { Connection, type Answers } from "./connection.ts";
import type { Launch } from "./launch.ts";

const backOffMs = [250, 500, 1000, 2000, 4000];
/** A process that lived this long starts the back-off afresh. */
const healthyMs = 30_000;
const greetingPatienceMs = 30_000;

export class Sidecar implements vscode.Disposable {
  state: SidecarState = { phase: "starting" };
  private connection?: Connection;
  private supervision = new AbortController();
  private readonly stateChanged = new vscode.EventEmitter<void>();
  private readonly boardChanged = new vscode.EventEmitter<Board>();
  readonly onState = this.stateChanged.event;
  readonly onBoard = this.boardChanged.event;

  constructor(
    private readonly launch: () => Launch,
    private readonly answers: Answers,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  /** Starts the process, in place of any that is running. */
  start(): void {
    this.dispose();
    this.supervision = new AbortController();
    this.enter({ phase: vscode.workspace.isTrusted ? "starting" : "untrusted" });
    if (!vscode.workspace.isTrusted) return;
    const { signal } = this.supervision;
    this.supervise(signal).catch((error: unknown) => {
      if (signal.aborted) return;
      this.log.error(messageOf(error));
      this.enter({ phase: "failed", reason: messageOf(error) });
    });
  }

  /** Waits out a start, so that a command which activates the extension still works. */
  async request<Method extends keyof Requests>(method: Method, args: Requests[Method]["params"], token?: vscode.CancellationToken): Promise<Requests[Method]["result"]> {
    const connection = await this.ready();
    try {
      return await connection.request(method, args, token);
    } catch (error) {
      throw isRefusal(error) ? error : new Error("PromptLoop stopped before it could answer. Try again.", { cause: error });
    }
  }

  async ready(): Promise<Connection> {
    while (!this.connection) {
      if (this.state.phase === "failed") throw new Error(this.state.reason);
      if (this.state.phase === "untrusted") throw new Error("PromptLoop runs nothing until you trust this workspace.");
      await next(this.onState);
    }
    return this.connection;
  }

  /** A touch that is lost with its process is made up for by the next process's first look. */
  touch(args: TouchArgs): void {
    this.connection?.notify("project/touch", args).catch(() => undefined);
  }

  dispose(): void {
    this.supervision.abort();
  }

  private async supervise(signal: AbortSignal): Promise<void> {
    for (let deaths = 0; ; deaths++) {
      const started = Date.now();
      const reason = await this.serve(signal);
      signal.throwIfAborted();
      if (Date.now() - started > healthyMs) deaths = 0;
      const wait = backOffMs[deaths];
      if (wait === undefined) throw new Error(reason);
      this.log.warn(`${reason} Restarting in ${wait} ms.`);
      this.enter({ phase: "restarting" });
      await delay(wait, undefined, { signal });
    }
  }

  /** Runs one process to its end. It throws for what a restart would not cure. */
  private async serve(signal: AbortSignal): Promise<string> {
    const launch = this.launch();
    const connection = await Connection.open(launch, this.answers, (line) => {
      this.log.info(line);
    }).catch((error: unknown) => {
      throw new Error(`Cannot run ${launch.binary} (${messageOf(error)}).`, { cause: error });
    });
    try {
      signal.throwIfAborted();
      if (await greet(connection, launch, signal)) {
        signal.throwIfAborted();
        this.log.info(`Started ${launch.binary} ${launch.version} as process ${String(connection.pid)}.`);
        connection.on("project/changed", (board) => {
          if (this.connection === connection) this.boardChanged.fire(board);
        });
        this.enter({ phase: "ready" }, connection);
      }
      return await Promise.race([connection.ended, aborted(signal)]);
    } finally {
      connection.close();
    }
  }

  private enter(state: SidecarState, connection?: Connection): void {
    this.state = state;
    this.connection = connection;
    this.stateChanged.fire();
  }
}

/** Reports false if the process died first. */
async function greet(connection: Connection, { binary, version }: Launch, signal: AbortSignal): Promise<boolean> {
  const silence = delay(greetingPatienceMs, undefined, { signal, ref: false }).then(() => {
    throw new Error(`${binary} does not answer.`);
  });
  const greeting = connection.request("initialize", { version }).then(
    () => true,
    (error: unknown) => {
      if (isRefusal(error)) throw error;
      return false;
    },
  );
  return Promise.race([greeting, silence]);
}

/** Whether the sidecar itself sent the error. The library's codes for a broken pipe lie in this range. */
function isRefusal(error: unknown): boolean {
  return error instanceof ResponseError && (error.code < -32099 || error.code > -32096);
}

function aborted(signal: AbortSignal): Promise<string> {
  return new Promise((resolve) => {
    signal.addEventListener("abort", () => {
      resolve("Stopped.");
    });
  });
}

function next(event: vscode.Event<void>): Promise<void> {
  return new Promise((resolve) => {
    const listener = event(() => {
      listener.dispose();
      resolve();
    });
  });
}
