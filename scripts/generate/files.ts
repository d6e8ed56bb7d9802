import { execFileSync } from "node:child_process";
import { listTools, listToolsets } from "../support/agent.ts";
import { listBrokerTools } from "../support/broker.ts";
import { binary, type Files } from "../support/scratch.ts";
import { renderBrokerReference, renderReference } from "./reference.ts";
import type { ToolSchemas } from "./schema.ts";
import { renderTypes, type MethodTables } from "./typescript.ts";

/** What each generated file should hold, by its path in the project. */
export async function generatedFiles(): Promise<Files> {
  const tools = (await listTools("all")) as unknown as ToolSchemas[];
  const methods = JSON.parse(execFileSync(binary, ["rpc", "--methods"], { encoding: "utf8" })) as MethodTables;
  const brokerTools = (await listBrokerTools()) as unknown as ToolSchemas[];
  return {
    "shared-schema/generated/types.ts": renderTypes({ Tools: tools, BrokerTools: brokerTools }, methods),
    "docs/tools.md": renderReference(tools, await listToolsets()),
    "docs/broker-tools.md": renderBrokerReference(brokerTools),
  };
}
