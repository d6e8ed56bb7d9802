// Opens what a verdict points at.
import type { Verdict } from "@loopllm/shared-schema";
import { readFile, realpath } from "node:fs/promises";
import { basename } from "node:path";
import { stripVTControlCharacters } from "node:util";
import * as vscode from "vscode";
import type { Commands, InVerdict } from "../../shared/messages.ts";
import { contains } from "../paths.ts";
import type { Project } from "../projects.ts";
import type { Services } from "../services.ts";

export async function openFile({ projects }: Services, { root, path, line }: Commands["openFile"]): Promise<void> {
  const uri = await existingFile(await projects.find(root), path);
  if (!uri) throw new Error(`There is no ${path} in the working tree now.`);
  await vscode.commands.executeCommand("vscode.open", uri, at(line));
}

export async function openDiff(services: Services, args: Commands["openDiff"]): Promise<void> {
  const { sidecar, projects, documents } = services;
  const { path, line } = args;
  const project = await projects.find(args.root);
  const now = await existingFile(project, path);
  const { base } = await verdictOf(services, args);
  const { text } = await sidecar.request("file/base", { root: project.root, base, path });
  const before = documents.put(path, `${project.root}@${base}`, text);
  const title = `${basename(path)} (Base ↔ ${now ? "Working Tree" : "Deleted"})`;
  await vscode.commands.executeCommand("vscode.diff", before, now ?? documents.put(path, "deleted", ""), title, at(line));
}

/** A log lies outside the project, so its path is taken from the sidecar's verdict and never from the caller. */
export async function openCheckLog(services: Services, args: Commands["openCheckLog"]): Promise<void> {
  const log = (await verdictOf(services, args)).checks.find(({ name }) => name === args.check)?.log;
  const text = log ? await readFile(log, "utf8").catch(unlessMissing) : undefined;
  if (log === undefined || text === undefined) throw new Error(`The log of ${args.check} is no longer kept. Verify again for a new one.`);
  await vscode.window.showTextDocument(services.documents.put(`${args.check}.log`, log, stripVTControlCharacters(text)));
}

async function verdictOf({ sidecar, projects }: Services, { root, step }: InVerdict): Promise<Verdict> {
  const { board } = await projects.find(root);
  let { verdict } = board;
  if (step) {
    const { steps } = await ("loop" in step
      ? sidecar.request("loop/get", { root: board.root, id: step.loop })
      : sidecar.request("plan/setbacks", { root: board.root, id: step.plan, node: step.node }));
    verdict = steps[step.index]?.result;
  }
  if (!verdict) throw new Error("That verdict is no longer kept.");
  return verdict;
}

/** Nothing, if the file has been deleted. It refuses a path or a link that leaves the project. */
async function existingFile(project: Project, path: string): Promise<vscode.Uri | undefined> {
  const uri = project.uriOf(path);
  const real = uri && (await realpath(uri.fsPath).catch(unlessMissing));
  if (!uri || (real && !contains(project.root, real))) throw new Error(`The path ${path} leads outside the project.`);
  return real ? uri : undefined;
}

function unlessMissing(error: unknown): undefined {
  if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw error;
  return undefined;
}

function at(line = 0): vscode.TextDocumentShowOptions {
  return line > 0 ? { selection: new vscode.Range(line - 1, 0, line - 1, 0) } : {};
}
