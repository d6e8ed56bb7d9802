import type { TaskTypeSteps } from "@loopllm/shared-schema";
import type { VNode } from "preact";
import { Meter } from "../controls.tsx";
import { count } from "../format.ts";

export function TaskTypes({ taskTypes }: { taskTypes: TaskTypeSteps[] }): VNode {
  const longest = Math.max(1, ...taskTypes.map(({ mean_steps }) => mean_steps));
  return (
    <section aria-label="Steps by task type">
      <h2 class="heading">Steps by task type</h2>
      {taskTypes.length === 0 && <p class="inset muted">No loop has ended yet.</p>}
      <dl class="inset bars">
        {taskTypes.map(({ task_type, episodes, converged, mean_steps }) => {
          const record = `${converged.toLocaleString()} of ${count(episodes, "loop")} reached the goal`;
          return (
            <div key={task_type} title={`${task_type}: ${record}`}>
              <dt class="clip">{task_type}</dt>
              <dd>
                <Meter value={mean_steps / longest} tone="info" />
                <span class="figure">{mean_steps.toFixed(1)}</span>
                <span class="unseen">steps on average; {record}</span>
              </dd>
            </div>
          );
        })}
      </dl>
    </section>
  );
}
