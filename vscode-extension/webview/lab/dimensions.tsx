import type { PromptScore } from "@loopllm/shared-schema";
import type { VNode } from "preact";
import { percent } from "../../shared/looks.ts";
import { Meter } from "../controls.tsx";

const dimensions: { key: keyof PromptScore["dimensions"]; label: string; hint: string }[] = [
  { key: "specificity", label: "Specificity", hint: "It names files, symbols and values" },
  { key: "constraint_clarity", label: "Constraints", hint: "It says what should happen, and within what limits" },
  { key: "context_completeness", label: "Context", hint: "It says what happens now, and how to see that" },
  { key: "format_spec", label: "Acceptance", hint: "It gives a way to tell that the work is done" },
  { key: "ambiguity", label: "Ambiguity", hint: "It leaves things to guess. Lower is better" },
];

export function Dimensions({ values }: { values: PromptScore["dimensions"] }): VNode {
  return (
    <dl class="bars dimensions">
      {dimensions.map(({ key, label, hint }) => (
        <div key={key} title={hint}>
          <dt class="clip">{label}</dt>
          <dd>
            <Meter value={values[key]} tone={key === "ambiguity" ? "warning" : "info"} />
            <span class="figure">{percent(values[key])}</span>
          </dd>
        </div>
      ))}
    </dl>
  );
}
