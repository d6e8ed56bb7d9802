// Writes the TypeScript wire types and the tool reference. `make generate` runs it.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { projectRoot } from "../support/scratch.ts";
import { generatedFiles } from "./files.ts";

for (const [path, text] of Object.entries(await generatedFiles())) writeFileSync(join(projectRoot, path), text);
