import type { LoopCard, Verdict } from "@loopllm/shared-schema";
import type { VNode } from "preact";
import { score } from "../format.ts";

/** A loop's scores against its threshold, with a slot for each step of its budget. */
export function Trajectory({ card: { scores, threshold, budget }, statuses }: { card: LoopCard; statuses: Verdict["status"][] }): VNode {
  const slots = Math.max(budget, scores.length, 1);
  const x = (index: number): string => `${((index + 0.5) / slots) * 100}%`;
  const y = (value: number): string => `${(1 - value) * 100}%`;
  return (
    <figure class="trajectory">
      <svg role="img" aria-label={`Scores by step: ${scores.map(score).join(", ") || "none yet"}. The threshold is ${score(threshold)}.`}>
        <rect class="passing" width="100%" height={y(threshold)} />
        <line class="threshold" x1="0" x2="100%" y1={y(threshold)} y2={y(threshold)} />
        {scores.slice(1).map((value, index) => (
          <line key={index} class="path" x1={x(index)} y1={y(scores[index] ?? 0)} x2={x(index + 1)} y2={y(value)} />
        ))}
        {scores.map((value, index) => (
          <circle key={index} class={statuses[index]} cx={x(index)} cy={y(value)} r="4">
            <title>{`Step ${index + 1}: ${score(value)}`}</title>
          </circle>
        ))}
      </svg>
      <div class="budget" aria-hidden="true">
        {Array.from({ length: slots }, (_, index) => <span key={index} class={statuses[index] ?? "unspent"} />)}
      </div>
      <figcaption class="muted small">
        <span>{scores.length} of {budget} budgeted steps</span>
        <span class="threshold-key">Threshold {score(threshold)}</span>
      </figcaption>
    </figure>
  );
}
