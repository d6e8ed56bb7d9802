// Each agent CLI: its own login, trust and telemetry settings, and how to drive it. Nothing here sets up loopllm.
import { join } from "node:path";
import { projectRoot, type Environment, type Files } from "../../support/scratch.ts";
import { modelUrl } from "./offline.ts";
import { anthropicMessages, geminiContent, openaiChat, openaiResponses, type Move, type Protocol } from "./protocols.ts";

const installed = join(projectRoot, ".tools", "agent-clis", "node_modules");
const dummyKey = "dummy";

export interface Host {
  /** As `install-mcp --ide` names it. */
  name: string;
  program: string;
  file: string;
  /** Whether a run without a terminal prints a hook's notice. */
  printsNotices: boolean;
  protocol: Protocol;
  /** Its login to the scripted model. */
  env: Environment;
  /** Files in the home folder. */
  settings: (project: string) => Files;
  /** The arguments for one turn without a terminal. */
  turn: (prompt: string) => string[];
  shell: (command: string) => Move;
  tool: (name: string, args: object) => Move;
}

const claudeCode: Host = {
  name: "claude-code",
  program: "claude",
  // Only its install script would link the package's own bin to this.
  file: join(installed, "@anthropic-ai", `claude-code-linux-${process.arch}`, "claude"),
  printsNotices: true,
  protocol: anthropicMessages,
  env: { ANTHROPIC_BASE_URL: modelUrl, ANTHROPIC_API_KEY: dummyKey, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" },
  settings: () => ({ ".claude/settings.json": "{}\n" }),
  turn: (prompt) => ["-p", prompt, "--permission-mode", "default", "--output-format", "stream-json", "--verbose", "--allowedTools", "mcp__loopllm", "Bash"],
  shell: (command) => ({ call: "Bash", args: { command } }),
  tool: (name, args) => ({ call: `mcp__loopllm__${name}`, args }),
};

const codex: Host = {
  name: "codex",
  program: "codex",
  file: join(installed, ".bin", "codex"),
  printsNotices: false,
  protocol: openaiResponses,
  env: { SCRIPTED_KEY: dummyKey },
  settings: (project) => ({
    ".codex/config.toml": `model = "scripted"
model_provider = "scripted"
check_for_update_on_startup = false

[analytics]
enabled = false

[model_providers.scripted]
name = "scripted"
base_url = "${modelUrl}/v1"
wire_api = "responses"
env_key = "SCRIPTED_KEY"

[projects.${JSON.stringify(project)}]
trust_level = "trusted"
`,
  }),
  // The first flag stands in for a person who approves the hooks with /hooks.
  turn: (prompt) => ["exec", "--dangerously-bypass-hook-trust", "--sandbox", "danger-full-access", prompt],
  shell: (cmd) => ({ call: "exec_command", args: { cmd, login: false } }),
  tool: (name, args) => ({ call: name, namespace: "mcp__loopllm", args }),
};

const gemini: Host = {
  name: "gemini",
  program: "gemini",
  file: join(installed, ".bin", "gemini"),
  printsNotices: true,
  protocol: geminiContent,
  env: { GOOGLE_GEMINI_BASE_URL: modelUrl, GEMINI_API_KEY: dummyKey, GEMINI_MODEL: "gemini-2.5-flash" },
  settings: (project) => ({
    ".gemini/settings.json": JSON.stringify({
      security: { auth: { selectedType: "gemini-api-key" } },
      privacy: { usageStatisticsEnabled: false },
      telemetry: { enabled: false },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
    }),
    ".gemini/trustedFolders.json": JSON.stringify({ [project]: "TRUST_FOLDER" }),
  }),
  turn: (prompt) => ["--approval-mode", "yolo", "-p", prompt],
  shell: (command) => ({ call: "run_shell_command", args: { command } }),
  tool: (name, args) => ({ call: `mcp_loopllm_${name}`, args }),
};

const copilot: Host = {
  name: "copilot",
  program: "copilot",
  file: join(installed, ".bin", "copilot"),
  printsNotices: true,
  protocol: openaiChat,
  env: {
    COPILOT_OFFLINE: "true",
    COPILOT_AUTO_UPDATE: "false",
    COPILOT_PROVIDER_BASE_URL: `${modelUrl}/v1`,
    COPILOT_PROVIDER_API_KEY: dummyKey,
    COPILOT_MODEL: "scripted",
  },
  settings: (project) => ({ ".copilot/config.json": JSON.stringify({ trustedFolders: [project] }) }),
  turn: (prompt) => ["-p", prompt, "--allow-all-tools"],
  shell: (command) => ({ call: "bash", args: { command, description: "Edit the code" } }),
  tool: (name, args) => ({ call: `loopllm-${name}`, args }),
};

/** In the order in which `init` offers them as the critic. */
export const hosts = [claudeCode, codex, gemini, copilot];
