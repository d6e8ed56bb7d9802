// What a workbench has started, read from Linux's /proc.
import { readdirSync, readFileSync } from "node:fs";

/** Empty for a process or a descriptor that has gone. */
function read(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, "utf8");
  } catch {
    return "";
  }
}

function list(path: string): string[] {
  try {
    return readdirSync(`/proc/${path}`);
  } catch {
    return [];
  }
}

export function descendants(pid: number): number[] {
  const children = list(`${pid}/task`).flatMap((task) => read(`${pid}/task/${task}/children`).split(" ").filter(Boolean).map(Number));
  return children.flatMap((child) => [child, ...descendants(child)]);
}

/** The processes under a server that run this command of the binary. */
export function running(server: number, command: "rpc" | "mcp-server"): number[] {
  return descendants(server).filter((pid) => read(`${pid}/cmdline`).includes(`loopllm\0${command}\0`));
}

export function inotifyWatches(pid: number): number {
  return list(`${pid}/fdinfo`).flatMap((fd) => read(`${pid}/fdinfo/${fd}`).match(/^inotify wd:/gm) ?? []).length;
}
