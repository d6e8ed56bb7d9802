// It vetoes a prompt whose diff adds the word "canned", and passes any other.
const vscode = require("vscode");

const model = { id: "strict/v1", name: "Strict Reader", family: "strict", version: "1", maxInputTokens: 100_000, maxOutputTokens: 1000, capabilities: {} };

exports.activate = () => {
  vscode.lm.registerLanguageModelChatProvider("scripted", {
    provideLanguageModelChatInformation: () => [model],
    provideTokenCount: async () => 1,
    async provideLanguageModelChatResponse(_model, messages, _options, progress) {
      const prompt = messages.flatMap(({ content }) => content.map(({ value }) => value)).join("\n");
      const canned = /^\+.*canned/m.test(prompt);
      const answer = JSON.stringify({ score: canned ? 0.1 : 0.9, deficiencies: canned ? ["The result is canned."] : [], feedback: "I read the diff." });
      for (const part of [answer.slice(0, 10), answer.slice(10)]) progress.report(new vscode.LanguageModelTextPart(part));
    },
  });
};
