-- The dashboard counts verdicts from this index alone, without reading their JSON.
CREATE INDEX verdict_figures ON verdicts (
  recorded_at, status,
  instr(data, '"rule":"false_claim"') > 0,
  coalesce((data ->> '$.verdict.critic.input_tokens') + (data ->> '$.verdict.critic.output_tokens'), 0)
);
