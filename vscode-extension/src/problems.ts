// Failing tests and findings in the Problems panel, with their quick fixes.
import type { Finding } from "@loopllm/shared-schema";
import * as vscode from "vscode";
import { isFresh } from "../shared/looks.ts";
import type { Commands } from "../shared/messages.ts";
import type { Project, Projects } from "./projects.ts";

interface Problem {
  path: string;
  line: number;
  message: string;
  code: string;
  severity: Finding["severity"];
  fixes: vscode.Command[];
}

export function showProblems(projects: Projects): vscode.Disposable {
  const collection = vscode.languages.createDiagnosticCollection("loopllm");
  const fixes = new WeakMap<vscode.Diagnostic, vscode.Command[]>();
  let shown = "";

  function update(): void {
    const listed = projects.all.map((project) => ({ project, fresh: isFresh(project.board), problems: problemsOf(project) }));
    // The editor moves a squiggle along with its text, which setting it again would undo.
    const signature = JSON.stringify(listed.map(({ project, fresh, problems }) => [project.root, fresh, problems]));
    if (signature === shown) return;
    shown = signature;
    collection.clear();
    collection.set(
      listed.flatMap(({ project, fresh, problems }) =>
        problems.flatMap((problem): [vscode.Uri, vscode.Diagnostic[]][] => {
          // The panel files everything under a file. What has none, such as a false claim, is left to the monitor.
          const uri = problem.path ? project.uriOf(problem.path) : undefined;
          if (!uri) return [];
          const diagnostic = diagnose(problem, fresh);
          fixes.set(diagnostic, problem.fixes);
          return [[uri, [diagnostic]]];
        }),
      ),
    );
  }

  const provider: vscode.CodeActionProvider = {
    provideCodeActions: (_document, _range, { diagnostics }) =>
      diagnostics.flatMap((diagnostic) =>
        (fixes.get(diagnostic) ?? []).map((command) =>
          Object.assign(new vscode.CodeAction(command.title, vscode.CodeActionKind.QuickFix), { command, diagnostics: [diagnostic] }),
        ),
      ),
  };
  return vscode.Disposable.from(
    collection,
    projects.onChange(update),
    vscode.languages.registerCodeActionsProvider({ scheme: "file" }, provider, { providedCodeActionKinds: [vscode.CodeActionKind.QuickFix] }),
  );
}

function problemsOf({ root, board }: Project): Problem[] {
  const { checks = [], findings = [] } = board.verdict ?? {};
  const failing = checks
    .filter(({ status }) => status !== "passed")
    .flatMap((check) =>
      (check.failures ?? []).map(
        ({ file = "", line = 0, name, message }): Problem => ({
          path: file,
          line,
          message: `${name}: ${message.replace(/\n\s*\n/g, "\n")}`,
          code: check.name,
          severity: "fail",
          fixes: [fix("Show the check's log", "openCheckLog", { root, check: check.name })],
        }),
      ),
    );
  const open = findings
    .filter(({ accepted }) => !accepted)
    .map(
      ({ id, path, line, message, rule, severity }): Problem => ({
        path,
        line,
        message,
        code: rule,
        severity,
        fixes: [
          fix("Show the change as a diff", "openDiff", { root, path, line }),
          ...(board.acceptable.includes(id) ? [fix("Accept this finding with a reason...", "acceptFinding", { root, id })] : []),
        ],
      }),
    );
  return [...failing, ...open];
}

function fix<Name extends keyof Commands>(title: string, name: Name, args: Commands[Name]): vscode.Command {
  return { title, command: `loopllm.${name}`, arguments: [args] };
}

/** A stale problem stays in sight, since it is probably being fixed, but raises no alarm. */
function diagnose({ line, message, code, severity }: Problem, fresh: boolean): vscode.Diagnostic {
  const { Error, Warning, Information } = vscode.DiagnosticSeverity;
  const level = { fail: Error, review: Warning, advisory: Information, off: Information }[severity];
  const row = Math.max(line - 1, 0);
  const diagnostic = new vscode.Diagnostic(new vscode.Range(row, 0, row, 1000), fresh ? message : `(stale) ${message}`, fresh ? level : Information);
  return Object.assign(diagnostic, { source: "PromptLoop", code });
}
