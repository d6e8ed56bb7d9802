import type { Board } from "@loopllm/shared-schema";
import type { VNode } from "preact";
import { isFresh, lights } from "../../shared/looks.ts";
import { run } from "../bridge.ts";
import { Button, Disclosure, LightIcon, Welcome } from "../controls.tsx";
import { headline, when } from "../format.ts";
import { Plan } from "../plan/plan.tsx";
import type { ViewProps } from "../shell.tsx";
import { Evidence } from "./evidence.tsx";
import { Loop } from "./loop.tsx";
import { Banners, Notices } from "./notices.tsx";
import { apartFrom, Review } from "./review.tsx";

export function Monitor({ board, state }: ViewProps): VNode {
  const { root, loops, plans } = board;
  return (
    <>
      <Banners projects={state.projects} />
      <Notices board={board} />
      {board.problem && !board.verdict ? null : <WorkingTree board={board} />}
      {board.review && <Review key={board.review.id} review={board.review} board={board} />}
      {plans.length > 0 && (
        <section aria-labelledby="plans">
          <h2 id="plans" class="heading">Plans</h2>
          <ul>
            {plans.map((card, index) => (
              <Plan key={card.id} card={card} board={board} open={index === 0 && card.progress.state !== "merged"} refreshes={state.refreshes} />
            ))}
          </ul>
        </section>
      )}
      {(loops.length > 0 || (plans.length === 0 && board.approved)) && (
        <section aria-labelledby="loops">
          <h2 id="loops" class="heading">Loops</h2>
          <ul>
            {loops.map((card, index) => (
              <Loop key={card.id} card={card} board={board} open={index === 0} refreshes={state.refreshes} />
            ))}
          </ul>
          {loops.length === 0 && (
            <p class="inset muted">
              No loops yet. When an agent works here, each of its claims appears beside the evidence.{" "}
              <button class="link" onClick={run("setUpAgent", { root })}>Connect an agent</button>
            </p>
          )}
        </section>
      )}
    </>
  );
}

function WorkingTree({ board }: { board: Board }): VNode {
  const { root, light, verdict } = board;
  if (!board.repository) {
    return (
      <Welcome icon="source-control" title="This folder is not a git repository" text="A verdict is about a git tree. Without one, PromptLoop can judge only an agent's text.">
        <Button onClick={run("initRepository", { root })}>Initialize repository</Button>
      </Welcome>
    );
  }
  if (!board.approved && !verdict) {
    return (
      <Welcome icon="checklist" title="Approve this project's checks" text="PromptLoop finds your test commands and shows them first. It runs only those that you approve.">
        <Button onClick={run("approveChecks", { root })}>Review checks</Button>
        <button class="link" onClick={run("getStarted", {})}>How PromptLoop works</button>
      </Welcome>
    );
  }
  // The review below has its words.
  const veto = verdict?.findings.find(({ id }) => id === board.review?.veto_id);
  const time = board.running?.since ?? board.verdict_at;
  return (
    <section aria-label="Working tree">
      <div class={`verdict ${light}`}>
        <LightIcon light={light} />
        <h2 aria-live="polite">{lights[light].label}</h2>
        {time && <time class="muted" dateTime={time}>{when(time)}</time>}
        <p>{board.summary === veto?.message ? "A reviewer vetoed this change." : headline(board.summary, verdict)}</p>
        {(light === "stale" || light === "none" || light === "unverified") && !board.unconsulted && (
          <div class="actions">
            <Button onClick={run("verify", { root })}>Verify now</Button>
          </div>
        )}
      </div>
      {verdict && !isNewestStep(board) && (
        <Disclosure open={isFresh(board)} header={<span class="grow">{isFresh(board) ? "Evidence" : `Earlier evidence: ${lights[verdict.status].label.toLowerCase()}`}</span>}>
          <div class="nested">
            <Evidence verdict={apartFrom(board.review, verdict)} board={board} />
          </div>
        </Disclosure>
      )}
    </section>
  );
}

/** Whether the loop that is open below already shows the verdict. A step is recorded just after its verdict. */
function isNewestStep({ loops: [loop], verdict, verdict_at = "" }: Board): boolean {
  if (!loop?.scores.length || loop.status !== verdict?.status) return false;
  const lag = Date.parse(loop.updated_at) - Date.parse(verdict_at);
  return lag >= 0 && (loop.open || lag < 60_000);
}
