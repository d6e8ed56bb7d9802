// Usage: main.ts BINARY FOLDER [TARGET]. The target is this machine's unless it is given.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import manifest from "../../vscode-extension/package.json" with { type: "json" };
import { packageExtension, thisTarget } from "./vsix.ts";

const [binary, folder, target = thisTarget] = process.argv.slice(2);
if (!binary || !folder) throw new Error("usage: main.ts BINARY FOLDER [TARGET]");
mkdirSync(folder, { recursive: true });
await packageExtension(binary, target, join(folder, `${manifest.name}-${manifest.version}-${target}.vsix`));
