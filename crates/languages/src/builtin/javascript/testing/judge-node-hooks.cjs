// It runs before a file of `node:test`, and tells of each test as it starts.
"use strict";

const { beforeEach } = require("node:test");
const report = require("./judge-report.cjs");

report.loading(report.file);
beforeEach((test) => {
  if (report.isListing) throw new Error(report.NOT_RUN);
  report.start(report.file, [test.name]);
});
// Node's own message for this would not tell the file's tests from one another.
process.on("uncaughtExceptionMonitor", (error) => {
  if (!report.hasStarted()) report.cannotLoad(report.file, [], String(error?.stack ?? error));
});
