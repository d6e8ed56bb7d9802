import { listTools, listToolsets } from "../support/agent.ts";
import type { Files } from "../support/scratch.ts";
import { renderReference } from "./reference.ts";
import type { ToolSchemas } from "./schema.ts";
import { renderTypes } from "./typescript.ts";

/** What each generated file should hold, by its path in the project. */
export async function generatedFiles(): Promise<Files> {
  const tools = (await listTools("all")) as unknown as ToolSchemas[];
  return { "shared-schema/generated/types.ts": renderTypes(tools), "docs/tools.md": renderReference(tools, await listToolsets()) };
}
