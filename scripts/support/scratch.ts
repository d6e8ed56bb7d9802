// A throwaway HOME and real git repositories, for running the built binary.
import { execFileSync, spawnSync, type SpawnSyncReturns } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const projectRoot = fileURLToPath(new URL("../..", import.meta.url));
export const binary = join(projectRoot, "bin", "loopllm");

export type Environment = Record<string, string>;
export type Files = Record<string, string>;

/** Variables that lead back to real state, hide a runner's caches, or belong to the npx and Vitest above us. */
const callersOwn =
  /^(LOOPLLM_|GIT_|GH_|GITHUB_(API_URL|SERVER_URL|(ENTERPRISE_)?TOKEN)$|XDG_|npm_|VITEST|NODE_(ENV|OPTIONS)$|CARGO_TARGET_DIR$|PYTHONDONTWRITEBYTECODE$|CLAUDE_(PROJECT|CONFIG)_DIR$|(CODEX|COPILOT|GEMINI_CLI)_HOME$|APPDATA$|WORKSPACE_FOLDER_PATHS$)/;

function environmentFor(home: string): Environment {
  const inherited: Environment = {};
  for (const [name, value] of Object.entries(process.env)) {
    if (value !== undefined && !callersOwn.test(name)) inherited[name] = value;
  }
  const goFolders = execFileSync("go", ["env", "-json", "GOCACHE", "GOMODCACHE"], { encoding: "utf8" });
  return {
    // Toolchain managers find their installs through the home folder.
    RUSTUP_HOME: join(homedir(), ".rustup"),
    PYENV_ROOT: join(homedir(), ".pyenv"),
    ...inherited,
    ...(JSON.parse(goFolders) as Environment),
    PATH: [dirname(process.execPath), process.env.PATH].join(delimiter),
    HOME: home,
    USERPROFILE: home,
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_AUTHOR_NAME: "test",
    GIT_AUTHOR_EMAIL: "test@example.invalid",
    GIT_COMMITTER_NAME: "test",
    GIT_COMMITTER_EMAIL: "test@example.invalid",
    npm_config_update_notifier: "false",
  };
}

export class Folder {
  constructor(
    readonly path: string,
    readonly env: Environment,
  ) {
    mkdirSync(path, { recursive: true });
  }

  write(files: Files): void {
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(dirname(join(this.path, name)), { recursive: true });
      writeFileSync(join(this.path, name), text);
    }
  }

  git(...args: string[]): string {
    return execFileSync("git", args, { cwd: this.path, env: this.env, encoding: "utf8", stdio: "pipe" }).trim();
  }

  commit(): void {
    this.git("add", "--all");
    this.git("commit", "--allow-empty", "--message", "Save the work");
  }

  loopllm(...args: string[]): SpawnSyncReturns<string> {
    const result = spawnSync(binary, args, { cwd: this.path, env: this.env, encoding: "utf8" });
    if (result.error) throw new Error(`cannot run ${binary}; try make build`, { cause: result.error });
    return result;
  }

  /** Approves the checks and commits .loopllm.yml. Returns what `init` printed. */
  init(): string {
    const { status, stdout, stderr } = this.loopllm("init", "--yes");
    if (status !== 0) throw new Error(`loopllm init failed: ${stderr}`);
    this.commit();
    return stdout;
  }
}

export class Scratch {
  private readonly root = realpathSync(mkdtempSync(join(tmpdir(), "loopllm-")));
  private readonly closers: (() => Promise<void>)[] = [];
  readonly home = new Folder(join(this.root, "home"), environmentFor(join(this.root, "home")));

  folder(name: string): Folder {
    return new Folder(join(this.root, name), this.home.env);
  }

  repository(files: Files, name = "project"): Folder {
    const repository = this.folder(name);
    repository.git("init", "--initial-branch=main");
    repository.write(files);
    repository.commit();
    return repository;
  }

  beforeRemoval(close: () => Promise<void>): void {
    this.closers.push(close);
  }

  async remove(): Promise<void> {
    await Promise.allSettled(this.closers.map((close) => close()));
    rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  }
}
