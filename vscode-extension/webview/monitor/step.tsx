import type { Board, LoopStep } from "@loopllm/shared-schema";
import type { VNode } from "preact";
import { lights } from "../../shared/looks.ts";
import type { InVerdict } from "../../shared/messages.ts";
import { Disclosure, LightIcon, LongText, Meter } from "../controls.tsx";
import { count, dotted, headline, score } from "../format.ts";
import { Evidence } from "./evidence.tsx";

interface Props {
  step: LoopStep;
  source: NonNullable<InVerdict["step"]>;
  board: Board;
  newest: boolean;
}

/** A loop's step or a node's setback: the claim beside the evidence. */
export function Step({ step, source, board, newest }: Props): VNode {
  const inLoop = "loop" in source;
  const { result, claim, note } = step;
  const { critic } = result;
  const criticCost = critic ? count(critic.input_tokens + critic.output_tokens, "token") : result.cdv_mode_reason;
  const falseClaim = result.findings.some(({ rule }) => rule === "false_claim");
  const shortfalls = result.deficiencies.filter((text) => text !== result.summary && !critic?.deficiencies.includes(text));
  // A node's text can fall short while the checks pass.
  const status = !inLoop && result.status === "verified" ? "unverified" : result.status;
  const header = (
    <>
      <LightIcon light={status} labelled={falseClaim} />
      <span class="grow">
        <span>{inLoop ? "Step" : "Attempt"} {source.index + 1}</span> <span class={falseClaim ? "toned failed" : "muted"}>{falseClaim ? "False claim" : lights[status].label}</span>
      </span>
      <span class="figure muted"><span class="unseen">score </span>{score(result.score)}</span>
    </>
  );
  return (
    <li class="step">
      <Disclosure open={newest} header={header}>
        <div class="exhibits">
          <div class={`exhibit ${falseClaim ? "failed" : ""}`} hidden={!claim && !inLoop}>
            <h3>The agent said</h3>
            {claim ? <LongText text={claim} /> : <p class="muted">Nothing.</p>}
            {note && <div class="muted small"><LongText text={note} /></div>}
          </div>
          <div class={`exhibit ${result.status}`}>
            <h3>The evidence says</h3>
            <p>{headline(result.summary, result)}</p>
            {shortfalls.map((text) => <LongText key={text} text={text} />)}
          </div>
        </div>
        <dl class="channels">
          <Channel name={result.tree ? "Checks" : "Text"} hint="Channel A" value={result.channel_a_score} tone={result.tree ? result.status : "info"} />
          <Channel name="Critic" hint={dotted("Channel B", criticCost)} value={result.channel_b_score} tone={critic?.veto ? "failed" : "info"} />
        </dl>
        <Evidence verdict={result} board={board} step={source} claimShown={claim !== ""} />
      </Disclosure>
    </li>
  );
}

function Channel({ name, hint, value, tone }: { name: string; hint: string; value?: number; tone: string }): VNode {
  return (
    <div title={hint}>
      <dt class="muted">{name}</dt>
      {value === undefined ? (
        <dd class="muted">did not judge</dd>
      ) : (
        <dd>
          <Meter value={value} tone={tone} />
          <span class="figure">{score(value)}</span>
        </dd>
      )}
    </div>
  );
}
