// Preloaded into a process, it kills it just after its Nth write to the store (`statement:N`) or to a file (`file:N`).
const fs = require("node:fs");
const Database = require("better-sqlite3");

const [kind, nth] = process.env.QUORATE_TEST_DIE_AT.split(":");
const statement = Object.getPrototypeOf(new Database(":memory:").prepare("SELECT 1"));
const [owner, method] = kind === "file" ? [fs, "renameSync"] : [statement, "run"];
const original = owner[method];
let left = Number(nth);
owner[method] = function (...args) {
  const result = original.apply(this, args);
  if (--left === 0) process.kill(process.pid, "SIGKILL");
  return result;
};
