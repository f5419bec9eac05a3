// One student's work, or two programs side by side, in a dialog. Failures come ready made from the Rust module `failure`.

/** @typedef {{lead: string, text: string}} Remark */
/** @typedef {{title: string, text: string}} Section */
/** @typedef {{name: string, verdict: string, reason: Remark, texts: ShownText[], advice?: string, transcript?: Section, stderr?: Section}} Failure */
/** @typedef {{title: string, claim: string, diff: {kind: string, text: string}[]}} Edit */
/** @typedef {{hints: Remark[], counterexample: Failure | null, suspects: {title: string, lines: Suspect[]} | null, fix: Edit | null}} Diagnosis */
/** A test that is passed has the checker's words, if any. @typedef {[verdict: string, cpu: number, memory: number, borderline: number, outcome: Failure | string]} Result */
/**
 * @typedef {{trace: Step[], file?: string, facts: string, message: string, diagnosis: Diagnosis, tests: Result[], sources: [string, string][],
 *   groups: {name: string, passed: number, tests: number, points: number, max_points: number, blocked_by?: string}[]}} Work
 */

/** Where a whole class has one program, the links to the others would push the work itself out of sight. */
const MOST_PARTNERS = 10;

const dialog = /** @type {HTMLDialogElement} */ (byId("details"));

/** @param {number} student @param {number} problem @returns {Work} */
const workOf = (student, problem) => JSON.parse(byId(`s${student}-${problem}`).textContent ?? "");

/** @param {string} name A tag, with its classes. @param {Remark} remark @returns {HTMLElement} */
const remarkView = (name, { lead, text }) => el(name, lead && el("b", `${lead} `), text);

/** @param {ShownText} text @returns {HTMLElement} */
function markedLines({ excerpt, mark, differing = [] }) {
  if (excerpt.lines.length === 0) return el("pre", el("span.quiet", "(nothing)"));
  const lines = excerpt.lines.map((line, row) => {
    const parts = mark?.row === row && mark.wrong ? [mark.before, el("mark", mark.wrong), mark.after] : [line];
    return el(differing.includes(row) ? "span.differs" : "span", ...parts, "\n");
  });
  return el("pre", ...lines);
}

/** @param {ShownText} text @param {ShownText[]} texts All that are shown together. @returns {HTMLElement} */
function figure(text, texts) {
  const drawn = pictureOf(text, texts);
  if (!drawn) return el("figure", el("figcaption", text.title + text.part), markedLines(text));
  const above = drawn.above.length > 0 ? `: ${drawn.above.join(" / ")}` : "";
  return el("figure", el("figcaption", text.title + above + text.part), drawn.svg, el("details", el("summary", "as text"), markedLines(text)));
}

/** @param {Failure} failure @returns {HTMLElement} */
function failureView({ reason, texts, advice, transcript, stderr }) {
  return el("div.failure",
    remarkView("p.quiet", reason),
    el("div.texts",
      ...texts.map((text) => figure(text, texts)),
      transcript && el("figure", el("figcaption", transcript.title), el("pre", transcript.text))),
    advice && el("p.quiet", advice),
    stderr && el("details", el("summary", stderr.title), el("pre", stderr.text)));
}

/** @param {Diagnosis} diagnosis @returns {Child[]} */
function diagnosisView({ hints, counterexample, suspects, fix }) {
  const suspectView = (/** @type {Suspect} */ { line, why, code }) => el("div", el("p.hint", `Line ${line}: ${why}`), el("pre", code));
  return [
    ...hints.map((hint) => remarkView("p.hint", hint)),
    counterexample && el("div", el("h3", badge(counterexample.verdict), `Counterexample: ${counterexample.name}`), failureView(counterexample)),
    suspects && el("div", el("h3.sentence", suspects.title), ...suspects.lines.map(suspectView)),
    fix && el("div", el("h3", fix.title), el("p", fix.claim), el("pre.diff", ...fix.diff.map(({ kind, text }) => el(`span.${kind}`, `${text}\n`)))),
  ];
}

