// What the extension and its webviews say to each other.
import type { Board, Requests } from "@loopllm/shared-schema";

export const viewIds = ["loopllm.loopMonitor", "loopllm.promptLab", "loopllm.dashboard"] as const;
export type ViewId = (typeof viewIds)[number];

/** The requests that a webview may put to the sidecar. Only a rating changes anything. */
export const queries = ["loop/get", "plan/get", "plan/setbacks", "dashboard/get", "episodes/search", "prompt/score", "prompt/rate"] as const satisfies (keyof Requests)[];
export type Query = (typeof queries)[number];

/** Without a root, a command is about the current project. */
export interface InProject {
  root?: string;
}

export interface InPlan {
  plan: string;
  node: string;
}

/** Names the verdict of a loop's step or a node's setback, counted from 0, or else the project's last one. */
export interface InVerdict extends InProject {
  step?: ({ loop: string } | InPlan) & { index: number };
}

/** Each command's argument, by its id without `loopllm.`. */
export interface Commands {
  verify: InProject;
  approveChecks: InProject;
  acceptFinding: InProject & { id?: string };
  exportAudit: InProject;
  pauseHooks: InProject;
  resumeHooks: InProject;
  switchProject: InProject;
  openFile: InProject & { path: string; line?: number };
  openDiff: InVerdict & { path: string; line?: number };
  openCheckLog: InVerdict & { check: string };
  retryNode: InProject & InPlan;
  skipNode: InProject & InPlan;
  scoreSelection: InProject;
  copyPrompt: { text: string };
  setUpAgent: InProject;
  chooseCritic: InProject;
  showMonitor: InProject;
  showPromptLab: InProject;
  showDashboard: InProject;
  refreshStats: InProject;
  getStarted: InProject;
  restart: InProject;
  showLog: InProject;
  openSettings: InProject;
  openFolder: InProject;
  manageTrust: InProject;
  initRepository: InProject;
}

export type SidecarState = { phase: "untrusted" | "starting" | "restarting" | "ready" } | { phase: "failed"; reason: string };

export interface NamedBoard {
  name: string;
  board: Board;
}

export interface WindowState {
  sidecar: SidecarState;
  projects: NamedBoard[];
  /** The root of the project that the views and the status bar show. */
  current?: string;
  /** Some folder has not answered yet. */
  opening: boolean;
  unopened: { name: string; reason: string }[];
  /** Rises when the person asks for a refresh. */
  refreshes: number;
}

export type ToView =
  | { type: "state"; state: WindowState }
  | { type: "result"; id: number; result: unknown }
  | { type: "error"; id: number; message: string };

export type FromView =
  | { type: "ready" }
  | { type: "command"; name: keyof Commands; args: Commands[keyof Commands] }
  | { type: "query"; id: number; method: Query; args: Requests[Query]["params"] };
