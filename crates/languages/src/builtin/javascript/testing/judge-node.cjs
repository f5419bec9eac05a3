// A reporter for `node:test`.
"use strict";

const report = require("./judge-report.cjs");

/** @param {any} error */
function described(error) {
  const cause = error?.cause ?? error;
  const isAssertion = cause?.code === "ERR_ASSERTION";
  const frames = String(cause?.stack ?? "").match(/\n\s+at .*/g) ?? [];
  return `${isAssertion ? "AssertionError" : (cause?.name ?? "Error")}: ${cause?.message ?? cause}${frames.join("")}`;
}

/** @param {AsyncIterable<any>} events */
// eslint-disable-next-line require-yield
module.exports = async function* (events) {
  /** @type {string[]} */
  const titles = [];
  /**
   * The tests that have ended, until it is known that they are in a suite. Those within a test are only parts of it.
   * @type {(import("./judge-report.cjs").Result & { nesting: number })[]}
   */
  let ended = [];
  for await (const { type, data } of events) {
    if (type === "test:start") titles.splice(data.nesting, Infinity, data.name);
    if (type !== "test:pass" && type !== "test:fail") continue;
    const own = titles.slice(0, data.nesting + 1);
    const error = data.details?.error;
    if (data.details?.type !== "suite") {
      const parts = ended.filter((test) => test.nesting > data.nesting);
      const state = data.skip || data.todo ? "skipped" : type === "test:pass" ? "passed" : "failed";
      const said = parts.find((part) => part.state === "failed")?.error ?? described(error);
      ended = [...ended.filter((test) => !parts.includes(test)), { titles: own, state, line: data.line, error: said, nesting: data.nesting }];
    } else {
      ended.forEach((test) => (test.nesting = Math.min(test.nesting, data.nesting)));
      const isOwnFault = error && error.failureType !== "subtestsFailed" && !described(error).includes(report.NOT_RUN);
      if (isOwnFault) report.cannotLoad(report.file, own, described(error));
    }
    if (data.nesting === 0) ended.splice(0).forEach((test) => report.end(report.file, test));
  }
  report.finish();
};
