// What every view shows until it has a project to draw.
import type { Board } from "@loopllm/shared-schema";
import type { FunctionComponent, VNode } from "preact";
import type { WindowState } from "../shared/messages.ts";
import { run } from "./bridge.ts";
import { Button, Icon, Notice, Welcome } from "./controls.tsx";

export interface ViewProps {
  board: Board;
  state: WindowState;
}

interface ShellProps {
  state: WindowState;
  view: FunctionComponent<ViewProps>;
  /** For a view that is of use in an empty window. */
  noFolder?: VNode;
}

export function Shell({ state, view: View, noFolder }: ShellProps): VNode {
  const { sidecar, projects, unopened } = state;
  if (sidecar.phase === "untrusted") {
    return (
      <Welcome icon="workspace-untrusted" title="This workspace is not trusted" text="PromptLoop runs a project's checks, so it starts nothing in Restricted Mode.">
        <Button onClick={run("manageTrust", {})}>Manage workspace trust</Button>
      </Welcome>
    );
  }
  if (sidecar.phase === "failed") {
    return (
      <Welcome icon="debug-disconnect" title="PromptLoop has stopped" text={sidecar.reason} alert>
        <Button onClick={run("restart", {})}>Restart</Button>
        <Button secondary onClick={run("showLog", {})}>Show log</Button>
        <Button secondary onClick={run("openSettings", {})}>Open settings</Button>
      </Welcome>
    );
  }
  const current = projects.find(({ board }) => board.root === state.current);
  if (!current && (sidecar.phase !== "ready" || state.opening)) {
    return (
      <p class="waiting muted" role="status">
        <Icon name="loading~spin" /> {sidecar.phase === "restarting" ? "Restarting PromptLoop…" : "Starting PromptLoop…"}
      </p>
    );
  }
  if (!current && unopened.length === 0) {
    return noFolder ?? (
      <Welcome icon="folder-opened" title="No folder is open" text="Open a project to hold your agent's claims against its checks.">
        <Button onClick={run("openFolder", {})}>Open folder</Button>
      </Welcome>
    );
  }
  return (
    <>
      {unopened.map(({ name, reason }) => (
        <Notice key={name} tone="error" title={`Cannot open ${name}`} text={reason}>
          <Button secondary onClick={run("refreshStats", {})}>Try again</Button>
        </Notice>
      ))}
      {current && projects.length > 1 && (
        <button class="row project" aria-label={`Project ${current.name}. Switch project`} onClick={run("switchProject", {})}>
          <Icon name="root-folder" />
          <span class="grow clip">{current.name}</span>
          <span class="muted">{projects.length} projects</span>
          <Icon name="chevron-down" />
        </button>
      )}
      {current && <View key={current.board.root} board={current.board} state={state} />}
    </>
  );
}
