// How each vendor's API carries one move of the model.

export type Move = { say: string } | { call: string; namespace?: string; args: object };

/** Gives the events of a streamed reply. The id is new for each. */
export type Protocol = (move: Move, id: string) => object[];

export const anthropicMessages: Protocol = (move, id) => {
  const [content_block, delta, stop_reason] =
    "say" in move
      ? [{ type: "text", text: "" }, { type: "text_delta", text: move.say }, "end_turn"]
      : [{ type: "tool_use", id: `toolu_${id}`, name: move.call, input: {} }, { type: "input_json_delta", partial_json: JSON.stringify(move.args) }, "tool_use"];
  const usage = { input_tokens: 1, output_tokens: 1 };
  return [
    { type: "message_start", message: { id: `msg_${id}`, type: "message", role: "assistant", model: "scripted", content: [], usage } },
    { type: "content_block_start", index: 0, content_block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason }, usage },
    { type: "message_stop" },
  ];
};

export const openaiResponses: Protocol = (move, id) => {
  const item =
    "say" in move
      ? { type: "message", id: `msg_${id}`, role: "assistant", content: [{ type: "output_text", text: move.say }] }
      : { type: "function_call", call_id: `call_${id}`, name: move.call, namespace: move.namespace, arguments: JSON.stringify(move.args) };
  const response = { id: `resp_${id}`, usage: { input_tokens: 1, output_tokens: 1, total_tokens: 2 } };
  return [
    { type: "response.created", response },
    { type: "response.output_item.done", item },
    { type: "response.completed", response },
  ];
};

export const openaiChat: Protocol = (move, id) => {
  const [delta, finish_reason] =
    "say" in move
      ? [{ content: move.say }, "stop"]
      : [{ tool_calls: [{ index: 0, id: `call_${id}`, type: "function", function: { name: move.call, arguments: JSON.stringify(move.args) } }] }, "tool_calls"];
  const chunk = { id: `chatcmpl-${id}`, object: "chat.completion.chunk", created: 0, model: "scripted" };
  return [
    { ...chunk, choices: [{ index: 0, delta: { role: "assistant", ...delta }, finish_reason: null }] },
    { ...chunk, choices: [{ index: 0, delta: {}, finish_reason }], usage: { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 } },
  ];
};

export const geminiContent: Protocol = (move) => {
  const part = "say" in move ? { text: move.say } : { functionCall: { name: move.call, args: move.args } };
  return [{ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }], usageMetadata: { totalTokenCount: 2 } }];
};
