// A node's own loop: each attempt, with its evidence.
import type { Board, PlanNode } from "@loopllm/shared-schema";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { run, useQuery } from "../bridge.ts";
import { Button, Disclosure, Icon, LongText, QueryFailed } from "../controls.tsx";
import { dotted, score } from "../format.ts";
import { Step } from "../monitor/step.tsx";
import { Some } from "../rows.tsx";
import { attemptsOf, Card, lookOf, passedOn, titleOf, waitsFor, type Nodes } from "./card.tsx";

interface Props {
  node: PlanNode;
  nodes: Nodes;
  plan: string;
  board: Board;
  version: string;
  onOpen: (id?: string) => void;
}

export function NodePage({ node, nodes, plan, board, version, onOpen }: Props): VNode {
  const { id = "", description, root, checks = [], skip_reason } = node;
  const { result, error } = useQuery("plan/setbacks", { root: board.root, id: plan, node: id }, version);
  const back = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => back.current?.focus(), []);
  const close = (): void => {
    onOpen();
  };
  const { icon, tone, label } = lookOf(node);
  const blockers = waitsFor(node, nodes);
  const setbacks = result?.steps ?? [];
  return (
    <section
      class="node steps"
      aria-label={titleOf(node)}
      onKeyDown={({ key }) => {
        if (key === "Escape") close();
      }}
    >
      <div class="about">
        <button ref={back} class="link back" onClick={close}><Icon name="arrow-left" /> Back to the board</button>
        <h3><Icon name={icon} tone={`toned ${tone}`} /> <span class="grow">{titleOf(node)}</span></h3>
        <p class="muted small">{dotted(label, node.agent, attemptsOf(node), checks.length > 0 && `must pass ${checks.join(", ")}`, root && root !== board.root && `judged in ${root}`)}</p>
        {description && description !== node.title && <LongText text={description} />}
        {skip_reason && <LongText text={`A person skipped it: ${skip_reason}`} />}
        <div class="actions"><Decisions root={board.root} plan={plan} node={node} /></div>
        {blockers.length > 0 && (
          <div class="lane" role="group" aria-label="Waits for">
            <h4 class="small">Waits for</h4>
            <ul><Some noun="node">{blockers.map((blocker) => <Card key={blocker.id} node={blocker} nodes={nodes} onOpen={onOpen} />)}</Some></ul>
          </div>
        )}
      </div>
      {error && <QueryFailed what="the attempts" error={error} />}
      <ol reversed aria-busy={!result}>
        {result && node.evidence && <Pass node={node} evidence={passedOn[node.evidence]} number={setbacks.length + 1} />}
        {setbacks.map((step, index) => <Step key={index} step={step} source={{ plan, node: id, index }} board={board} newest={!node.evidence && index === setbacks.length - 1} />).reverse()}
      </ol>
    </section>
  );
}

/** Of the attempt that passed, a plan keeps the words and the kind of evidence. */
function Pass({ node, evidence, number }: { node: PlanNode; evidence: string; number: number }): VNode {
  const { icon, tone } = lookOf(node);
  const header = (
    <>
      <Icon name={icon} tone={`toned ${tone}`} />
      <span class="grow"><span>Attempt {number}</span> <span class="muted">{evidence}</span></span>
      <span class="figure muted"><span class="unseen">score </span>{score(node.verified_score)}</span>
    </>
  );
  return (
    <li class="step">
      <Disclosure open header={header}>
        <div class="exhibits">
          <div class="exhibit">
            <h3>The agent said</h3>
            <LongText text={node.verified_output || "Nothing."} />
          </div>
        </div>
      </Disclosure>
    </li>
  );
}

/** What only a person may do to a node. */
export function Decisions({ root, plan, node: { id = "", state } }: { root: string; plan: string; node: PlanNode }): VNode {
  return (
    <>
      {state === "failed" && <Button onClick={run("retryNode", { root, plan, node: id })}>Retry</Button>}
      {["ready", "running", "failed"].includes(state) && <Button secondary onClick={run("skipNode", { root, plan, node: id })}>Skip…</Button>}
    </>
  );
}
