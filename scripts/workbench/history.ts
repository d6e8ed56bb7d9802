// Fills a project's store with a made-up month, for the benchmark and the screenshots.
import { execFileSync } from "node:child_process";
import type { Paths } from "../../shared-schema/generated/types.ts";
import type { Folder } from "../support/scratch.ts";
import { node } from "./server.ts";

export function addHistory(project: Folder, count: number): void {
  const { db } = JSON.parse(project.loopllm("paths", "--json").stdout) as Paths;
  const sql = `
    CREATE TEMP TABLE made AS
      WITH RECURSIVE numbers (n) AS (VALUES (1) UNION ALL SELECT n + 1 FROM numbers WHERE n < ${count})
      SELECT n, n * n * 7919 % 10007 % 100 AS die, strftime('%Y-%m-%dT%H:%M:%fZ', julianday() - (n * n * n % 10007 % 2900) / 100.0) AS at FROM numbers;
    INSERT INTO verdicts (root, tree, status, data, recorded_at)
      SELECT 'elsewhere', n, CASE WHEN die < 64 THEN 'verified' WHEN die < 88 THEN 'failed' WHEN die < 96 THEN 'needs_review' ELSE 'unverified' END,
        CASE WHEN die < 64 THEN json_object('verdict', json_object('critic', json_object('input_tokens', die * 60, 'output_tokens', 90)))
          WHEN die < 73 THEN '{"verdict":{"findings":[{"rule":"false_claim"}]}}' ELSE '{}' END, at
      FROM made;
    INSERT INTO episodes (episode_type, goal, task_type, model_id, summary, artifact_ref, tags, status, converged, score_final, steps_used, stop_reason, recorded_at)
      SELECT 'agent_loop', '["Fix the retry delay","Add CSV export","Split the parser","Cover empty carts"]' ->> (n % 4), '["bugfix","feature","refactor","tests"]' ->> (n % 4),
        '', 'Verified.', '', '[]', 'verified', 1, 1, 1 + die % ('[3,6,4,2]' ->> (n % 4)), 'goal_reached', at
      FROM made ORDER BY at;`;
  // The workbench's Node has SQLite built in.
  execFileSync(node, ["--no-warnings", "--eval", "new (require('node:sqlite').DatabaseSync)(process.argv[1]).exec(process.argv[2])", db, sql]);
}
