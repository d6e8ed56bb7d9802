// How each state is worded and drawn, in the status bar and the views alike.
import type { Board } from "@loopllm/shared-schema";

export const notConsulted = "PromptLoop has not been consulted this session";

export const lights: Record<Board["light"], { label: string; icon: string }> = {
  none: { label: "No verdict", icon: "circle-large-outline" },
  running: { label: "Running", icon: "loading~spin" },
  stale: { label: "Stale", icon: "history" },
  verified: { label: "Verified", icon: "pass-filled" },
  failed: { label: "Failed", icon: "error" },
  needs_review: { label: "Needs review", icon: "warning" },
  unverified: { label: "Unverified", icon: "question" },
};

/** Whether the board's verdict is the one that its light shows. */
export function isFresh(board: Board): boolean {
  return board.light === board.verdict?.status;
}

export function ruleTitle(rule: string): string {
  return rule.charAt(0).toUpperCase() + rule.slice(1).replaceAll("_", " ");
}

export function percent(share: number): string {
  return `${Math.round(share * 100)}%`;
}
