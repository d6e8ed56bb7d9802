import type { PromptScore } from "@loopllm/shared-schema";
import type { ComponentChildren, VNode } from "preact";
import { percent } from "../../shared/looks.ts";
import { Icon } from "../controls.tsx";
import { count, dotted } from "../format.ts";
import { Dimensions } from "./dimensions.tsx";

const gradeTones: Partial<Record<string, string>> = { A: "verified", B: "verified", C: "info", D: "warning", F: "failed" };

/** All that the gauge says of a prompt. Its children are what can be done with it. */
export function Reading({ score, children }: { score: PromptScore; children: ComponentChildren }): VNode {
  const { suggestions, issues, questions } = score;
  return (
    <div class="reading">
      <div class="instruments">
        <Gauge score={score} />
        <Dimensions values={score.dimensions} />
      </div>
      <div class="tools">{children}</div>
      <div class="advice">
        <Advice title="Suggestions" icon="lightbulb" items={suggestions.map((text, index) => ({ text, aside: issues[index] }))} />
        <Advice title="Open questions" icon="question" items={questions.map(({ question, options }) => ({ text: question, aside: dotted(...options) }))} />
      </div>
    </div>
  );
}

function Gauge({ score: { quality_score, grade, word_count, task_type } }: { score: PromptScore }): VNode {
  const arc = "M 22.4 77.6 A 39 39 0 1 1 77.6 77.6";
  return (
    <div class={`gauge ${gradeTones[grade] ?? "none"}`} title={dotted(count(word_count, "word"), task_type)}>
      <svg viewBox="4 4 92 82" aria-hidden="true">
        <path d={arc} />
        <path class="level" d={arc} pathLength={1} style={{ strokeDasharray: `${quality_score} 2` }} />
      </svg>
      <strong class="figure">{percent(quality_score)}</strong>
      {/* Only the grade is announced, since the score moves with each key. */}
      <span class="muted small" aria-live="polite" aria-atomic="true">Grade {grade}</span>
    </div>
  );
}

function Advice({ title, icon, items }: { title: string; icon: string; items: { text: string; aside?: string }[] }): VNode | null {
  if (items.length === 0) return null;
  return (
    <div>
      <h3 class="heading">{title}</h3>
      <ul aria-label={title}>
        {items.map(({ text, aside }) => (
          <li key={text} class="row">
            <Icon name={icon} tone="muted" />
            <span class="grow">{withCode(text)} {aside && <span class="below muted small">{withCode(aside)}</span>}</span>
          </li>
        ))}
      </ul>
    </div>
  );
}

/** The gauge puts a name in backticks. */
function withCode(text: string): ComponentChildren {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part));
}
