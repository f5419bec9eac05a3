// One student's work, or two programs side by side, in a dialog.

/** @typedef {{difference: object | null, expected: Excerpt, actual: Excerpt}} Mismatch */
/** @typedef {{name: string, verdict: string, detail?: string, input?: Excerpt, mismatch?: Mismatch, transcript?: string, stderr?: string}} Failure */
/** @typedef {[verdict: string, cpu: number, memory: number, detail: string, borderline: number, output: string]} Result */
/**
 * @typedef {{trace: Step[], file?: string, facts: string, message: string, hints: {code: string, text: string}[], tests: Result[], failures: Failure[],
 *   groups: {name: string, passed: number, tests: number, points: number, max_points: number, blocked_by?: string}[],
 *   found: Failure | null, suspects: Suspect[], fix: string | null, sources: [string, string][]}} Work
 */

const dialog = /** @type {HTMLDialogElement} */ (byId("details"));

/** @param {number} student @param {number} problem @returns {Work} */
const workOf = (student, problem) => JSON.parse(byId(`s${student}-${problem}`).textContent ?? "");

/**
 * @param {string} caption @param {Excerpt} excerpt
 * @param {Excerpt | null} [input] What it is the answer to. Without this, it is an input itself.
 * @param {Excerpt} [right] What it should have been.
 * @returns {HTMLElement}
 */
function figure(caption, excerpt, input, right) {
  const offset = right ? excerpt.first_line - right.first_line : 0;
  const tokens = (/** @type {string | undefined} */ line) => line?.trim().split(/\s+/).join(" ");
  const line = (/** @type {string} */ text, /** @type {number} */ at) => el(right && tokens(right.lines[at + offset]) !== tokens(text) ? "mark" : "span", text + "\n");
  const text = el("pre", ...excerpt.lines.map(line), excerpt.lines.length === 0 && el("span.quiet", "(nothing)"));
  const part = excerpt.whole ? "" : ` (part, from line ${excerpt.first_line}, column ${excerpt.first_column})`;
  const grid = input === undefined ? gridOfInput(excerpt) : gridOfAnswer(excerpt, input);
  if (!grid) return el("figure", el("figcaption", caption + part), text);
  const above = grid.above.length ? `: ${grid.above.join(" / ")}` : "";
  return el("figure", el("figcaption", caption + above + part), picture(grid, right && offset === 0 ? rowsOf(right, 0) : null), el("details", el("summary", "as text"), text));
}

/** A failing run: its input, and the two outputs or what went wrong. @param {Failure} test @returns {HTMLElement} */
function failure({ detail, input, mismatch, transcript, stderr }) {
  return el("div.failure",
    el("p.quiet", detail),
    el("div.texts",
      input && figure("input", input),
      mismatch && figure("expected", mismatch.expected, input ?? null),
      mismatch && figure("output", mismatch.actual, input ?? null, mismatch.difference ? mismatch.expected : undefined),
      transcript && el("figure", el("figcaption", "transcript: < to the program, > from it"), el("pre", transcript))),
    stderr && el("details", el("summary", "standard error"), el("pre", stderr)));
}

/** @param {[string, string]} file @param {(line: number) => boolean} isMarked @param {(line: number) => boolean} isGiven @returns {HTMLElement} */
function sourceFile([name, text], isMarked, isGiven = () => false) {
  const kind = (/** @type {number} */ line) => (isMarked(line) ? "span.marked" : isGiven(line) ? "span.quiet" : "span");
  const lines = text.trimEnd().split("\n").map((line, at) => el(kind(at + 1), line + "\n"));
  return el("div", el("h3", name), Object.assign(el("pre.source", ...lines), { tabIndex: 0 }));
}

/** Any failed test can be opened. Only the first with each verdict has all of its output. @param {Work} work @param {Problem} problem @returns {Child[]} */
function testList({ tests, failures, found }, problem) {
  const line = (/** @type {Result} */ [verdict, cpu, memory, , borderline], /** @type {number} */ at) =>
    [badge(verdict), problem.tests[at].name, el("span.quiet", ` ${cpu} ms, ${Math.round(memory / 1024)} MB${borderline ? ", borderline" : ""}`)];
  const opened = (/** @type {Result} */ [, , , detail, , output], /** @type {number} */ at) => {
    const { name, texts } = problem.tests[at];
    const whole = failures.find((own) => own.name === name);
    if (whole) return [failure(whole)];
    const printed = { first_line: 1, first_column: 1, lines: output.replace(/\n$/, "").split("\n"), whole: !output.endsWith("…") };
    const [input, answer] = texts ?? [null, null];
    return [el("p.quiet", detail), el("div.texts", input && figure("input", input), answer && figure("expected", answer, input), output && figure("output", printed, input))];
  };
  const failed = tests.flatMap((result, at) => (result[0] === "AC" ? [] : [folded(line(result, at), () => opened(result, at))]));
  failed.forEach((element) => element.classList.add("test"));
  if (!found) failed[0]?.setAttribute("open", "");
  const passed = () => tests.map((result, at) => result[0] === "AC" && el("p", ...line(result, at), el("span.quiet", ` ${result[3]}`)));
  return [tests.length > 0 && el("h3", "Tests"), ...failed, failed.length < tests.length && folded([`${tests.length - failed.length} passed`], passed)];
}

