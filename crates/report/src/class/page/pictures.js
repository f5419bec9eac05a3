// Pictures of texts that are grids. The server's pages use this too, so it needs no other script.
/** @typedef {{first_line: number, first_column: number, lines: string[], whole: boolean}} Excerpt */
/** @typedef {{row: number, before: string, wrong: string, after: string}} Mark */
/**
 * A `Text` of the Rust module `failure`.
 * @typedef {{role: "input" | "answer" | "output", title: string, part: string, excerpt: Excerpt, mark?: Mark, differing?: number[],
 *   is_level_with_answer?: boolean}} ShownText
 */
/** @typedef {{above: string[], rows: string[][]}} Grid */

// In pixels.
/** It fits a phone, and three fit side by side on a laptop. */
const PICTURE_WIDTH = 290;
/** A cell stays visible in a wide grid, and does not fill the picture in a narrow one. */
const SMALLEST_CELL = 3;
const LARGEST_CELL = 30;
/** In a smaller cell the text could not be read. */
const SMALLEST_LETTERED_CELL = 14;

/** @param {string} tag @param {Record<string, string | number>} attributes @returns {SVGElement} */
function shape(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  Object.entries(attributes).forEach(([name, value]) => element.setAttribute(name, String(value)));
  return element;
}

/**
 * A text's lines after the first few, if they are rows of one length, spaced or not.
 * @param {Excerpt} excerpt @param {number} start @returns {Grid | null}
 */
function rowsOf(excerpt, start) {
  const lines = excerpt.lines.map((line) => line.replace(/ ?[^ ]?…$/, "").trimEnd());
  const rows = lines.slice(start).map((line) => (line.includes(" ") ? line.trim().split(/ +/) : [...line]));
  const width = rows[0]?.length ?? 0;
  const even = rows.length * width > 1 && rows.every((row) => row.length === width && row.every((cell) => cell.length <= 2));
  return even ? { above: lines.slice(0, start), rows } : null;
}

/** Digits are a grid only below a line that gives its size, since they may as well be numbers. @param {Excerpt} input @returns {Grid | null} */
function gridOfInput(input) {
  const sizes = (input.lines[0] ?? "").trim().split(/ +/).map(Number);
  const isStated = (/** @type {Grid} */ { above, rows }) => {
    if (above.length === 0) return rows.length > 1 && rows.every((row) => row.every((cell) => /^[^\p{L}\p{N}-]$/u.test(cell) || /^[A-Za-z]$/.test(cell))) && rows.some((row) => row.includes("."));
    if (!input.whole) return sizes.length > 1 && sizes.length <= 3 && sizes.every(Number.isInteger) && rows.length > 1 && rows[0].length > 3;
    const isNumbers = sizes.length === 1 && !input.lines[1].includes(" ") && /[2-9]/.test(rows.join());
    return sizes.length <= 3 && sizes.includes(rows.length) && sizes.includes(rows[0].length) && !isNumbers;
  };
  return [1, 0, 2].map((start) => rowsOf(input, start)).find((grid) => grid && isStated(grid)) ?? null;
}

/** An answer is a grid only if its input is one of the same size. @param {Excerpt} answer @param {Excerpt | null} input @returns {Grid | null} */
function gridOfAnswer(answer, input) {
  const grid = rowsOf(answer, 0);
  const given = input && gridOfInput(input);
  if (!grid || !given) return null;
  return grid.rows[0].length === given.rows[0].length && (grid.rows.length === given.rows.length || !answer.whole) ? grid : null;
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
  const height = rows.length;
  const width = rows[0].length;
  const size = Math.max(SMALLEST_CELL, Math.min(LARGEST_CELL, PICTURE_WIDTH / width));
  const svg = shape("svg", { viewBox: `0 0 ${width} ${height}`, width: width * size, role: "img", "aria-label": `a grid of ${height} by ${width}` });
  /** @type {SVGElement[]} */
  const marks = [];
  rows.forEach((row, y) => row.forEach((cell, x) => {
    svg.append(shape("rect", { x, y, width: 1, height: 1, style: `fill: ${colour(cell)}` }));
    if (size >= SMALLEST_LETTERED_CELL) svg.appendChild(shape("text", { x: x + 0.5, y: y + 0.7 })).textContent = cell;
    if (right && right.rows[y]?.[x] !== cell) marks.push(shape("rect", { x, y, width: 1, height: 1, class: "wrong" }));
  }));
  svg.append(...marks);
  return svg;
}

/**
 * @param {ShownText} text @param {ShownText[]} texts All that are shown together.
 * @returns {{svg: SVGElement, above: string[]} | null} Its picture and the lines above that, if it is a grid.
 */
function pictureOf(text, texts) {
  const excerptOf = (/** @type {string} */ role) => texts.find((other) => other.role === role)?.excerpt ?? null;
  const grid = text.role === "input" ? gridOfInput(text.excerpt) : gridOfAnswer(text.excerpt, excerptOf("input"));
  if (!grid) return null;
  const answer = excerptOf("answer");
  const right = answer && text.is_level_with_answer ? rowsOf(answer, 0) : null;
  return { svg: picture(grid, right), above: grid.above };
}
