// Runs Vitest under the teacher's settings. Its arguments are a pattern for the tests' names, which may be empty, and files.
"use strict";

const path = require("node:path");
const report = require("./judge-report.cjs");

/** @param {any} error */
function described(error) {
  const frames = (error.stacks ?? []).map((/** @type {any} */ frame) => `\n    at ${frame.file}:${frame.line}`).join("");
  return `${error.name}: ${error.message}${frames || (String(error.stack).match(/\n\s+at .*/g) ?? []).join("")}`;
}

/** @param {string} file @param {any} task @param {string[]} titles */
function walk(file, task, titles) {
  const errors = task.result?.errors ?? [];
  if (!task.tasks) {
    const state = task.result?.state === "pass" ? "passed" : task.result?.state === "fail" ? "failed" : "skipped";
    report.end(file, { titles, state, line: task.location?.line, error: errors.map(described)[0] });
    return;
  }
  if (errors.length && !/^No test (suite )?found/.test(errors[0].message)) report.cannotLoad(file, titles, described(errors[0]));
  for (const inner of task.tasks) walk(file, inner, [...titles, inner.name]);
}

// Vite compiles its settings into `node_modules`, which is read-only. It goes elsewhere only after this one error.
function refuseViteItsFolder() {
  const files = /** @type {any} */ (require("node:fs/promises"));
  const { mkdir } = files;
  const refusal = Object.assign(new Error("it is read-only"), { code: "EACCES" });
  files.mkdir = (/** @type {any[]} */ ...words) => (String(words[0]).includes(".vite-temp") ? Promise.reject(refusal) : mkdir(...words));
}

async function main() {
  refuseViteItsFolder();
  const [pattern, ...files] = process.argv.slice(2);
  const library = "vitest/node";
  const { startVitest } = await import(library);
  const options = {
    run: true,
    watch: false,
    bail: 0,
    cache: false,
    reporters: [{}],
    includeTaskLocation: true,
    fileParallelism: false,
    passWithNoTests: true,
    allowOnly: true,
    coverage: { enabled: false },
    testNamePattern: pattern || undefined,
  };
  const hooks = { name: "judge", config: () => ({ test: { setupFiles: [path.join(__dirname, "judge-vitest-hooks.mjs")] } }) };
  // Vite would look up `localhost`, and there is no network.
  const settings = { plugins: [hooks], cacheDir: ".judge-cache", server: { host: "127.0.0.1" } };
  report.loading(__dirname);
  const vitest = await startVitest("test", files, options, settings);
  for (const file of vitest.state.getFiles()) walk(file.filepath, file, []);
  report.finish();
  process.exit(0);
}

main();
