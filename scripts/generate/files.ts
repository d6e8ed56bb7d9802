import { execFileSync } from "node:child_process";
import { listTools, listToolsets } from "../support/agent.ts";
import { binary, type Files } from "../support/scratch.ts";
import { renderReference } from "./reference.ts";
import type { ToolSchemas } from "./schema.ts";
import { renderTypes, type MethodTables } from "./typescript.ts";

/** What each generated file should hold, by its path in the project. */
export async function generatedFiles(): Promise<Files> {
  const tools = (await listTools("all")) as unknown as ToolSchemas[];
  const methods = JSON.parse(execFileSync(binary, ["rpc", "--methods"], { encoding: "utf8" })) as MethodTables;
  return { "shared-schema/generated/types.ts": renderTypes(tools, methods), "docs/tools.md": renderReference(tools, await listToolsets()) };
}
