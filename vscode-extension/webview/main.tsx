import { render, type FunctionComponent } from "preact";
import type { ViewId } from "../shared/messages.ts";
import { watchState } from "./bridge.ts";
import { Dashboard } from "./dashboard/dashboard.tsx";
import { Monitor } from "./monitor/monitor.tsx";
import { Shell, type ViewProps } from "./shell.tsx";

const views: Record<ViewId, FunctionComponent<ViewProps>> = {
  "loopllm.loopMonitor": Monitor,
  "loopllm.dashboard": Dashboard,
};

const view = views[document.body.dataset.view as ViewId];
watchState((state) => {
  render(<Shell state={state} view={view} />, document.querySelector("main") ?? document.body);
});
