import { render, type VNode } from "preact";
import type { ViewId, WindowState } from "../shared/messages.ts";
import { watchState } from "./bridge.ts";
import { Dashboard } from "./dashboard/dashboard.tsx";
import { Lab } from "./lab/lab.tsx";
import { Monitor } from "./monitor/monitor.tsx";
import { Shell } from "./shell.tsx";

const views: Record<ViewId, (state: WindowState) => VNode> = {
  "loopllm.loopMonitor": (state) => <Shell state={state} view={Monitor} />,
  "loopllm.promptLab": (state) => <Shell state={state} view={Lab} noFolder={<Lab state={state} />} />,
  "loopllm.dashboard": (state) => <Shell state={state} view={Dashboard} />,
};

const draw = views[document.body.dataset.view as ViewId];
watchState((state) => {
  render(draw(state), document.querySelector("main") ?? document.body);
});
