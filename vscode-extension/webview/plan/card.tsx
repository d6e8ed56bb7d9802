// How a node is worded and drawn.
import type { PlanNode } from "@loopllm/shared-schema";
import type { VNode } from "preact";
import { Icon } from "../controls.tsx";
import { count, dotted } from "../format.ts";

/** A plan's nodes by id, in dependency order. */
export type Nodes = Map<string, PlanNode>;

export const passedOn: Record<NonNullable<PlanNode["evidence"]>, string> = {
  checks: "Verified",
  some_checks: "Passed its own checks",
  no_change: "Passed with no change",
  text: "Passed on its text",
  self_report: "Passed on the agent's word",
  imported: "Imported as done",
};

const looks: Record<PlanNode["state"], { icon: string; tone: string; label: string }> = {
  pending: { icon: "lock-small", tone: "none", label: "Waiting" },
  ready: { icon: "circle-large-outline", tone: "none", label: "Ready" },
  running: { icon: "play-circle", tone: "running", label: "Running" },
  failed: { icon: "error", tone: "failed", label: "Failed" },
  verified: { icon: "pass", tone: "none", label: "Passed" },
  skipped: { icon: "debug-step-over", tone: "none", label: "Skipped" },
};

export function lookOf({ state, status }: PlanNode): (typeof looks)["ready"] {
  return state === "verified" && status === "verified" ? { icon: "pass-filled", tone: "verified", label: "Verified" } : looks[state];
}

export function titleOf({ title = "", id = "" }: PlanNode): string {
  return title || id;
}

export function waitsFor({ dependencies = [] }: PlanNode, nodes: Nodes): PlanNode[] {
  return dependencies.flatMap((id) => nodes.get(id) ?? []).filter(({ state }) => state !== "verified" && state !== "skipped");
}

export function attemptsOf({ attempts_used, max_attempts }: PlanNode): string {
  return `${attempts_used} of ${count(max_attempts ?? attempts_used, "attempt")}`;
}

function captionOf(node: PlanNode, nodes: Nodes): string {
  if (node.state === "skipped") return "Skipped by a person";
  if (node.evidence) return dotted(passedOn[node.evidence], node.attempts_used > 1 && `attempt ${node.attempts_used}`);
  const [first, ...more] = waitsFor(node, nodes);
  if (first) return `Waits for ${titleOf(first)}${more.length > 0 ? ` and ${more.length.toLocaleString()} more` : ""}`;
  return dotted(node.agent, node.attempts_used > 0 && attemptsOf(node));
}

export function Card({ node, nodes, onOpen }: { node: PlanNode; nodes: Nodes; onOpen: (id?: string) => void }): VNode {
  const { icon, tone, label } = lookOf(node);
  return (
    <li>
      <button
        class={`card ${tone}`}
        data-node={node.id}
        title={titleOf(node)}
        onClick={() => {
          onOpen(node.id);
        }}
      >
        <Icon name={icon} tone="toned" label={label} />
        <span class="grow">
          <span class="goal">{titleOf(node)}</span>
          <span class="goal muted small">{captionOf(node, nodes)}</span>
        </span>
      </button>
    </li>
  );
}
