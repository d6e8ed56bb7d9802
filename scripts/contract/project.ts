const checks = "checks:\n  - { name: tests, run: node --test }\n  - { name: docs, run: exit 0, kind: command, paths: [docs] }\n";

/** A repository whose verdict has a failing test and a finding, so that nested types are validated too. */
export function troubledProject(scratch) {
  const repository = scratch.repository({
    ".loopllm.yml": checks,
    "sum.test.cjs": 'require("node:test")("adds", () => require("node:assert").equal(1 + 1, 3));\n',
  });
  repository.init();
  repository.write({ ".loopllm.yml": checks.replace("exit 0", "exit 1") });
  return repository;
}
