// It runs before a file of `node:test`, and tells of each test as it starts.
"use strict";

const assert = require("node:assert");
const { beforeEach } = require("node:test");
const report = require("./judge-report.cjs");

// A submission gets the same assertions as the tests do, and must not change them.
Object.freeze(assert);
Object.freeze(assert.strict);
report.loading(report.file);
beforeEach((test) => {
  if (report.isListing) throw new Error(report.NOT_RUN);
  report.start(report.file, [test.name]);
});
// Node's own message for this would not tell the file's tests from one another.
process.on("uncaughtExceptionMonitor", (error) => {
  if (!report.hasStarted()) report.cannotLoad(report.file, [], String(error?.stack ?? error));
});
