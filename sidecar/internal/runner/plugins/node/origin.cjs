// In a scratch checkout, reports any code that is read from the working tree.
// Jest and Vite load files themselves, so this watches reads and not imports.
"use strict";

const fs = require("fs");
const Module = require("module");
const path = require("path");
const { fileURLToPath } = require("url");
const { origin, root, scratch } = require("./orders.cjs");

const { appendFileSync, realpathSync } = fs;
const CODE = /\.([cm]?[jt]sx?|vue|svelte|wasm|node)$/;

function check(file) {
  try {
    const name = String(file).startsWith("file:") ? fileURLToPath(file) : String(file);
    if (!CODE.test(name)) return;
    const resolved = realpathSync.native(name);
    const isIn = (folder) => resolved.startsWith(folder + path.sep);
    const relative = path.relative(origin, resolved);
    if (isIn(origin) && !isIn(root) && !isIn(scratch) && !/(^|[\\/])(node_modules|site-packages|\.yarn)[\\/]/.test(relative)) {
      appendFileSync(path.join(scratch, "strays"), `Node loaded ${relative} from ${origin}\n`);
    }
  } catch {
    // What does not exist is not loaded.
  }
}

function watchReads(owner, method) {
  const read = owner[method];
  owner[method] = function (file) {
    check(file);
    return read.apply(this, arguments);
  };
}

exports.watch = () => {
  watchReads(fs, "readFileSync");
  watchReads(fs, "readFile");
  watchReads(fs.promises, "readFile");
  Module.syncBuiltinESMExports();
  // Newer versions of Node read ES modules without going through fs.
  Module.registerHooks?.({
    resolve(specifier, context, next) {
      const resolved = next(specifier, context);
      check(resolved.url);
      return resolved;
    },
  });
};
