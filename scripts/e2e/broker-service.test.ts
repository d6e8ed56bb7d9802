import { chmodSync, existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect } from "vitest";
import { readSchema } from "../generate/schema.ts";
import { violations } from "../contract/validate.ts";
import { operate } from "../support/broker.ts";
import { test } from "../support/fixture.ts";
import { binary, Folder } from "../support/scratch.ts";

// It stands in for the machine's own, which is not on the PATH.
const systemctl = `#!/bin/sh
echo "$@" >> "$HOME/calls"
read -r state < "$HOME/state"
case "$1" in
  start) echo active > "$HOME/state" ;;
  stop) echo inactive > "$HOME/state" ;;
  is-active) echo "$state"; [ "$state" = active ] || exit 3 ;;
  list-unit-files) [ -e "$HOME/.config/systemd/user/loopllm-broker.service" ] && echo "loopllm-broker.service enabled" ;;
esac
`;

test.skipIf(process.platform !== "linux")("the service is a user's unit that serves the same state", ({ scratch }) => {
  scratch.home.write({ "bin/systemctl": systemctl, state: "inactive\n" });
  chmodSync(join(scratch.home.path, "bin/systemctl"), 0o755);
  const PATH = [join(scratch.home.path, "bin"), '/100% "odd"'].join(delimiter);
  const shell = new Folder(scratch.home.path, { ...scratch.home.env, PATH });
  const service = (...args) => {
    const status = operate(shell, "service", ...args);
    expect(violations(readSchema("BrokerService"), status)).toEqual([]);
    return [status.installed, status.running];
  };
  const unit = join(scratch.home.path, ".config/systemd/user/loopllm-broker.service");

  expect(service("status")).toEqual([false, false]);
  expect(() => service("start")).toThrow("not installed");
  expect([service("install"), service("start"), service("install", "--port", "9000")]).toEqual([[true, false], [true, true], [true, true]]);
  expect(readFileSync(unit, "utf8").split("\n")).toEqual(
    expect.arrayContaining([
      `ExecStart="${binary}" "broker" "serve" "--port" "9000"`,
      `Environment="PATH=${scratch.home.path}/bin:/100%% \\"odd\\"" "LOOPLLM_HOME=${scratch.home.path}/.loopllm"`,
      "WantedBy=default.target",
    ]),
  );
  expect([service("uninstall"), service("uninstall"), existsSync(unit)]).toEqual([[false, false], [false, false], false]);
  const calls = readFileSync(join(scratch.home.path, "calls"), "utf8").trim().split("\n");
  expect(calls).toContain("enable --user loopllm-broker.service");
  expect(calls.filter((call) => !call.includes("--user"))).toEqual([]);
});
