// The class as html.rs writes it, and the elements that every part of the page is made of.
"use strict";

/** @typedef {{name: string, points: number | null, max_points: number | null, detail: string}} Step */
/** @typedef {{verdict: string | null, points: number | null, status: string, late: boolean, lost: boolean, note: string, broken: boolean}} Grade */
/** @typedef {{name: string, id: string | null, stranger: boolean, total: number | null, most: number, grades: Grade[]}} Student */
/** @typedef {{name: string, failing: number[], texts: ShownText[]}} Test */
/** @typedef {{name: string, title: string | null, most: number, deadline: string | null, tests: Test[], ran: number}} Problem */
/** @typedef {{line: number, why: string, code: string}} Suspect */
/** @typedef {{problem: number, students: number[], verdict: string, detail: string, input?: ShownText, test?: number, file?: string, line?: {student: number, suspect: Suspect}}} Group */
/** @typedef {{file: string, first: number, last: number}} Lines */
/** @typedef {{students: number[], earlier: string | null, problem: number, similarity: number, tests: string[], passages: {a: Lines, b: Lines}[], common: boolean, programs: Compared[]}} Pair */
/** @typedef {{attempt: number | null, sources: [string, string][] | null, starter: Lines[]}} Compared */
/** @typedef {Node | string | false | null | undefined} Child */

/** @param {string} id @returns {HTMLElement} */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @type {{title: string, most: number, verdicts: Record<string, string>, problems: Problem[], students: Student[], mistakes: Group[], broken: Group[],
 *   similar: Pair[], skipped: {file: string, reason: string}[], warnings: string[]}}
 */
const course = JSON.parse(byId("class").textContent ?? "");

/**
 * A new element. Strings among its children become text, never markup.
 * @param {string} name A tag, with any classes after dots.
 * @param {...Child} children
 * @returns {HTMLElement}
 */
function el(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const child of children) {
    if (child) element.append(child);
  }
  return element;
}

/** @param {Pair} pair @returns {string[]} */
const namesOf = ({ students, earlier }) => [...students.map((at) => course.students[at].name), ...(earlier === null ? [] : [`${earlier}, of an earlier term`])];

/** @param {string} verdict @returns {HTMLElement} */
const badge = (verdict) => el(`span.verdict.${verdict}`, course.verdicts[verdict]);

/** @param {number | null} points @returns {string} */
const amount = (points) => (points === null ? "–" : String(points));

/** @param {number} number @param {string} noun @returns {string} */
const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

/** @param {string[]} titles @param {Child[][]} rows @returns {HTMLElement} */
function plainTable(titles, rows) {
  const row = (/** @type {string} */ tag, /** @type {Child[]} */ cells) => el("tr", ...cells.map((cell) => el(tag, cell)));
  return el("table.plain", row("th", titles), ...rows.map((cells) => row("td", cells)));
}

/** Something that is drawn when it is first opened. @param {Child[]} summary @param {() => Child[]} content @returns {HTMLElement} */
function folded(summary, content) {
  const element = el("details", el("summary", ...summary));
  element.addEventListener("toggle", () => element.append(el("div", ...content())), { once: true });
  return element;
}
