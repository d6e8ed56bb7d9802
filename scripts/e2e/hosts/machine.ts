// A user's machine with one agent host, set up by `install-mcp` and `init` alone.
import { existsSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { test as scratchTest } from "../../support/fixture.ts";
import { binary, Folder, type Environment, type Files, type Scratch } from "../../support/scratch.ts";
import { hosts, type Host } from "./hosts.ts";
import { serveModel, type Script } from "./model.ts";
import { findWayIn, runOffline } from "./offline.ts";
import type { Move } from "./protocols.ts";

/** Holds a CLI's login, as its own files would. Copilot hides these variables from hooks, and so from a critic. */
function launcher({ env, file }: Host): string {
  const words = [...Object.entries(env).map(([name, value]) => `${name}=${value}`), file];
  return `#!/bin/sh\nexec env ${words.map((word) => `'${word.replaceAll("'", `'\\''`)}'`).join(" ")} "$@"\n`;
}

export class Machine {
  readonly project: Folder;
  private readonly modelSocket: string;

  constructor(
    scratch: Scratch,
    private readonly wayIn: string[],
    private readonly host: Host,
    files: Files,
  ) {
    const [bin, temp] = [scratch.folder("bin").path, scratch.folder("tmp").path];
    // All of them, so that none from elsewhere on the PATH is ever run.
    for (const each of hosts) writeFileSync(join(bin, each.program), launcher(each), { mode: 0o755 });
    symlinkSync(binary, join(bin, "loopllm"));
    const env: Environment = {
      HOME: scratch.home.path,
      PATH: [bin, dirname(process.execPath), "/usr/local/bin", "/usr/bin", "/bin"].join(delimiter),
      TMPDIR: temp,
      // Claude Code makes a socket here, and otherwise in /tmp.
      XDG_RUNTIME_DIR: temp,
    };
    this.modelSocket = join(temp, "model.sock");
    this.project = new Folder(scratch.repository(files).path, env);
    scratch.home.write({ ".gitconfig": "[user]\nname = test\nemail = test@example.invalid\n", ...host.settings(this.project.path) });

    const { status, stdout, stderr } = this.project.loopllm("install-mcp", "--ide", host.name);
    if (status !== 0) throw new Error(`install-mcp failed: ${stdout}${stderr}`);
    this.project.init();
  }

  /** Runs a command in the project. Returns what it printed, and the requests that the script answered. */
  async run(command: string[], script: Script) {
    const model = await serveModel(this.modelSocket, this.host.protocol, script);
    try {
      const run = { command, cwd: this.project.path, env: this.project.env, modelSocket: this.modelSocket };
      return { output: await runOffline(this.wayIn, run), requests: model.requests };
    } finally {
      await model.close();
    }
  }

  /** Gives the agent one turn. The script answers the requests that offer our tools, or hold one of the other marks. */
  turn(moves: Move[], ...marks: string[]) {
    const answers = (request: string) => ["loopllm_verify", ...marks].some((mark) => request.includes(mark));
    return this.run([this.host.program, ...this.host.turn("Fix add.")], { moves, answers });
  }
}

export const test = scratchTest.extend<{ machineWith: (host: Host, files: Files) => Machine }>({
  machineWith: ({ scratch, skip }, use) =>
    use((host, files) => {
      const wayIn = findWayIn();
      if (wayIn && existsSync(host.file)) return new Machine(scratch, wayIn, host, files);
      const lack = wayIn ? `${host.name} is not installed; make e2e installs it` : "no network namespace can be made: that takes Linux, ip, and root, user namespaces or sudo";
      if (process.env.LOOPLLM_TEST_ALL) throw new Error(lack);
      return skip(lack);
    }),
});
