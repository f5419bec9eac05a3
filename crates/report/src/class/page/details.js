// One submission, in a dialog.

/** @param {string} id @returns {HTMLElement} */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const course = JSON.parse(byId("class").textContent);

/** @param {string} verdict @returns {HTMLElement} */
const badge = (verdict) => el(`span.verdict.${verdict}`, verdict);

/** @param {number | null} points @returns {string} */
const amount = (points) => (points === null ? "–" : String(points));

/** @param {HTMLElement} content @param {() => void} action @returns {HTMLElement} */
function button(content, action) {
  const element = el("button", content);
  element.addEventListener("click", action);
  return element;
}

/** @param {string[]} titles @param {(Node | string)[][]} rows @returns {HTMLElement} */
function plainTable(titles, rows) {
  const row = (/** @type {string} */ tag, /** @type {(Node | string)[]} */ cells) => el("tr", ...cells.map((cell) => el(tag, cell)));
  return el("div.scroll", el("table", row("th", titles), ...rows.map((cells) => row("td", cells))));
}

/** A failing run: its input, and the two outputs or what went wrong. @param {any} test @param {string} title @returns {HTMLElement} */
function failure(test, title) {
  const { input, mismatch, transcript } = test;
  return el("div.failure",
    el("h3", badge(test.verdict), title),
    el("p.quiet", test.detail),
    el("div.texts",
      input && figure("input", input),
      mismatch && figure("expected", mismatch.expected),
      mismatch && figure("output", mismatch.actual, mismatch.difference ? mismatch.expected : undefined),
      transcript && el("figure", el("figcaption", "transcript: < to the program, > from it"), el("pre", transcript))),
    test.stderr && el("details", el("summary", "standard error"), el("pre", test.stderr)));
}

/** @param {[string, string]} file @returns {HTMLElement} */
function sourceFile([name, text]) {
  return el("div", el("h3", name), el("pre.source", ...text.trimEnd().split("\n").map((line) => el("span", line + "\n"))));
}

/** @param {number} at A student's place. @param {number} which A problem's place. @returns {void} */
function openDetails(at, which) {
  const [student, problem] = [course.students[at], course.problems[which]];
  const grade = student.grades[which];
  const data = JSON.parse(byId(`s${at}-${which}`).textContent);
  const dialog = /** @type {HTMLDialogElement} */ (byId("details"));
  const who = el("h2", badge(grade.verdict), `${student.name} · ${problem.name} · ${amount(grade.points)} of ${problem.most}`);
  who.id = "who";
  const tests = data.tests.map(([verdict, cpu, memory, detail, borderline], test) =>
    [badge(verdict), problem.tests[test], `${cpu} ms`, `${Math.round(memory / 1024)} MB`, (borderline ? "borderline. " : "") + detail]);
  const groups = data.groups.map((group) =>
    [group.name, `${group.passed} of ${group.tests}`, `${group.points} of ${group.max_points}` + (group.blocked_by ? ` (needs ${group.blocked_by})` : "")]);
  const hints = [...new Map(data.hints.map((hint) => [hint.code, hint.text])).values()];
  dialog.replaceChildren(el("div",
    el("div.bar", who, button(el("span", "Close"), () => dialog.close())),
    el("p.quiet", `${data.file} · ${data.facts}`),
    grade.note && el("p", grade.note),
    data.message && el("pre", data.message),
    ...hints.map((text) => el("p.hint", text)),
    data.found && failure(data.found, `Counterexample: ${data.found.name}`),
    ...data.suspects.map((suspect) => el("div", el("p.hint", `Line ${suspect.line}: ${suspect.why}`), el("pre", suspect.code))),
    data.fix && el("div", el("h3", "A possible fix"), el("pre", data.fix)),
...data.failures.map((test) => failure(test, test.name)),
    groups.length > 0 && el("div", el("h3", "Groups"), plainTable(["Group", "Passed", "Points"], groups)),
    ...data.sources.map(sourceFile),
    tests.length > 0 && el("div", el("h3", "Tests"), plainTable(["Verdict", "Test", "Time", "Memory", "Detail"], tests))));
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
}
