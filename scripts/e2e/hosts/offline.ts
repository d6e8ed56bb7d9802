// Runs a program with no network but loopback, and no environment but what it is given.
import { spawn, spawnSync } from "node:child_process";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import type { Environment } from "../../support/scratch.ts";

/** Each run has a network of its own, so one port serves them all. */
const port = 8080;
export const modelUrl = `http://127.0.0.1:${port}`;

const limitSeconds = 150;

/** The end of the first process in a PID namespace ends all the others. */
const namespaces = ["--net", "--pid", "--fork", "--kill-child", "--mount-proc"];
const raiseLoopback = ["sh", "-c", 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"', "sh"];

/** Words to put before a command: as root, in a user namespace, or through sudo. The command runs as the caller. */
function waysIn(): string[][] {
  const limited = ["timeout", "--signal=KILL", String(limitSeconds), "unshare", ...namespaces];
  return [
    [...limited, ...raiseLoopback],
    [...limited, "--map-current-user", "--keep-caps", ...raiseLoopback, "setpriv", "--inh-caps=-all", "--ambient-caps=-all"],
    ["sudo", "--non-interactive", ...limited, ...raiseLoopback, "setpriv", `--reuid=${process.getuid?.()}`, `--regid=${process.getgid?.()}`, "--clear-groups"],
  ];
}

/** Undefined where this user can make no namespace, as on macOS and Windows. */
export function findWayIn(): string[] | undefined {
  return waysIn().find(([program, ...args]) => spawnSync(program, [...args, "true"]).status === 0);
}

export interface Run {
  command: string[];
  cwd: string;
  env: Environment;
  /** The Unix socket that modelUrl leads to. */
  modelSocket: string;
}

/** Returns what the program printed, and throws if it fails. */
export async function runOffline([program, ...wayIn]: string[], { command, cwd, env, modelSocket }: Run): Promise<string> {
  const variables = Object.entries(env).map(([name, value]) => `${name}=${value}`);
  const relay = [process.execPath, join(import.meta.dirname, "relay.mjs"), String(port), modelSocket];
  const child = spawn(program, [...wayIn, "env", "-i", ...variables, ...relay, ...command], { cwd, stdio: ["ignore", "pipe", "pipe"] });
  const ended = new Promise((resolve, reject) => child.on("close", (code, signal) => resolve(code ?? signal)).on("error", reject));
  const [stdout, stderr, code] = await Promise.all([text(child.stdout), text(child.stderr), ended]);
  if (code !== 0) throw new Error(`${command.join(" ")} ended with ${code}\n${stdout}\n${stderr}`);
  return stdout + stderr;
}
