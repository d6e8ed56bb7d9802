// A local server that speaks OpenAI's chat completions, with scripted replies.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import type { Scratch } from "../support/scratch.ts";

/** A number is an HTTP status to fail with, and null never answers. */
export type Reply = string | number | null | { content: string; tokens: number };
export type Role = "split" | "write" | "judge";
/** Each role's replies, in order. The last is repeated. */
export type Script = Partial<Record<Role, Reply[]>>;

export const opinion = (score: number, ...deficiencies: string[]): string => JSON.stringify({ score, deficiencies, feedback: "I read it." });

export function scripted(script: Script): { asked: Record<Role, string[]>; answer: (request: string) => Reply } {
  const asked: Record<Role, string[]> = { split: [], write: [], judge: [] };
  return {
    asked,
    answer(request) {
      const role = request.includes("independent reviewer") ? "judge" : request.includes("Split the user's goal") ? "split" : "write";
      const replies = script[role] ?? [opinion(1)];
      return replies[Math.min(asked[role].push(request), replies.length) - 1] ?? null;
    },
  };
}

/** Makes the server the user's provider, and returns what it is asked. */
export async function chatServer(scratch: Scratch, script: Script): Promise<Record<Role, string[]>> {
  const { asked, answer } = scripted(script);
  const server = createServer((request, response) => {
    void text(request).then((body) => {
      const reply = request.url === "/v1/chat/completions" ? answer(body) : 404;
      if (reply === null) return;
      response.writeHead(typeof reply === "number" ? reply : 200, { "content-type": "application/json" });
      if (typeof reply === "number") return response.end(JSON.stringify({ error: { message: "out of credit" } }));
      const { content, tokens } = typeof reply === "string" ? { content: reply, tokens: 10 } : reply;
      const choices = [{ index: 0, message: { role: "assistant", content }, finish_reason: "stop" }];
      return response.end(JSON.stringify({ object: "chat.completion", model: "local", choices, usage: { prompt_tokens: 10, completion_tokens: tokens } }));
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  scratch.beforeRemoval(async () => {
    server.close().closeAllConnections();
    await once(server, "close");
  });
  scratch.home.write({ ".loopllm/config.yml": `critic: { provider: "http://127.0.0.1:${String((server.address() as AddressInfo).port)}/v1", model: local }\n` });
  return asked;
}
