import { defineConfig } from "vitest/config";

// Real compilers and test runners are slow on a busy machine.
const patience = { testTimeout: 120_000, hookTimeout: 60_000, expect: { poll: { timeout: 30_000 } } };
const suite = (name: string) => ({ name, include: [`scripts/${name}/**/*.test.ts`], ...patience });

export default defineConfig({
  test: {
    projects: [
      { test: suite("contract") },
      { test: suite("e2e") },
      // Each file starts a workbench and a browser, so they take turns, and a start alone can take a minute.
      { test: { ...suite("workbench"), globalSetup: "scripts/workbench/setup.ts", fileParallelism: false, hookTimeout: 240_000, testTimeout: 240_000 } },
    ],
  },
});
