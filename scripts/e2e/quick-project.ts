// A project whose one check is nearly free, for tests that are about the server.

export const broken = { "state.txt": "broken\n" };
export const fixed = { "state.txt": "fixed\n" };

/** The text of a .loopllm.yml. JSON is YAML. */
export const config = (...checks) => ({ ".loopllm.yml": JSON.stringify({ checks }) });

export function quickProject(scratch, state, name = "project") {
  const repository = scratch.repository({ ...config({ name: "state", kind: "command", run: "git grep -q fixed state.txt" }), ...state }, name);
  repository.init();
  return repository;
}
