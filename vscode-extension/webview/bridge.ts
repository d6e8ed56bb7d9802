// A view's side of the conversation with the extension.
import type { Requests } from "@loopllm/shared-schema";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Commands, FromView, Query, ToView, WindowState } from "../shared/messages.ts";

const editor = acquireVsCodeApi();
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

export interface Reply<Result> {
  result?: Result;
  error?: string;
}

/** Asks the sidecar, and again when the arguments or the version change. The last reply stays until the next. */
export function useQuery<Method extends Query>(method: Method, args: Requests[Method]["params"], version: string): Reply<Requests[Method]["result"]> {
  const [reply, setReply] = useState<Reply<Requests[Method]["result"]>>({});
  useLayoutEffect(() => {
    const id = ++lastQuery;
    send({ type: "query", id, method, args });
    return listen((message) => {
      if (message.type === "state" || message.id !== id) return;
      setReply(message.type === "error" ? { error: message.message } : { result: message.result as Requests[Method]["result"] });
    });
  }, [method, JSON.stringify(args), version]);
  return reply;
}
