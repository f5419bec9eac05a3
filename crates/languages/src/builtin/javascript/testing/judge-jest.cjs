// A reporter for Jest.
"use strict";

const fs = require("node:fs");
const report = require("./judge-report.cjs");

/** @type {{ version: string }} */
const { version } = JSON.parse(fs.readFileSync(`${__dirname}/node_modules/jest/package.json`, "utf8"));
const [major, minor] = version.split(".").map(Number);
const tellsOfStarts = major > 29 || (major === 29 && minor >= 6);

module.exports = class {
  /** @param {{ path: string }} file */
    onTestStart(file) {
    report.loading(file.path);
    if (!tellsOfStarts) report.tell("started", "some test");
  }

  /** @param {{ path: string }} file @param {{ ancestorTitles: string[], title: string }} test */
  onTestCaseStart(file, test) {
    report.start(file.path, [...test.ancestorTitles, test.title]);
  }

  /** @param {{ path: string }} file @param {any} result */
  onTestResult(file, result) {
    if (result.testExecError && !result.testResults.length) {
      const { message, stack } = result.testExecError;
      // A file from which the judge has cut all hidden tests has none left.
      if (!/must contain at least one test/.test(message)) report.cannotLoad(file.path, [], stack?.includes(message) ? stack : `${message}\n${stack}`);
    }
    for (const test of result.testResults) {
      const state = test.status === "passed" || test.status === "failed" ? test.status : "skipped";
      const titles = [...test.ancestorTitles, test.title];
      report.end(file.path, { titles, state, line: test.location?.line, error: test.failureMessages[0] });
    }
  }

  onRunComplete() {
    report.finish();
  }
};
