// The judge's order, and its report: a survey of the tests if none is asked for, and otherwise a line for each event.
"use strict";

const fs = require("node:fs");
const path = require("node:path");

/**
 * @typedef {object} Result
 * @property {string[]} titles Those of its suites, and its own.
 * @property {"passed" | "failed" | "skipped"} state
 * @property {number} [line]
 * @property {string} [error] A message with its stack.
 */

const LONGEST_MESSAGE = 4000;
const SEPARATOR = "\x1f";
/** The message with which every test is stopped before its body, while they are listed. */
const NOT_RUN = "it is only listed";
const root = __dirname;
const reportPath = path.join(root, "judge-report");
/** @type {{ token?: string, tests?: string[], known?: string[], file?: string }} */
const order = JSON.parse(fs.readFileSync(path.join(root, "judge-order"), "utf8"));
const isListing = !order.tests;
const wanted = order.tests ?? [];
/** @type {{ tests: object[], failure: string | null }} */
const survey = { tests: [], failure: null };
/** @type {Map<string, number>} */
const counts = new Map();
let hasStarted = false;

/** @param {string} event @param {unknown} facts */
function tell(event, facts) {
  if (!isListing) fs.appendFileSync(reportPath, `${order.token}${JSON.stringify({ [event]: facts })}\n`);
}

/** @param {string} file */
const inner = (file) => path.relative(root, file);

/** @param {string} said */
function outcomeOf(said) {
  // eslint-disable-next-line no-control-regex
  const text = said.replace(/\x1b\[[\d;]*m/g, "").replaceAll(`file://${root}/`, "").replaceAll(`${root}/`, "");
  const lines = text.split(/\n\s+at /)[0].split("\n").map((line) => line.trim());
  // Jest quotes the source around a fault. The judge does that itself.
  const message = lines.filter((line) => line && !/^(>? ?\d* *\||● Test suite failed)/.test(line)).join("\n");
  const places = [...text.matchAll(/([^\s():]+\.[cm]?[jt]sx?)(?::(\d+)|: .*\((\d+):\d+\))/g)];
  const own = places.filter(([, file]) => !/node_modules|^judge-|^\//.test(file));
  const isAssertion = /^(Error: )?expect[(.]|^AssertionError|^assert\./.test(message);
  return {
    status: isAssertion ? "failed" : "crashed",
    message: message.replace(/^Error: (?=expect)/, "").slice(0, LONGEST_MESSAGE).replace(/[\ud800-\udfff]/gu, "?"),
    trace: [...new Set(own.map(([, file, line, other]) => `${file}:${line ?? other}`))].join("\n"),
    exception: /^(\w*Error)\b/.exec(message)?.[1],
    missing: /([\w$]+)\)? is not a (?:function|constructor)|(?<=export named ')[\w$]+/.exec(message)?.findLast(Boolean),
  };
}

/** @param {string} file */
const loading = (file) => tell("loading", inner(file));

/** The first of the wanted tests with these titles. @param {string} file @param {string[]} titles */
function start(file, titles) {
  const ending = [...titles, ""].join(SEPARATOR);
  const id = wanted.find((id) => id.startsWith(inner(file) + SEPARATOR) && id.replace(/\d+$/, "").endsWith(SEPARATOR + ending));
  hasStarted = true;
  if (id) tell("started", id);
}

/** For Vitest, whose tests run in another process. @param {any} task */
function startTask(task) {
  if (isListing) throw new Error(NOT_RUN);
  const titles = [];
  for (let part = task; part && !part.filepath; part = part.suite) titles.unshift(part.name);
  start(task.file.filepath, titles.filter(Boolean));
}

/** Tests must come in the order in which they are defined. @param {string} whole @param {Result} result */
function end(whole, { titles, state, line, error }) {
  const file = inner(whole);
  const name = [file, ...titles].join(SEPARATOR);
  const number = (counts.get(name) ?? 0) + 1;
  counts.set(name, number);
  const id = name + SEPARATOR + number;
  if (isListing) {
    const title = [file.replace(/\.\w+$/, ""), ...titles].join("/") + (number > 1 ? `/[${number}]` : "");
    survey.tests.push({ id, name: title, group: order.file ?? "", places: [{ file, line: line ?? 0 }], is_skipped: state === "skipped" });
  } else if (wanted.includes(id)) {
    tell("ended", [id, state === "failed" ? outcomeOf(error ?? "") : { status: state }]);
  } else if (!order.known?.includes(id) && state !== "skipped") {
    const message = `with this submission there is a test "${titles.join(" ")}" that the starter lacks. Give the problem a reference`;
    tell("ended", [wanted[0], { status: "broken", message }]);
  }
}

/** For a file or a suite that cannot define its tests. @param {string} file @param {string[]} titles @param {string} error */
function cannotLoad(file, titles, error) {
  const outcome = { ...outcomeOf(error), status: "crashed" };
  const start = [inner(file), ...titles, ""].join(SEPARATOR);
  survey.failure ??= `${inner(file)}: ${outcome.message}`;
  for (const id of wanted.filter((id) => id.startsWith(start))) tell("ended", [id, outcome]);
}

function finish() {
  tell("done", null);
  if (isListing) fs.writeFileSync(reportPath, JSON.stringify(survey));
}

module.exports = { NOT_RUN, cannotLoad, end, file: path.join(root, order.file ?? ""), finish, hasStarted: () => hasStarted, isListing, loading, start, startTask, tell };
