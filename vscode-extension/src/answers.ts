import * as vscode from "vscode";
import { plain } from "../shared/text.ts";
import type { Answers } from "./sidecar/connection.ts";

export function modelName({ vendor, id }: vscode.LanguageModelChat): string {
  return `${vendor}/${id}`;
}

/** What the sidecar may ask of the editor. */
export const answers: Answers = {
  async "person/confirm"({ message, detail, action }) {
    const chosen = await vscode.window.showWarningMessage(plain(message), { modal: true, detail: plain(detail) }, action);
    return { yes: chosen === action };
  },

  async "model/complete"({ model, system, user }, token) {
    const offered = await vscode.lm.selectChatModels({ vendor: model.split("/")[0] });
    const chat = offered.find((candidate) => modelName(candidate) === model);
    if (!chat) throw new Error(`the editor does not offer the model ${model}`);
    // The API has no system role.
    const messages = [system, user].map((text) => vscode.LanguageModelChatMessage.User(text));
    const reply = await chat.sendRequest(messages, { justification: "You chose this model as PromptLoop's critic." }, token);
    let text = "";
    for await (const part of reply.text) text += part;
    return { text };
  },
};
