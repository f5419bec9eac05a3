// Texts on show: as they are, or as pictures where they are grids.
"use strict";

/** @typedef {{first_line: number, first_column: number, lines: string[], whole: boolean}} Excerpt */
/** @typedef {{above: string[], rows: string[][]}} Grid */

/**
 * A new element. Strings among its children become text, never markup.
 * @param {string} name A tag, with any classes after dots.
 * @param {...(Node | string | false | null | undefined)} children
 * @returns {HTMLElement}
 */
function el(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  children.forEach((child) => child && element.append(child));
  return element;
}

/** @param {string} tag @param {Record<string, string | number>} attributes @returns {SVGElement} */
function shape(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  Object.entries(attributes).forEach(([name, value]) => element.setAttribute(name, String(value)));
  return element;
}

/**
 * The grid that a text ends with, if it does: rows of one length, spaced or not, below at most two other lines.
 * @param {Excerpt} excerpt @returns {Grid | null}
 */
function gridOf(excerpt) {
  const lines = excerpt.lines.map((line) => line.replace(/ ?[^ ]?…$/, "").trimEnd());
  const cells = (/** @type {string} */ line) => (line.includes(" ") ? line.trim().split(/ +/) : [...line]);
  const sizes = (lines[0] ?? "").split(" ").map(Number);
  for (const start of [1, 0, 2]) {
    const rows = lines.slice(start).map(cells);
    const width = rows[0]?.length ?? 0;
    const even = width > 0 && rows.every((row) => row.length === width && row.every((cell) => cell.length <= 2));
    const stated = start > 0 && sizes.length <= 3 && (excerpt.whole ? sizes.includes(rows.length) && sizes.includes(width) : sizes.every(Number.isInteger));
    if (even && (stated || (start === 0 && rows.length > 1 && width > 1))) return { above: lines.slice(0, start), rows };
  }
  return null;
}

/** A cell's colour depends on nothing but its text, so that two pictures can be compared. @param {string} cell @returns {string} */
function colour(cell) {
  if (cell === "0" || cell === ".") return "color-mix(in srgb, var(--quiet) 14%, var(--card))";
  if (cell === "1" || cell === "#") return "color-mix(in srgb, var(--accent) 55%, var(--card))";
  const hue = [...cell].reduce((sum, character) => sum * 31 + (character.codePointAt(0) ?? 0), 0) * 137;
  return `color-mix(in srgb, hsl(${hue % 360} 65% 52%) 48%, var(--card))`;
}

/** @param {Grid} grid @param {Grid | null} right Cells that differ from this grid's are marked. @returns {SVGElement} */
function picture({ rows }, right) {
  const [height, width] = [rows.length, rows[0].length];
  const size = Math.max(3, Math.min(30, 290 / width));
  const svg = shape("svg", { viewBox: `0 0 ${width} ${height}`, width: width * size, role: "img", "aria-label": `a grid of ${height} by ${width}` });
  const marks = [];
  rows.forEach((row, y) => row.forEach((cell, x) => {
    svg.append(shape("rect", { x, y, width: 1, height: 1, style: `fill: ${colour(cell)}` }));
    if (size >= 14) svg.appendChild(shape("text", { x: x + 0.5, y: y + 0.7 })).textContent = cell;
    if (right && right.rows[y]?.[x] !== cell) marks.push(shape("rect", { x, y, width: 1, height: 1, class: "wrong" }));
  }));
  svg.append(...marks);
  return svg;
}

/**
 * @param {string} caption @param {Excerpt} excerpt
 * @param {Excerpt} [right] What it should have been.
 * @returns {HTMLElement}
 */
function figure(caption, excerpt, right) {
  const offset = right ? excerpt.first_line - right.first_line : 0;
  const tokens = (/** @type {string | undefined} */ line) => line?.trim().split(/\s+/).join(" ");
  const line = (/** @type {string} */ text, /** @type {number} */ at) => el(right && tokens(right.lines[at + offset]) !== tokens(text) ? "mark" : "span", text + "\n");
  const text = el("pre", ...excerpt.lines.map(line), excerpt.lines.length === 0 && el("span.quiet", "(nothing)"));
  const part = excerpt.whole ? "" : ` (part, from line ${excerpt.first_line}, column ${excerpt.first_column})`;
  const grid = gridOf(excerpt);
  if (!grid) return el("figure", el("figcaption", caption + part), text);
  const above = grid.above.length ? `: ${grid.above.join(" / ")}` : "";
  return el("figure", el("figcaption", caption + above + part), picture(grid, right && offset === 0 ? gridOf(right) : null), el("details", el("summary", "as text"), text));
}