/** @param {[string, string]} file @param {(line: number) => boolean} isMarked @param {(line: number) => boolean} isGiven @returns {HTMLElement} */
function sourceFile([name, text], isMarked, isGiven = () => false) {
  const kind = (/** @type {number} */ line) => (isMarked(line) ? "span.marked" : isGiven(line) ? "span.quiet" : "span");
  const lines = text.trimEnd().split("\n").map((line, at) => el(kind(at + 1), line + "\n"));
  return el("div", el("h3", name), Object.assign(el("pre.source", ...lines), { tabIndex: 0 }));
}

/** Any failed test can be opened. Only the first with each verdict has all of its output. @param {Work} work @param {Problem} problem @returns {Child[]} */
function testList({ tests, diagnosis }, problem) {
  /** @type {HTMLElement[]} */
  const failed = [];
  /** @type {(() => HTMLElement)[]} */
  const passed = [];
  for (const [at, [verdict, cpu, memory, borderline, outcome]] of tests.entries()) {
    const test = problem.tests[at];
    const line = () => [badge(verdict), test.name, el("span.quiet", ` ${cpu} ms, ${Math.round(memory / 1024)} MB${borderline ? ", borderline" : ""}`)];
    if (typeof outcome === "string") {
      passed.push(() => el("p", ...line(), el("span.quiet", ` ${outcome}`)));
      continue;
    }
    const hasInput = outcome.texts.some((text) => text.role === "input");
    const texts = hasInput ? outcome.texts : [...test.texts, ...outcome.texts];
    const element = folded(line(), () => [failureView({ ...outcome, texts })]);
    element.classList.add("test");
    if (test.name === view().test) element.classList.add("wanted");
    failed.push(element);
  }
  const wanted = failed.find((element) => element.matches(".wanted"));
  (wanted ?? (diagnosis.counterexample ? null : failed[0]))?.setAttribute("open", "");
  return [tests.length > 0 && el("h3", "Tests"), ...failed, passed.length > 0 && folded([`${passed.length} passed`], () => passed.map((draw) => draw()))];
}

/** @param {number} at A student's place. @param {number} which A problem's place. @returns {Child[]} */
function workView(at, which) {
  const student = course.students[at];
  const problem = course.problems[which];
  const work = workOf(at, which);
  const grade = student.grades[which];
  const tab = (/** @type {Problem} */ other, /** @type {number} */ place) =>
    Object.assign(linkToWork(at, place, `${other.name} `, outcome(student.grades[place])), { ariaCurrent: place === which ? "page" : null });
  const step = (/** @type {Step} */ { name, points, max_points, detail }) => [name, amount(points) + (max_points === null ? "" : ` of ${max_points}`), detail];
  const pairs = course.similar.filter((pair) => pair.problem === which && pair.students.includes(at));
  const top = [
    course.problems.length > 1 && el("nav", ...course.problems.map(tab)),
    el("p", grade.verdict && badge(grade.verdict), ...tags(grade).map((tag) => el("span.tag", tag))),
    grade.note && el("p", grade.note),
    plainTable(["Step", "Points", "Why"], [...work.trace.map(step), [el("b", "grade"), el("b", grade.status === "excused" ? "excused" : `${amount(grade.points)} of ${problem.most}`), ""]]),
    ...pairs.slice(0, MOST_PARTNERS).map((pair) => el("p.hint", linkToPair(pair, `${Math.round(100 * pair.similarity)}% like that of ${namesOf(pair)[pair.students[0] === at ? 1 : 0]}`))),
  ];
  if (!work.file) return top;
  const suspects = work.diagnosis.suspects?.lines ?? [];
  const groups = work.groups.map((group) =>
    [group.name, `${group.passed} of ${group.tests}`, `${group.points} of ${group.max_points}` + (group.blocked_by ? ` (needs ${group.blocked_by})` : "")]);
  return [...top,
    el("p.quiet", `${work.file} · ${work.facts}`),
    work.message && el("pre", work.message),
    ...diagnosisView(work.diagnosis),
    groups.length > 0 && el("div", el("h3", "Groups"), plainTable(["Group", "Passed", "Points"], groups)),
    ...testList(work, problem),
    ...work.sources.map((file, place) => sourceFile(file, (line) => place === 0 && suspects.some((suspect) => suspect.line === line)))];
}

