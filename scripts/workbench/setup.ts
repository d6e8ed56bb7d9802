// Packages and installs the extension once, for every test file.
import { createVSIX } from "@vscode/vsce";
import { join } from "node:path";
import type { TestProject } from "vitest/node";
import { packageExtension, thisTarget } from "../extension/vsix.ts";
import { binary, Scratch } from "../support/scratch.ts";
import { installExtensions, missing } from "./server.ts";

declare module "vitest" {
  export interface ProvidedContext {
    extensions: string;
  }
}

export default async function setup(project: TestProject): Promise<() => Promise<void>> {
  if (missing && process.env.LOOPLLM_TEST_ALL) throw new Error(`${missing} is not installed`);
  const scratch = new Scratch();
  if (missing) {
    console.warn(`Skipping the workbench tests: ${missing} is not installed. docs/rpc.md says how to install it.`);
  } else {
    const ours = join(scratch.home.path, "loopllm.vsix");
    const model = join(scratch.home.path, "model.vsix");
    await packageExtension(binary, thisTarget, ours);
    await createVSIX({ cwd: join(import.meta.dirname, "model-extension"), packagePath: model, dependencies: false, allowMissingRepository: true, skipLicense: true });
    project.provide("extensions", installExtensions(scratch, ours, model));
  }
  return () => scratch.remove();
}
