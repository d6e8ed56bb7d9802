// A view's side of the conversation with the extension.
import type { Requests } from "@loopllm/shared-schema";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Commands, FromView, Query, ToView, WindowState } from "../shared/messages.ts";
import { messageOf } from "../shared/text.ts";

const editor = acquireVsCodeApi<{ draft: string }>();
let lastQuery = 0;

function send(message: FromView): void {
  editor.postMessage(message);
}

/** Returns the function that stops listening. */
function listen(listener: (message: ToView) => void): () => void {
  const receive = ({ data }: MessageEvent<ToView>): void => {
    listener(data);
  };
  window.addEventListener("message", receive);
  return () => {
    window.removeEventListener("message", receive);
  };
}

export function watchState(listener: (state: WindowState) => void): void {
  listen((message) => {
    if (message.type === "state") listener(message.state);
  });
  send({ type: "ready" });
}

/** An event handler that runs a command. */
export function run<Name extends keyof Commands>(name: Name, args: Commands[Name]): () => void {
  return () => {
    send({ type: "command", name, args });
  };
}

export function ask<Method extends Query>(method: Method, args: Requests[Method]["params"]): Promise<Requests[Method]["result"]> {
  const id = ++lastQuery;
  send({ type: "query", id, method, args });
  return new Promise((resolve, reject) => {
    const stop = listen((message) => {
      if (message.type === "state" || message.id !== id) return;
      stop();
      if (message.type === "error") reject(new Error(message.message));
      else resolve(message.result as Requests[Method]["result"]);
    });
  });
}

export interface Reply<Result> {
  result?: Result;
  error?: string;
}

/**
 * Asks the sidecar, and again when the arguments or the version change. The last reply stays until the next.
 * Only one request is under way at a time, so replies cannot cross, and a burst of changes costs two.
 */
export function useQuery<Method extends Query>(method: Method, args: Requests[Method]["params"], version: string): Reply<Requests[Method]["result"]> {
  const wanted = JSON.stringify([method, args, version]);
  const [reply, setReply] = useState<Reply<Requests[Method]["result"]> & { to?: string }>({});
  const waiting = useRef(false);
  useLayoutEffect(() => {
    if (waiting.current || reply.to === wanted) return;
    waiting.current = true;
    const settle = (outcome: typeof reply): void => {
      waiting.current = false;
      setReply({ ...outcome, to: wanted });
    };
    ask(method, args).then(
      (result) => {
        settle({ result });
      },
      (error: unknown) => {
        settle({ error: messageOf(error) });
      },
    );
  }, [wanted, reply]);
  return reply;
}

/** A view's one text, which outlives the view and the window. */
export function useDraft(): [string, (text: string) => void] {
  const [draft, setDraft] = useState(() => editor.getState()?.draft ?? "");
  return [
    draft,
    (text) => {
      setDraft(text);
      editor.setState({ draft: text });
    },
  ];
}
