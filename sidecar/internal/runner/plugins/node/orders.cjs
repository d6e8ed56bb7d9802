// What the run was told to select and to watch for.
"use strict";

const { readFileSync } = require("fs");
const path = require("path");

const scratch = path.join(__dirname, "..", "..");

function read() {
  try {
    return JSON.parse(readFileSync(path.join(scratch, "orders.json"), "utf8"));
  } catch {
    return {};
  }
}

const { narrowed = false, files = [], tests = [], except = [], root, origin } = read();
const selectedFiles = [...files, ...tests.map((test) => test.file)];

function escapeRegExp(text) {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

// A selected file also stands for what it is compiled to, wherever that lies.
function patternOf(file) {
  const { name, ext } = path.parse(file);
  const compiled = /^\.([cm]?ts|[jt]sx)$/.test(ext) ? `|.*[\\\\/]${escapeRegExp(name)}\\.[cm]?js` : "";
  return escapeRegExp(file) + compiled;
}

const unselected = new RegExp(`^(?!(?:${selectedFiles.map(patternOf).join("|")})$)`);

function leavesOutFile(file) {
  return narrowed && Boolean(file) && unselected.test(path.resolve(file));
}

function exceptedIn(file) {
  return file ? except.filter((test) => test.file === path.resolve(file)).map((test) => test.name) : [];
}

// Returns a function that tells a file's tests of one name apart: "adds", "adds #2".
function numberer() {
  const counts = new Map();
  return (file, name) => {
    const key = `${file}\n${name}`;
    const count = (counts.get(key) || 0) + 1;
    counts.set(key, count);
    return count > 1 ? `${name} #${count}` : name;
  };
}

module.exports = { scratch, root, origin, narrowed, tests, except, unselected, escapeRegExp, leavesOutFile, exceptedIn, numberer };
