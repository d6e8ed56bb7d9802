import type { Board, LoggedPrompt } from "@loopllm/shared-schema";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { percent } from "../../shared/looks.ts";
import type { WindowState } from "../../shared/messages.ts";
import { run, useDraft, useQuery } from "../bridge.ts";
import { Button, Disclosure, LongText, Notice } from "../controls.tsx";
import { dotted, when } from "../format.ts";
import { Rating } from "./rating.tsx";
import { Reading } from "./reading.tsx";

export function Lab({ board, state }: { board?: Board; state: WindowState }): VNode {
  const [draft, setDraft] = useDraft();
  const blank = draft.trim() === "";
  return (
    <>
      <textarea
        class="scratchpad"
        aria-label="Prompt"
        placeholder="Draft a prompt for your agent…"
        value={draft}
        onInput={({ currentTarget }) => {
          setDraft(currentTarget.value);
        }}
      />
      {blank ? (
        <p class="inset muted">It is scored as you type, offline. Name the code to change, what should happen, and how to tell that it is done.</p>
      ) : (
        <Draft text={draft} board={board} refreshes={state.refreshes} />
      )}
      {board?.prompt && <LastPrompt key={board.prompt.timestamp} prompt={board.prompt} root={board.root} onEdit={blank ? setDraft : undefined} />}
    </>
  );
}

function Draft({ text, board, refreshes }: { text: string; board?: Board; refreshes: number }): VNode {
  // A rating moves the weights.
  const version = dotted(board?.prompt?.timestamp, board?.prompt?.rating?.toString(), refreshes.toString());
  const { result, error } = useQuery("prompt/score", { root: board?.root, text }, version);
  const [copied, setCopied] = useState<string>();
  const copy = (): void => {
    run("copyPrompt", { text })();
    setCopied(text);
  };
  if (error) return <Notice tone="error" title="Cannot score this prompt" text={error} />;
  return (
    <section aria-label="Draft" aria-busy={!result}>
      {result && (
        <Reading score={result}>
          {board ? <Rating key={text} prompt={{ root: board.root, text }} /> : <span class="grow muted small">Ratings need an open folder.</span>}
          <Button secondary onClick={copy}>{copied === text ? "Copied" : "Copy"}</Button>
        </Reading>
      )}
    </section>
  );
}

/** It can be edited only into an empty scratchpad, so that no draft is lost. */
function LastPrompt({ prompt, root, onEdit }: { prompt: LoggedPrompt; root: string; onEdit?: (text: string) => void }): VNode {
  const { text, prompt_id, rating, quality_score, grade, timestamp } = prompt;
  const header = (
    <>
      <span class="grow">Last prompt <span class="muted small">{when(timestamp)}</span></span>
      <span class="figure muted">{percent(quality_score)} {grade}</span>
    </>
  );
  return (
    <section class="last-prompt" aria-label="Last prompt">
      <Disclosure open={onEdit !== undefined} header={header}>
        <div class="exhibit"><LongText text={text} /></div>
        <Reading score={prompt}>
          <Rating prompt={{ root, prompt_id }} given={rating} />
          {onEdit && <Button secondary onClick={onEdit.bind(undefined, text)}>Edit</Button>}
        </Reading>
      </Disclosure>
    </section>
  );
}
