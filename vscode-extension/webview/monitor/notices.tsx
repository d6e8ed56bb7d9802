import type { Board } from "@loopllm/shared-schema";
import type { VNode } from "preact";
import { isFresh, notConsulted } from "../../shared/looks.ts";
import type { NamedBoard } from "../../shared/messages.ts";
import { run } from "../bridge.ts";
import { Button, Notice } from "../controls.tsx";
import { when } from "../format.ts";

/** One for each project that needs it, whichever is shown. Nothing dismisses one. */
export function Banners({ projects }: { projects: NamedBoard[] }): VNode {
  return (
    <>
      {projects
        .filter(({ board }) => board.unconsulted)
        .map(({ name, board: { root } }) => (
          <Notice key={root} tone="warning" title={notConsulted} text={`Files ${projects.length > 1 ? `in ${name} ` : ""}have changed, and no agent has asked for a verdict or fired a hook.`}>
            <Button onClick={run("verify", { root })}>Verify now</Button>
            <Button secondary onClick={run("setUpAgent", { root })}>Set up my agent</Button>
          </Notice>
        ))}
    </>
  );
}

export function Notices({ board }: { board: Board }): VNode {
  const { root, problem, pause, approved, checks_changed, verdict } = board;
  const lacksRunner = isFresh(board) && verdict?.checks.some(({ cause }) => cause === "missing_runner");
  return (
    <>
      {problem && (
        <Notice tone="error" title="PromptLoop cannot read this project" text={problem}>
          <Button secondary onClick={run("refreshStats", {})}>Try again</Button>
          <Button secondary onClick={run("showLog", {})}>Show log</Button>
        </Notice>
      )}
      {!approved && verdict && (
        <Notice tone="info" title="No check is approved" text="Agents and the editor can run this project's checks only once you approve them.">
          <Button onClick={run("approveChecks", { root })}>Review checks</Button>
        </Notice>
      )}
      {approved && checks_changed && (
        <Notice tone="warning" title="The checks have changed" text="The ones that you approved keep running until you approve the new .loopllm.yml.">
          <Button onClick={run("approveChecks", { root })}>Review checks</Button>
        </Notice>
      )}
      {approved && lacksRunner && (
        <Notice tone="info" title="A check's program was not found" text="Checks keep the PATH that they were approved with. If they work in a terminal, start the editor from there and approve them again.">
          <Button secondary onClick={run("approveChecks", { root })}>Review checks</Button>
        </Notice>
      )}
      {pause && (
        <Notice tone="info" title="Hooks are paused" text={`Since ${when(pause.from)}, agents can finish a turn unchecked. ${pause.reason ?? ""}`}>
          <Button secondary onClick={run("resumeHooks", { root })}>Resume</Button>
        </Notice>
      )}
    </>
  );
}
