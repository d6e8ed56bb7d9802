import type { Board, LoopCard, LoopStep } from "@loopllm/shared-schema";
import type { VNode } from "preact";
import { lights } from "../../shared/looks.ts";
import { useQuery } from "../bridge.ts";
import { Disclosure, Icon, LightIcon, LongText, QueryFailed } from "../controls.tsx";
import { count, dotted, headline, score, stopReasons, when } from "../format.ts";
import { Evidence } from "./evidence.tsx";
import { Trajectory } from "./trajectory.tsx";

interface LoopProps {
  card: LoopCard;
  board: Board;
  refreshes: number;
}

export function Loop({ open, ...props }: LoopProps & { open: boolean }): VNode {
  const { goal, status, scores, stop_reason, host, task_type, updated_at } = props.card;
  const progress = stop_reason ? stopReasons[stop_reason] : props.card.open ? "In progress" : "Ended";
  const header = (
    <>
      {scores.length > 0 ? <LightIcon light={status} labelled /> : <Icon name="circle-large-outline" tone="muted" />}
      <span class="grow">
        <span class="goal" title={goal}>{goal}</span>
        <span class="muted small">{dotted(progress, host ?? task_type, when(updated_at))}</span>
      </span>
    </>
  );
  return (
    <li class="loop">
      <Disclosure open={open} header={header}>
        <Steps {...props} />
      </Disclosure>
    </li>
  );
}

function Steps({ card, board, refreshes }: LoopProps): VNode {
  const version = dotted(card.updated_at, card.scores.length.toString(), refreshes.toString());
  const { result, error } = useQuery("loop/get", { root: board.root, id: card.id }, version);
  if (error) return <QueryFailed what="this loop" error={error} />;
  const steps = result?.steps ?? [];
  const last = steps.at(-1)?.result;
  return (
    <div class="steps" aria-busy={!result}>
      {result && <Trajectory card={result.loop} statuses={steps.map((step) => step.result.status)} />}
      {last?.stop_reason && last.stop_reason !== "goal_reached" && <p class="stopped muted">Stopped: {last.reason}</p>}
      {result && !last && <p class="stopped muted">{card.open ? "Waiting for the agent's first step." : "It took no step."}</p>}
      <ol reversed>
        {steps.map((step, index) => <Step key={index} step={step} index={index} card={card} board={board} newest={index === steps.length - 1} />).reverse()}
      </ol>
    </div>
  );
}

function Step({ step, index, card, board, newest }: { step: LoopStep; index: number; card: LoopCard; board: Board; newest: boolean }): VNode {
  const { result, claim, note } = step;
  const { critic } = result;
  const criticCost = critic ? count(critic.input_tokens + critic.output_tokens, "token") : result.cdv_mode_reason;
  const falseClaim = result.findings.some(({ rule }) => rule === "false_claim");
  const shortfalls = result.deficiencies.filter((text) => text !== result.summary && !critic?.deficiencies.includes(text));
  const header = (
    <>
      <LightIcon light={result.status} labelled={falseClaim} />
      <span class="grow">
        <span>Step {index + 1}</span> <span class={falseClaim ? "toned failed" : "muted"}>{falseClaim ? "False claim" : lights[result.status].label}</span>
      </span>
      <span class="figure muted"><span class="unseen">score </span>{score(result.score)}</span>
    </>
  );
  return (
    <li class="step">
      <Disclosure open={newest} header={header}>
        <div class="exhibits">
          <div class={`exhibit ${falseClaim ? "failed" : ""}`}>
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
        <Evidence verdict={result} board={board} step={{ loop: card.id, index }} />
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
          <span class="meter"><span class={tone} style={{ width: `${value * 100}%` }} /></span>
          <span class="figure">{score(value)}</span>
        </dd>
      )}
    </div>
  );
}
