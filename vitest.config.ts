import { defineConfig } from "vitest/config";

// Real compilers and test runners are slow on a busy machine.
const patience = { testTimeout: 120_000, hookTimeout: 60_000, expect: { poll: { timeout: 30_000 } } };

export default defineConfig({
  test: {
    projects: ["contract", "e2e"].map((name) => ({
      test: { name, include: [`scripts/${name}/**/*.test.ts`], ...patience },
    })),
  },
});
