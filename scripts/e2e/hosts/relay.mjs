// Runs inside the namespace: node relay.mjs PORT SOCKET PROGRAM ARGS...
// It joins a loopback port to the model's Unix socket outside, and runs the program.
import { spawn } from "node:child_process";
import { connect, createServer } from "node:net";
import { networkInterfaces } from "node:os";
import { pipeline } from "node:stream";

const [port, socket, program, ...args] = process.argv.slice(2);

const interfaces = Object.keys(networkInterfaces()).join();
if (interfaces !== "lo") throw new Error(`the namespace must have only loopback, and has: ${interfaces}`);

createServer((client) => pipeline(client, connect(socket), client, () => {})).listen(Number(port), "127.0.0.1", () => {
  spawn(program, args, { stdio: "inherit" }).on("exit", (code) => process.exit(code ?? 1));
});
