import type { DayOfVerdicts } from "@loopllm/shared-schema";
import type { VNode } from "preact";
import { lights } from "../../shared/looks.ts";
import { run, useQuery } from "../bridge.ts";
import { Button, QueryFailed, Welcome } from "../controls.tsx";
import { compact, dotted } from "../format.ts";
import type { ViewProps } from "../shell.tsx";
import { DailyChart, total, type Series } from "./daily-chart.tsx";
import { Episodes } from "./episodes.tsx";
import { PromptMeans, PromptTrend } from "./prompt-trend.tsx";
import { TaskTypes } from "./task-types.tsx";

const verdicts = (["verified", "needs_review", "failed", "unverified"] as const).map((key): Series => ({ key, label: lights[key].label, tone: key }));
const falseClaims: Series[] = [{ key: "false_claims", label: "False claims", tone: "failed" }];
const criticTokens: Series[] = [{ key: "critic_tokens", label: "Tokens", tone: "info" }];

export function Dashboard({ board, state }: ViewProps): VNode | null {
  const { root, loops } = board;
  const version = dotted(board.verdict_at, loops[0]?.updated_at, loops.filter(({ open }) => open).length.toString(), board.prompt?.timestamp, state.refreshes.toString());
  const { result, error } = useQuery("dashboard/get", { root }, version);
  if (error) return <QueryFailed what="the history" error={error} />;
  if (!result) return null;
  const { days, episodes, prompts } = result;
  if (episodes === 0 && prompts.total_prompts === 0 && total(days, verdicts) === 0) {
    return (
      <Welcome icon="graph" title="No history yet" text="Verdicts, false claims, prompts and finished loops are charted here as they happen.">
        {board.repository ? <Button onClick={run("verify", { root })}>Verify now</Button> : <Button onClick={run("setUpAgent", { root })}>Set up my agent</Button>}
      </Welcome>
    );
  }
  return (
    <div class="dashboard">
      <Totals days={days} />
      <div class="charts">
        <DailyChart title="Verdicts" days={days} series={verdicts} tall empty="None in the last 30 days." />
        <DailyChart title="False claims caught" days={days} series={falseClaims} empty="None in the last 30 days." />
        <TaskTypes taskTypes={result.task_types} />
        <DailyChart
          title="Critic tokens"
          days={days}
          series={criticTokens}
          empty={<>No critic has judged in the last 30 days. <button class="link" onClick={run("chooseCritic", { root })}>Choose a model</button></>}
        />
        <PromptTrend stats={prompts} />
        {prompts.total_prompts > 0 && <PromptMeans stats={prompts} />}
      </div>
      <Episodes root={root} latest={result.latest_first} total={episodes} version={version} />
    </div>
  );
}

function Totals({ days }: { days: DayOfVerdicts[] }): VNode {
  const all = total(days, verdicts);
  const tiles = {
    verdicts: compact(all),
    verified: all ? `${Math.floor((100 * total(days, verdicts.slice(0, 1))) / all)}%` : "–",
    "false claims": compact(total(days, falseClaims)),
  };
  return (
    <dl class="totals" aria-label="The last 30 days" title="The last 30 days">
      {Object.entries(tiles).map(([name, value]) => (
        <div key={name}>
          <dt class="muted small">{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
