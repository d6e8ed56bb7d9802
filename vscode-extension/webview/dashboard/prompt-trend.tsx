import type { PromptStats } from "@loopllm/shared-schema";
import type { VNode } from "preact";
import { percent } from "../../shared/looks.ts";
import { run } from "../bridge.ts";
import { count } from "../format.ts";
import { Dimensions } from "../lab/dimensions.tsx";

const trends: Partial<Record<PromptStats["trend"], string>> = { improving: "Improving", stable: "Steady", declining: "Declining" };

export function PromptTrend({ stats }: { stats: PromptStats }): VNode {
  const { learning_curve: scores, avg_quality, trend } = stats;
  const x = (index: number): string => `${((index + 0.5) / scores.length) * 100}%`;
  const y = (value = 0): string => `${(1 - value) * 100}%`;
  return (
    <section aria-label="Prompt quality">
      <h2 class="heading">Prompt quality <span class="figure">{trends[trend]}</span></h2>
      {scores.length === 0 ? (
        <p class="inset muted">No prompt has been scored yet. <button class="link" onClick={run("showPromptLab", {})}>Open the Prompt Lab</button></p>
      ) : (
        <div class="inset">
          <svg class="curve info" role="img" aria-label={`Scores, oldest first: ${scores.map(percent).join(", ")}`}>
            <line class="mean" x1="0" x2="100%" y1={y(avg_quality)} y2={y(avg_quality)} />
            {scores.slice(1).map((value, index) => <line key={index} x1={x(index)} y1={y(scores[index])} x2={x(index + 1)} y2={y(value)} />)}
            {scores.map((value, index) => <circle key={index} cx={x(index)} cy={y(value)} r="2.5"><title>{percent(value)}</title></circle>)}
          </svg>
          <div class="axis muted small">
            <span>The last {count(scores.length, "prompt")}</span>
            <span class="threshold-key">Mean {percent(avg_quality)}</span>
          </div>
        </div>
      )}
    </section>
  );
}

export function PromptMeans({ stats }: { stats: PromptStats }): VNode {
  return (
    <section aria-label="Prompts by dimension">
      <h2 class="heading">Prompts by dimension</h2>
      <div class="inset"><Dimensions values={stats.dimension_averages} /></div>
    </section>
  );
}
