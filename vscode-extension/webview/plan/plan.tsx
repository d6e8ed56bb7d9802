import type { Board, PlanCard } from "@loopllm/shared-schema";
import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { lights } from "../../shared/looks.ts";
import { useQuery } from "../bridge.ts";
import { Disclosure, Icon, LightIcon, Notice, QueryFailed } from "../controls.tsx";
import { dotted, when } from "../format.ts";
import { Kanban } from "./kanban.tsx";
import { Decisions, NodePage } from "./node.tsx";

interface Props {
  card: PlanCard;
  board: Board;
  refreshes: number;
}

export function Plan({ open, ...props }: Props & { open: boolean }): VNode {
  const { goal, status, progress, updated_at } = props.card;
  const { state, passed, skipped, total } = progress;
  const standing = { open: "", needs_person: "Needs a person", complete: "Ready to merge", merged: `Merged, ${lights[status].label.toLowerCase()}` }[state];
  const header = (
    <>
      {state === "merged" ? <LightIcon light={status} /> : state === "needs_person" ? <Icon name="warning" tone="toned warning" /> : <Icon name="type-hierarchy-sub" tone="muted" />}
      <span class="grow">
        <span class="goal" title={goal}>{goal}</span>
        <span class="muted small">{dotted(standing, `${passed.toLocaleString()} of ${total.toLocaleString()} passed`, skipped && `${skipped} skipped`, when(updated_at))}</span>
        <Progress progress={progress} />
      </span>
    </>
  );
  return (
    <li class="loop plan">
      <Disclosure open={open} header={header}>
        <Nodes {...props} />
      </Disclosure>
    </li>
  );
}

/** Only a pass on all the checks is green. */
function Progress({ progress: { passed, skipped, failed, running, total, evidence } }: Pick<PlanCard, "progress">): VNode {
  const verified = evidence.checks ?? 0;
  const parts = Object.entries({ verified, none: passed - verified + skipped, failed, running }).filter(([, nodes]) => nodes > 0);
  return (
    <span class="meter progress" aria-hidden="true">
      {parts.map(([tone, nodes]) => <span key={tone} class={tone} style={{ width: `${(100 * nodes) / total}%` }} />)}
    </span>
  );
}

function Nodes({ card, board, refreshes }: Props): VNode {
  const version = `${card.revision} ${refreshes}`;
  const { result, error } = useQuery("plan/get", { root: board.root, id: card.id }, version);
  const nodes = useMemo(() => new Map(result?.nodes.map((node) => [node.id ?? "", node])), [result]);
  const [openId, setOpenId] = useState<string>();
  if (error) return <QueryFailed what="this plan" error={error} />;
  if (!result) return <div aria-busy />;
  const opened = openId === undefined ? undefined : nodes.get(openId);
  const stuck = result.nodes.find(({ state }) => state === "failed");
  return (
    <>
      {stuck && !opened && (
        <Notice tone="warning" title="This plan needs a person" text={result.plan.needs_person_reason ?? ""}>
          <Decisions root={board.root} plan={card.id} node={stuck} />
        </Notice>
      )}
      <Kanban nodes={nodes} hidden={opened !== undefined} onOpen={setOpenId} />
      {opened && <NodePage key={openId} node={opened} nodes={nodes} plan={card.id} board={board} version={version} onOpen={setOpenId} />}
    </>
  );
}
