import type { DayOfVerdicts } from "@loopllm/shared-schema";
import type { ComponentChildren, VNode } from "preact";
import { compact, day } from "../format.ts";

export interface Series {
  key: Exclude<keyof DayOfVerdicts, "day">;
  label: string;
  tone: string;
}

export function total(days: DayOfVerdicts[], series: Series[]): number {
  return days.flatMap((counts) => series.map(({ key }) => counts[key])).reduce((sum, value) => sum + value, 0);
}

interface Props {
  title: string;
  days: DayOfVerdicts[];
  series: Series[];
  empty: ComponentChildren;
  tall?: boolean;
}

/** Stacked columns, one a day. A screen reader gets the same figures as a table. */
export function DailyChart({ title, days, series, empty, tall }: Props): VNode {
  const peak = Math.max(...days.map((counts) => total([counts], series)));
  return (
    <section aria-label={title}>
      <h2 class="heading">
        {title} {peak > 0 && <span class="figure">{compact(total(days, series))}</span>}
      </h2>
      {peak > 0 ? (
        <div class="inset">
          <div class={tall ? "columns tall" : "columns"} aria-hidden="true">
            {days.map((counts) => (
              <div key={counts.day} title={[dayOf(counts), ...series.map(({ key, label }) => `${label}: ${counts[key].toLocaleString()}`)].join("\n")}>
                {series.map(({ key, tone }) => counts[key] > 0 && <span key={key} class={tone} style={{ height: `${(100 * counts[key]) / peak}%` }} />)}
              </div>
            ))}
          </div>
          <div class="axis muted small" aria-hidden="true">
            <span>{days[0] && dayOf(days[0])}</span>
            <span>peak {compact(peak)}</span>
            <span>Today</span>
          </div>
          {series.length > 1 && (
            <ul class="legend small">
              {series.map((one) => (
                <li key={one.key} class={one.tone}>{one.label} <span class="muted">{compact(total(days, [one]))}</span></li>
              ))}
            </ul>
          )}
          <Table title={title} days={days.filter((counts) => total([counts], series) > 0)} series={series} />
        </div>
      ) : (
        <p class="inset muted">{empty}</p>
      )}
    </section>
  );
}

function Table({ title, days, series }: Pick<Props, "title" | "days" | "series">): VNode {
  return (
    <div class="unseen">
      <table aria-label={`${title} by day`}>
        <thead>
          <tr>
            <th scope="col">Day</th>
            {series.map(({ label }) => <th key={label} scope="col">{label}</th>)}
          </tr>
        </thead>
        <tbody>
          {days.map((counts) => (
            <tr key={counts.day}>
              <th scope="row">{dayOf(counts)}</th>
              {series.map(({ key }) => <td key={key}>{counts[key]}</td>)}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

/** With a time, the date is read as local, and not as UTC. */
function dayOf(counts: DayOfVerdicts): string {
  return day(new Date(`${counts.day}T12:00`));
}
