// A verdict's checks, failing tests and findings. Each row opens what it names.
import type { Board, CheckResult, Critique, Finding, Verdict } from "@loopllm/shared-schema";
import type { VNode } from "preact";
import { ruleTitle } from "../../shared/looks.ts";
import type { InVerdict } from "../../shared/messages.ts";
import { run } from "../bridge.ts";
import { Button, Icon, LightIcon, LongText } from "../controls.tsx";
import { count, dotted, duration, place, score } from "../format.ts";
import { Row, Some } from "../rows.tsx";

/** `here` is false for a verdict from another worktree, whose files are not this one's. */
type Source = InVerdict & { here: boolean };

export function Evidence({ verdict, board, step, claimShown }: { verdict: Verdict; board: Board; step?: InVerdict["step"]; claimShown?: boolean }): VNode {
  const source = { root: board.root, step, here: verdict.root === board.root };
  // Beside a step's claim, the summary has said this already.
  const findings = verdict.findings.filter(({ id, rule }) => !claimShown || rule !== "false_claim" || board.acceptable.includes(id));
  return (
    <ul class="evidence">
      {verdict.checks.map((check) => <Check key={check.name} check={check} source={source} />)}
      <Some noun="finding">
        {findings.map((finding) => <FindingRow key={finding.id} finding={finding} source={source} acceptable={board.acceptable.includes(finding.id)} />)}
      </Some>
      {findings.filter(({ id }) => board.acceptable.includes(id)).length > 1 && (
        <li class="more"><button class="link" onClick={run("acceptFinding", { root: board.root })}>Accept several…</button></li>
      )}
      {verdict.critic && <Critic critique={verdict.critic} />}
      {verdict.not_checked.map(({ name, reason }) => (
        <li key={name}><Row icon={<Icon name="circle-slash" tone="muted" />} title={name} aside="not checked" detail={reason} /></li>
      ))}
      {verdict.notes?.map((note) => <li key={note}><Row icon={<Icon name="note" tone="muted" />} detail={note} /></li>)}
    </ul>
  );
}

function Check({ check, source }: { check: CheckResult; source: Source }): VNode {
  const { name, status, passed, failed, skipped, errors, known = 0 } = check;
  // Those of a check that passed are all known failures, which are listed as findings.
  const failures = status === "passed" ? [] : (check.failures ?? []);
  const counts = dotted(failed > known && `${failed - known} failed`, errors && count(errors, "error"), passed && `${passed} passed`, known && count(known, "known failure"), skipped && `${skipped} skipped`);
  const openLog = check.log ? run("openCheckLog", { ...source, check: name }) : undefined;
  return (
    <li>
      <Row
        icon={<LightIcon light={status === "passed" ? "verified" : status} labelled />}
        title={name}
        aside={counts || duration(check.duration_ms)}
        detail={failures.length === 0 ? check.reason : undefined}
        hint={dotted("Open the log", check.run, duration(check.duration_ms))}
        onClick={openLog}
      />
      <ul class="failures">
        <Some noun="failure">
          {failures.map(({ name, file, line, message }, index) => (
            <li key={index}>
              <Row
                icon={<Icon name="close" tone="toned failed" />}
                title={name}
                aside={place(file, line)}
                detail={message}
                hint={message}
                onClick={file && source.here ? run("openFile", { root: source.root, path: file, line }) : openLog}
              />
            </li>
          ))}
        </Some>
      </ul>
    </li>
  );
}

function FindingRow({ finding, source, acceptable }: { finding: Finding; source: Source; acceptable: boolean }): VNode {
  const { id, rule, severity, path, line, message, accepted } = finding;
  // These two are about how a test ran, and its file has not changed.
  const diff = path && source.here && rule !== "known_failure" && rule !== "flaky" ? run("openDiff", { ...source, path, line }) : undefined;
  const isChangedTest = rule === "test_changed" || rule === "test_not_run";
  const icon = accepted ? <Icon name="check" tone="muted" label="Accepted" />
    : severity === "fail" ? <LightIcon light="failed" labelled />
    : severity === "review" ? <LightIcon light="needs_review" labelled />
    : <Icon name="info" tone="toned info" label="Advisory" />;
  return (
    <li class="finding">
      <Row
        icon={icon}
        title={ruleTitle(rule)}
        aside={place(path, line)}
        detail={accepted ? `Accepted by ${accepted.by}: ${accepted.reason}` : message}
        hint={`${message}\n${finding.fix}`}
        onClick={isChangedTest || !path || !source.here ? diff : run("openFile", { root: source.root, path, line })}
      />
      {!accepted && (diff ?? acceptable) && (
        <div class="actions">
          {diff && <Button secondary onClick={diff}>Show diff</Button>}
          {acceptable && <Button secondary onClick={run("acceptFinding", { root: source.root, id })}>Accept…</Button>}
        </div>
      )}
    </li>
  );
}

function Critic({ critique }: { critique: Critique }): VNode {
  return (
    <li class="critic">
      <Row icon={<Icon name="comment-discussion" tone={critique.veto ? "toned failed" : "muted"} />} title={critique.veto ? "Critic's veto" : "Critic"} aside={dotted(score(critique.score), critique.model)} />
      <div class="muted small">
        <LongText text={[...critique.deficiencies, critique.feedback].join("\n").trim()} />
      </div>
    </li>
  );
}
