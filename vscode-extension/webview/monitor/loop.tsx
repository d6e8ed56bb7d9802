import type { Board, LoopCard } from "@loopllm/shared-schema";
import type { VNode } from "preact";
import { useQuery } from "../bridge.ts";
import { Disclosure, Icon, LightIcon, QueryFailed } from "../controls.tsx";
import { dotted, stopReasons, when } from "../format.ts";
import { Step } from "./step.tsx";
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
        {steps.map((step, index) => <Step key={index} step={step} source={{ loop: card.id, index }} board={board} newest={index === steps.length - 1} />).reverse()}
      </ol>
    </div>
  );
}
