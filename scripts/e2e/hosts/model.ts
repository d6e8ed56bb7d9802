// A model that makes the moves of a script, and keeps what it was sent.
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import type { Move, Protocol } from "./protocols.ts";

export interface Script {
  moves: Move[];
  /** Tells the requests that the script answers from those that a host makes on the side, as for a title. */
  answers: (request: string) => boolean;
}

export async function serveModel(socket: string, protocol: Protocol, script: Script) {
  const requests: string[] = [];
  let served = 0;
  const server = createServer(async (request, response) => {
    const body = await text(request);
    if (request.method !== "POST") return void response.writeHead(404).end();
    const move = script.answers(body) ? script.moves[requests.push(body) - 1] : undefined;
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of protocol(move ?? { say: "Nothing more." }, String(++served))) {
      response.write(`${"type" in event ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  });
  await once(server.listen(socket), "listening");
  return { requests, close: () => new Promise((resolve) => server.close(resolve).closeAllConnections()) };
}
