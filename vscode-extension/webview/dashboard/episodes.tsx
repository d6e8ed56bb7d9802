import type { Episode } from "@loopllm/shared-schema";
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { useQuery } from "../bridge.ts";
import { Disclosure, LightIcon, LongText, QueryFailed, SearchBox } from "../controls.tsx";
import { compact, count, dotted, score, stopReasons, when } from "../format.ts";

const typingPauseMs = 150;

export function Episodes({ root, latest, total, version }: { root: string; latest: Episode[]; total: number; version: string }): VNode {
  const [typed, setTyped] = useState("");
  const [query, setQuery] = useState("");
  useEffect(() => {
    const timer = setTimeout(setQuery, typingPauseMs, typed.trim());
    return () => {
      clearTimeout(timer);
    };
  }, [typed]);
  return (
    <section aria-label="Past episodes">
      <h2 class="heading">
        Past episodes {total > 0 && <span class="figure">{compact(total)}</span>}
      </h2>
      {total === 0 ? (
        <p class="inset muted">Each loop is kept here when it ends.</p>
      ) : (
        <div class="inset" role="search">
          <SearchBox label="Search past episodes" placeholder="Search goals and lessons" onSearch={setTyped} />
        </div>
      )}
      {query ? <Matches root={root} query={query} version={version} /> : <List episodes={latest} />}
    </section>
  );
}

function Matches({ root, query, version }: { root: string; query: string; version: string }): VNode {
  const { result, error } = useQuery("episodes/search", { root, query }, version);
  if (error) return <QueryFailed what="the episodes" error={error} />;
  return (
    <>
      <p class="inset muted small" role="status">{result && (result.count ? count(result.count, "result") : "No episode matches.")}</p>
      <List episodes={result?.episodes ?? []} />
    </>
  );
}

function List({ episodes }: { episodes: Episode[] }): VNode {
  return (
    <ul>
      {episodes.map(({ id, goal, status, task_type, steps_used, recorded_at, summary, stop_reason, score_final, model_id }) => (
        <li key={id} class="episode">
          <Disclosure
            open={false}
            header={
              <>
                <LightIcon light={status} labelled />
                <span class="grow">
                  <span class="goal" title={goal}>{goal}</span>
                  <span class="muted small">{dotted(task_type, count(steps_used, "step"), when(recorded_at))}</span>
                </span>
              </>
            }
          >
            <div class="lesson">
              <LongText text={summary} />
              <p class="muted small">{dotted(stopReasons[stop_reason], `score ${score(score_final)}`, model_id)}</p>
            </div>
          </Disclosure>
        </li>
      ))}
    </ul>
  );
}