/** @param {number} at A student's place. @param {number} which A problem's place. @returns {Child[]} */
function workView(at, which) {
  const [student, problem, work] = [course.students[at], course.problems[which], workOf(at, which)];
  const grade = student.grades[which];
  const tab = (/** @type {Problem} */ own, /** @type {number} */ place) =>
    Object.assign(linkToWork(at, place, `${own.name} `, outcome(student.grades[place])), { ariaCurrent: place === which ? "page" : null });
  const step = (/** @type {Step} */ { name, points, max_points, detail }) => [name, amount(points) + (max_points === null ? "" : ` of ${max_points}`), detail];
  const pairs = course.similar.filter((pair) => pair.problem === which && pair.students.includes(at));
  const top = [
    course.problems.length > 1 && el("nav", ...course.problems.map(tab)),
    el("p", grade.verdict && badge(grade.verdict), ...tags(grade).map((tag) => el("span.tag", tag))),
    grade.note && el("p", grade.note),
    plainTable(["Step", "Points", "Why"], [...work.trace.map(step), [el("b", "grade"), el("b", grade.status === "excused" ? "excused" : `${amount(grade.points)} of ${problem.most}`), ""]]),
    ...pairs.slice(0, 10).map((pair) => el("p.hint", linkToPair(pair, `${Math.round(100 * pair.similarity)}% like ${course.students[pair.students[0] + pair.students[1] - at].name}'s`))),
  ];
  if (!work.file) return top;
  const groups = work.groups.map((group) =>
    [group.name, `${group.passed} of ${group.tests}`, `${group.points} of ${group.max_points}` + (group.blocked_by ? ` (needs ${group.blocked_by})` : "")]);
  return [...top,
    el("p.quiet", `${work.file} · ${work.facts}`),
    work.message && el("pre", work.message),
    ...[...new Map(work.hints.map((hint) => [hint.code, hint.text])).values()].map((text) => el("p.hint", text)),
    work.found && el("div", el("h3", badge(work.found.verdict), `Counterexample: ${work.found.name}`), failure(work.found)),
    ...work.suspects.map((suspect) => el("div", el("p.hint", `Line ${suspect.line}: ${suspect.why}`), el("pre", suspect.code))),
    work.fix && el("div", el("h3", "A possible fix"), el("pre", work.fix)),
    groups.length > 0 && el("div", el("h3", "Groups"), plainTable(["Group", "Passed", "Points"], groups)),
    ...testList(work, problem),
    ...work.sources.map((file, place) => sourceFile(file, (line) => place === 0 && work.suspects.some((suspect) => suspect.line === line)))];
}

/** @param {Pair} pair @returns {Child[]} */
function pairView({ students, problem, similarity, tests, passages, common, programs }) {
  const side = (/** @type {number} */ student, /** @type {number} */ at) => {
    const { attempt, sources, starter } = programs[at];
    const shared = passages.map((passage) => (at === 0 ? passage.a : passage.b));
    const within = (/** @type {Lines[]} */ spans, /** @type {string} */ name) => (/** @type {number} */ line) => spans.some(({ file, first, last }) => file === name && first <= line && line <= last);
    const file = (/** @type {[string, string]} */ source) => sourceFile(source, within(shared, source[0]), within(starter, source[0]));
    return el("div", el("h3", linkToWork(student, problem, course.students[student].name)),
      attempt !== null && el("p.hint", `This is attempt ${attempt}, which does not count.`),
      ...(sources ?? workOf(student, problem).sources).map(file));
  };
  return [
    el("p", `${Math.round(100 * similarity)}% alike. The lines that they share are marked. This is evidence for you to weigh, and changes no grade.`),
    programs.some(({ starter }) => starter.length > 0) && el("p", "The grey lines are starter code, and count for nothing."),
    common && el("p.hint", "Most of the class has this code. If you gave it out, name it as the problem's starter."),
    tests.length > 0 && el("p.hint", `Both give the same wrong answers, which hardly anyone else gives, on ${tests.join(", ")}.`),
    el("div.sides", ...students.map(side))];
}

/** @returns {void} */
function closeDetails() {
  if (history.state?.opens) history.back();
  else go({ student: "", in: "", with: "" }, false);
}

/** @returns {void} */
function drawDetails() {
  const now = view();
  const [at, other] = [now.student, now.with].map((name) => course.students.findIndex((student) => student.name === name));
  if (at < 0) return dialog.close();
  const which = Math.max(0, course.problems.findIndex((problem) => problem.name === now.in));
  const pair = course.similar.find(({ students: [a, b], problem }) => problem === which && a === at && b === other);
  const who = Object.assign(el("h2", `${now.student}${pair ? ` and ${now.with}` : ""} · ${course.problems[which].name}`), { id: "who" });
  const close = el("button.close", "Close");
  close.addEventListener("click", closeDetails);
  dialog.replaceChildren(el("header.bar", who, close), el("div.content", ...(pair ? pairView(pair) : workView(at, which))));
  if (!dialog.open) dialog.showModal();
  close.focus();
  dialog.scrollTop = 0;
}

dialog.addEventListener("cancel", (event) => {
  event.preventDefault();
  closeDetails();
});
// A browser may close it without asking, as on a second Escape.
dialog.addEventListener("close", () => !dialog.open && view().student && go({ student: "", in: "", with: "" }, false));
dialog.addEventListener("click", (event) => event.target === dialog && closeDetails());
