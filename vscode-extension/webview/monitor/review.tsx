import type { Board, TreeReview, Verdict } from "@loopllm/shared-schema";
import type { VNode } from "preact";
import { run } from "../bridge.ts";
import { Button, Disclosure, Icon, LongText } from "../controls.tsx";
import { count, dotted, place, when } from "../format.ts";
import { Row, Some } from "../rows.tsx";

/** An independent reviewer's answer. A ship is an opinion, so it is never green. */
export function Review({ review, board: { root, acceptable } }: { review: TreeReview; board: Board }): VNode {
  const { verdict, reviewer, summary, findings, stale, accepted, veto_id = "", at } = review;
  const vetoes = verdict === "no-ship" && !stale && !accepted;
  const header = (
    <>
      <Icon name={stale ? "history" : verdict === "ship" ? "thumbsup" : "thumbsdown"} tone={vetoes ? "toned failed" : "muted"} />
      <span class="grow">
        <span class="goal">{dotted(verdict === "ship" ? "Ship" : "Do not ship", accepted && "overruled", stale && "stale")}</span>
        <span class="goal muted small">{dotted(reviewer, findings.length && count(findings.length, "finding"), when(at))}</span>
      </span>
    </>
  );
  return (
    <section class="loop review" aria-labelledby="review">
      <h2 id="review" class="heading">Independent review</h2>
      <Disclosure open={!stale && !accepted} header={header}>
        <div class="nested">
          {stale && <p class="stopped muted">Files have changed since, so it does not count.</p>}
          {summary && <div class="exhibits"><div class={vetoes ? "exhibit failed" : "exhibit"}><LongText text={summary} /></div></div>}
          <ul class="evidence">
            <Some noun="finding">
              {findings.map(({ path, line, severity, message }, index) => (
                <li key={index}>
                  <Row icon={<Icon name="comment" tone="muted" />} title={message} aside={dotted(place(path, line), severity)} hint={path} onClick={path ? run("openFile", { root, path, line }) : undefined} />
                </li>
              ))}
            </Some>
          </ul>
          {accepted && <p class="stopped muted">Overruled by {accepted.by}: {accepted.reason}</p>}
          {vetoes && acceptable.includes(veto_id) && (
            <div class="actions stopped"><Button secondary onClick={run("acceptFinding", { root, id: veto_id })}>Overrule…</Button></div>
          )}
        </div>
      </Disclosure>
    </section>
  );
}

/** A verdict repeats a reviewer's veto, as a finding and as its critic. */
export function apartFrom(review: TreeReview | undefined, verdict: Verdict): Verdict {
  const veto = verdict.findings.find(({ id }) => id === review?.veto_id);
  return veto ? { ...verdict, findings: verdict.findings.filter((finding) => finding !== veto), critic: veto.accepted && verdict.critic } : verdict;
}
