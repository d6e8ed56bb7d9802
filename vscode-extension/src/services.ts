import type * as vscode from "vscode";
import type { Documents } from "./documents.ts";
import type { Projects } from "./projects.ts";
import type { Sidecar } from "./sidecar/sidecar.ts";

/** What commands and views work with. */
export interface Services {
  extensionId: string;
  sidecar: Sidecar;
  projects: Projects;
  documents: Documents;
  log: vscode.LogOutputChannel;
}
