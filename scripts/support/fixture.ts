// Vitest's `test`, with scratch space and a way to ask for a program.
import { spawnSync } from "node:child_process";
import { test as plainTest } from "vitest";
import { Scratch } from "./scratch.ts";

interface Fixtures {
  scratch: Scratch;
  /** Skips the test unless the command works. With LOOPLLM_TEST_ALL set, as in CI, it fails instead. */
  need: (program: string, ...args: string[]) => void;
}

export const test = plainTest.extend<Fixtures>({
  scratch: async ({ onTestFinished }, use) => {
    const scratch = new Scratch();
    onTestFinished(() => scratch.remove());
    await use(scratch);
  },
  need: ({ scratch, skip }, use) =>
    use((program, ...args) => {
      if (spawnSync(program, args, { env: scratch.home.env }).status === 0) return;
      if (process.env.LOOPLLM_TEST_ALL) throw new Error(`${program} is not installed`);
      skip(`${program} is not installed`);
    }),
});