/** @param {Pair} pair @returns {Child[]} */
function pairView(pair) {
  const { students, problem, similarity, tests, passages, common, programs } = pair;
  const side = (/** @type {string} */ who, /** @type {number} */ at) => {
    const student = students[at];
    const { attempt, sources, starter } = programs[at];
    const shared = passages.map((passage) => (at === 0 ? passage.a : passage.b));
    const within = (/** @type {Lines[]} */ spans, /** @type {string} */ name) => (/** @type {number} */ line) => spans.some(({ file, first, last }) => file === name && first <= line && line <= last);
    const file = (/** @type {[string, string]} */ source) => sourceFile(source, within(shared, source[0]), within(starter, source[0]));
    return el("div", el("h3", at < students.length ? linkToWork(student, problem, who) : who),
      attempt !== null && el("p.hint", `This is attempt ${attempt}, which does not count.`),
      ...(sources ?? workOf(student, problem).sources).map(file));
  };
  return [
    el("p", `${Math.round(100 * similarity)}% alike. The lines that they share are marked. This is evidence for you to weigh, and changes no grade.`),
    programs.some(({ starter }) => starter.length > 0) && el("p", "The grey lines are starter code, and count for nothing."),
    common && el("p.hint", "Most of the class has this code. If you gave it out, name it as the problem's starter."),
    tests.length > 0 && el("p.hint", `Both give the same wrong answers, which hardly anyone else gives, on ${tests.join(", ")}.`),
    el("div.sides", ...namesOf(pair).map(side))];
}

/** @type {string | undefined} */
let lastShown;

/** @returns {void} */
function closeDetails() {
  if (history.state?.depth) history.go(-history.state.depth);
  else amend({ student: "", in: "", with: "" });
}

/** @returns {void} */
function drawDetails() {
  const now = view();
  const placeOf = (/** @type {string | undefined} */ name) => course.students.findIndex((student) => student.name === name);
  const at = placeOf(now.student);
  if (at < 0) {
    if (!dialog.open) return;
    dialog.close();
    // After a reload, the browser no longer knows which link opened it.
    const row = [...document.querySelectorAll("#rows .name a")].find((name) => name.textContent === lastShown);
    if (!document.activeElement?.closest("main") && row instanceof HTMLElement) row.focus();
    return;
  }
  const which = Math.max(0, course.problems.findIndex((problem) => problem.name === now.in));
  const pair = course.similar.find((other) => other.problem === which && other.students[0] === at && namesOf(other)[1] === now.with);
  const who = Object.assign(el("h2", `${now.student}${pair ? ` and ${now.with}` : ""} · ${course.problems[which].name}`), { id: "who" });
  const close = el("button.close", "Close");
  close.addEventListener("click", closeDetails);
  dialog.replaceChildren(el("header.bar", who, close), el("div.content", ...(pair ? pairView(pair) : workView(at, which))));
  if (!dialog.open) dialog.showModal();
  close.focus();
  dialog.scrollTop = history.state?.scrolled ?? 0;
  if (!dialog.scrollTop) dialog.querySelector(".wanted")?.scrollIntoView({ block: "center" });
  lastShown = now.student;
}

// Back and a reload both come to the same place in it.
dialog.addEventListener("scrollend", () => dialog.open && history.replaceState({ ...history.state, scrolled: dialog.scrollTop }, ""));

dialog.addEventListener("cancel", (event) => {
  event.preventDefault();
  closeDetails();
});
// A browser may close it without asking, as on a second Escape.
dialog.addEventListener("close", () => {
  if (!dialog.open && view().student) amend({ student: "", in: "", with: "" });
});
// A click on the backdrop has the dialog itself as its target. So has a selection that starts inside and ends there.
let isPressedOutside = false;
dialog.addEventListener("mousedown", (event) => (isPressedOutside = event.target === dialog));
dialog.addEventListener("click", (event) => {
  if (event.target === dialog && isPressedOutside) closeDetails();
});
