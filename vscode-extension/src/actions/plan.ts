import type { Commands } from "../../shared/messages.ts";
import type { Services } from "../services.ts";
import { askReason } from "./reason.ts";

export async function retryNode({ sidecar, projects }: Services, { root, plan, node }: Commands["retryNode"]): Promise<void> {
  await sidecar.request("plan/retry", { root: (await projects.find(root)).root, id: plan, node });
}

export async function skipNode({ sidecar, projects }: Services, { root, plan, node }: Commands["skipNode"]): Promise<void> {
  const project = await projects.find(root);
  const reason = await askReason({ title: "Skip Node", placeHolder: "Why can the plan go on without it?" });
  if (reason !== undefined) await sidecar.request("plan/skip", { root: project.root, id: plan, node, reason });
}
