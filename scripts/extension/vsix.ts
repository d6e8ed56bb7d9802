// Bundles the extension, and packs it with one platform's binary.
import { createVSIX } from "@vscode/vsce";
import { build, type BuildOptions } from "esbuild";
import { chmodSync, cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { projectRoot } from "../support/scratch.ts";

const source = join(projectRoot, "vscode-extension");
export const thisTarget = `${process.platform}-${process.arch}`;

/** `target` is VS Code's name for the platform, such as linux-x64. */
export async function packageExtension(binary: string, target: string, vsix: string): Promise<void> {
  const stage = mkdtempSync(join(tmpdir(), "loopllm-vsix-"));
  try {
    await bundle(join(stage, "dist"));
    for (const name of ["package.json", "README.md", "media"]) cpSync(join(source, name), join(stage, name), { recursive: true });
    for (const name of ["LICENSE", "CHANGELOG.md"]) cpSync(join(projectRoot, name), join(stage, name));
    const bundled = join(stage, "bin", target.startsWith("win32") ? "loopllm.exe" : "loopllm");
    cpSync(binary, bundled);
    chmodSync(bundled, 0o755);
    const binaryNotices = join(dirname(binary), "NOTICES.txt");
    if (existsSync(binaryNotices)) cpSync(binaryNotices, join(stage, "bin", "NOTICES.txt"));
    await createVSIX({ cwd: stage, target, packagePath: resolve(vsix), dependencies: false, allowMissingRepository: true, rewriteRelativeLinks: false });
  } finally {
    rmSync(stage, { recursive: true });
  }
}

async function bundle(outdir: string): Promise<void> {
  const common = { absWorkingDir: source, outdir, bundle: true, minify: true, metafile: true, legalComments: "none" } satisfies BuildOptions;
  const results = await Promise.all([
    build({ ...common, entryPoints: ["src/extension.ts"], platform: "node", target: "node20", external: ["vscode"], outExtension: { ".js": ".cjs" } }),
    build({ ...common, entryPoints: ["webview/main.tsx", "webview/main.css"], entryNames: "webview", target: "es2022", loader: { ".ttf": "file" } }),
  ]);
  writeFileSync(join(outdir, "NOTICES.txt"), notices(results.flatMap(({ metafile }) => Object.keys(metafile.inputs))));
}

/** The licences of the packages that were bundled. */
function notices(inputs: string[]): string {
  const folders = new Set(inputs.flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? []));
  return [...folders]
    .sort()
    .flatMap((folder) => [
      `======== ${folder.replace(/^.*node_modules\//, "")}`,
      ...readdirSync(join(source, folder))
        .filter((name) => /^licen[cs]e/i.test(name))
        .map((name) => readFileSync(join(source, folder, name), "utf8")),
    ])
    .join("\n\n");
}
