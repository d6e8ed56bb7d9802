// A verdict's checks, failing tests and findings. Each row opens what it names.
import type { Board, CheckResult, Critique, Finding, Verdict } from "@loopllm/shared-schema";
import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import type { InVerdict } from "../../shared/messages.ts";
import { run } from "../bridge.ts";
import { Button, Icon, LightIcon, LongText } from "../controls.tsx";
import { count, dotted, duration, score } from "../format.ts";

const firstFew = 5;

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
      {verdict.critic && <Critic critique={verdict.critic} />}
      {verdict.not_checked.map(({ name, reason }) => (
        <li key={name}><Row icon={<Icon name="circle-slash" tone="muted" />} title={name} aside="not checked" detail={reason} /></li>
      ))}
      {verdict.notes?.map((note) => <li key={note}><Row icon={<Icon name="note" tone="muted" />} detail={note} /></li>)}
    </ul>
  );
}

function Check({ check, source }: { check: CheckResult; source: Source }): VNode {
  const { name, status, passed, failed, skipped, errors, failures = [] } = check;
  const counts = dotted(failed && `${failed} failed`, errors && count(errors, "error"), passed && `${passed} passed`, skipped && `${skipped} skipped`);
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
        title={rule.charAt(0).toUpperCase() + rule.slice(1).replaceAll("_", " ")}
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

interface RowProps {
  icon: VNode;
  title?: string;
  aside?: string;
  detail?: string;
  hint?: string;
  onClick?: () => void;
}

export function Row({ icon, title, aside, detail, hint, onClick }: RowProps): VNode {
  const content = (
    <>
      {icon}
      <span class="grow">
        {title && <span class="title">{title}</span>} {aside && <span class="aside muted small">{aside}</span>}
        {detail && <span class="detail muted small">{detail}</span>}
      </span>
    </>
  );
  return onClick ? <button class="row" title={hint} onClick={onClick}>{content}</button> : <div class="row" title={hint ?? detail}>{content}</div>;
}

/** The first few items of a list, and a way to the rest. */
export function Some({ noun, children }: { noun: string; children: ComponentChildren[] }): VNode {
  const [all, setAll] = useState(false);
  const showAll = (): void => {
    setAll(true);
  };
  if (all || children.length <= firstFew) return <>{children}</>;
  return (
    <>
      {children.slice(0, firstFew)}
      <li class="more"><button class="link" onClick={showAll}>Show {count(children.length - firstFew, `more ${noun}`)}</button></li>
    </>
  );
}

export function place(path = "", line = 0): string {
  return `${path.split("/").at(-1) ?? ""}${path && line > 0 ? `:${line}` : ""}`;
}
