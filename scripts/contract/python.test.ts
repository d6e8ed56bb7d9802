// The Python loopllm's 36 tools: their names and parameters are a contract.
import { expect } from "vitest";
import { listTools } from "../support/agent.ts";
import { test } from "../support/fixture.ts";

// A parameter is a string unless it is marked :i, :f, :b or [], and is required if it ends in "!".
const model = "provider model";
const pythonTools = {
  loop_start:
    "goal! task_type model_id quality_threshold:f cost_weight:f evaluator_type quality_criteria[] required_patterns[] required_fields[] max_wall_ms:f max_tokens:i",
  loop_step: "session_id! step_output score:f note step_tokens:i",
  loop_end: "session_id! converged:b",
  loop_status: "session_id!",
  loop_resume: "session_id",
  run_status: "",
  recall: "query! task_type k:i",
  intercept: "prompt!",
  gauge: "prompt!",
  prompt_stats: "window:i",
  feedback: "rating:i! task_type comment",
  context_history: "limit:i session_context min_score:f",
  context_clear: "session_context",
  classify_task: `prompt! ${model}`,
  analyze_prompt: `prompt! ${model} max_questions:i`,
  elicitation_start: `prompt! ${model} max_questions:i`,
  elicitation_answer: "session_id! answer!",
  elicitation_finish: "session_id!",
  refine: `prompt! ${model} max_iterations:i quality_threshold:f evaluator_type min_words:i max_words:i required_fields[] required_patterns[]`,
  run_pipeline: `prompt! ${model} max_iterations:i quality_threshold:f skip_elicitation:b`,
  plan_tasks: `prompt! ${model} estimated_complexity:f`,
  verify_output: `output! original_prompt! quality_criteria[] ${model}`,
  report: "task_type model_id",
  suggest_config: "task_type! model_id cost_weight:f",
  list_tasks: "state limit:i",
  show_task: "task_id!",
  plan_register: "goal! tasks[]! confidence_threshold:f",
  plan_update: "plan_id! task_id! prompt_score:f output_score:f mark_done:b",
  plan_next: "plan_id!",
  plan_list: "",
  plan_delete: "plan_id!",
  dag_compile: "goal! nodes[] task_type model_id",
  dag_ready: "run_id!",
  dag_submit: "run_id! node_id! step_output!",
  dag_status: "run_id!",
  dag_merge: "run_id!",
};
const types = { "": "string", ":i": "integer", ":f": "number", ":b": "boolean", "[]": "array" };

const served = await listTools("all");
const toolNamed = (name) => served.find((tool) => tool.name === `loopllm_${name}`);

test.for(Object.entries(pythonTools))("%s takes the Python tool's parameters, and requires no other", ([name, signature]) => {
  const parameters = [...signature.matchAll(/(\w+)(:[ifb]|\[\]|)(!?)/g)];
  const { properties, required = [] } = toolNamed(name).inputSchema;
  expect(properties).toMatchObject(Object.fromEntries(parameters.map(([, key, mark]) => [key, { type: types[mark] }])));
  expect(parameters.filter(([, , , needed]) => needed).map(([, key]) => key)).toEqual(expect.arrayContaining(required));
});

test("all 36 are listed", () => expect(Object.keys(pythonTools)).toHaveLength(36));

const dag = "run_id goal task_type model_id closed merged_output ready nodes";
const plan = "plan_id goal rolling_confidence confidence_threshold needs_replan replan_count created_at task_count tasks";
test.for([
  ["dag_compile", `${dag} similar_episodes guidance`],
  ["dag_status", dag],
  ["dag_ready", "run_id frontier"],
  ["dag_submit", "run_id node_id accepted score deficiencies node_state dag_complete ready_next"],
  ["dag_merge", "run_id merged_output node_count"],
  ["plan_register", plan],
  ["plan_update", plan],
  ["plan_next", "id title description replan_count needs_replan rolling_confidence done"],
  ["plan_list", "total_plans plans"],
  ["plan_delete", "deleted plan_id message"],
])("%s always answers with the Python tool's fields", ([name, fields]) => {
  expect(toolNamed(name).outputSchema.required).toEqual(expect.arrayContaining(fields.split(" ")));
});

test("loopllm tools lists what the server serves, and searches it", async ({ scratch }) => {
  const listed = (...args) => JSON.parse(scratch.home.loopllm("tools", ...args, "--json").stdout).tools;
  const names = (tools) => tools.map((tool) => tool.name).sort();
  expect(names(listed())).toEqual(names(served));
  expect(names(listed().filter((tool) => tool.default))).toEqual(names(await listTools()));
  expect(names(listed().filter((tool) => tool.toolset === "plan"))).toEqual(names(await listTools("plan")));

  expect(listed("search", "MERGE")[0].name).toBe("loopllm_dag_merge");
  expect(names(listed("search", "plan delete"))).toEqual(["loopllm_plan_delete"]);
  expect(names(listed("search", "loopllm_recall"))).toEqual(["loopllm_recall"]);
  expect(listed("search", "no such thing at all zzz")).toEqual([]);
  expect(scratch.home.loopllm("tools").stdout).toMatch(/^plan\n\* loopllm_dag_compile +Plan a goal/m);
  expect(scratch.home.loopllm("tools", "serach", "x").status).toBe(2);
});
