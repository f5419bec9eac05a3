// The class as a whole.

// How much of each list is shown before it is unfolded, so that no section hides the next.
/** They fill their rows, whether two, three or four fit in one. */
const FIRST_CARDS = 12;
const FIRST_PAIRS = 10;
const HARDEST = 6;
const FIRST_NAMES = 12;
const FIRST_NOTICES = 5;
/** A pair that is this alike needs a look, and not only a place in the list. */
const NEARLY_THE_SAME = 0.9;

/**
 * The first few of a list, and the rest when they are asked for.
 * @template T @param {string} name The element that holds them. @param {T[]} items @param {number} first @param {(item: T) => Child} draw @param {string} [remark]
 * @returns {HTMLElement}
 */
function firstOf(name, items, first, draw, remark = "") {
  const part = (/** @type {T[]} */ some) => el(name, ...some.map(draw));
  return el("div", part(items.slice(0, first)), items.length > first && folded([`${items.length - first} more${remark}`], () => [part(items.slice(first))]));
}

/** Each student's total as a part of what it is out of. @returns {number[]} */
const shares = () => course.students.flatMap(({ total, most }) => (total === null || most === 0 ? [] : [total / most])).sort((a, b) => a - b);

/** @returns {void} */
function drawSpread() {
  const bins = Array(11).fill(0);
  // The small addend keeps a share that is a rounding error short of a tenth in that tenth's bin.
  for (const share of shares()) bins[Math.min(10, Math.floor(10 * share + 1e-9))]++;
  byId("spread").append(...bins.map((number, at) => {
    const bar = el("i");
    bar.style.height = `${(90 * number) / Math.max(1, ...bins)}px`;
    return el("div", el("b", number > 0 && String(number)), bar, el("span", `${at * 10}${at === 10 ? "%" : ""}`));
  }));
}

/** @param {Problem} problem @returns {HTMLElement} */
function hardestTests(problem) {
  const failed = problem.tests.filter((test) => test.failing.length > 0).sort((a, b) => b.failing.length - a.failing.length);
  const meter = (/** @type {Test} */ { name, failing }) => {
    const bar = el("i");
    const students = link({ problem: problem.name, test: name, search: "", show: "" }, name);
    bar.style.width = `${(100 * failing.length) / problem.ran}%`;
    students.addEventListener("click", () => byId("shown").focus());
    return el("div.meter", Object.assign(students, { title: name }), bar, `${failing.length} of ${problem.ran}`);
  };
  const tied = failed.slice(HARDEST).filter((test) => test.failing.length === failed[HARDEST - 1].failing.length).length;
  return el("div", course.problems.length > 1 && el("h3", problem.name), failed.length === 0 && el("p.quiet", "None fails."),
    firstOf("div", failed, HARDEST, meter, tied ? `, ${tied} of them failed as often as the last above` : ""));
}

/** @param {string} id @param {Group[]} groups @returns {void} */
function drawGroups(id, groups) {
  const card = (/** @type {Group} */ { problem, students, verdict, detail, input, test, file, line }) => {
    const failed = test === undefined ? undefined : course.problems[problem].tests[test];
    const smallest = input ?? failed?.texts[0];
    return el("div.card",
      el("p", el("b", count(students.length, "student")), ` · ${course.problems[problem].name} `, badge(verdict)),
      smallest && figure(failed ? { ...smallest, title: `smallest failed test, ${failed.name}` } : smallest, []),
      el("p.quiet", detail),
      line && el("figure", el("figcaption", `suspect in ${course.students[line.student].name}'s program: line ${line.suspect.line}`), el("pre", line.suspect.code)),
      file && el("p.quiet", `Add ${file}.in as a test.`),
      firstOf("p.names", students, FIRST_NAMES, (at) => linkToWork(at, problem, course.students[at].name)));
  };
  byId(id).append(firstOf("div.cards", groups, FIRST_CARDS, card));
  byId(id).hidden = groups.length === 0;
}

/** @returns {void} */
function drawSimilar() {
  const line = (/** @type {Pair} */ pair) => el("p", el("b", `${Math.round(100 * pair.similarity)}% `),
    linkToPair(pair, namesOf(pair).join(" and ")),
    el("span.quiet", ` ${course.problems[pair.problem].name}`), pair.tests.length > 0 && el("span.tag", "same wrong answers"));
  byId("similar").append(firstOf("div", course.similar, FIRST_PAIRS, line));
  byId("similar").hidden = course.similar.length === 0;
}

/** @returns {void} */
function drawNotices() {
  const open = course.students.filter((student) => student.total === null).length;
  const copies = course.similar.filter((pair) => pair.similarity >= NEARLY_THE_SAME && !pair.common)
    .map((pair) => linkToPair(pair, `${namesOf(pair).join(" and ")} are ${Math.round(100 * pair.similarity)}% alike in ${course.problems[pair.problem].name}`));
  const notices = [...(open ? [link({ show: "ungraded", search: "", problem: "", test: "" }, `${count(open, "student")} not graded yet`)] : []), ...course.warnings, ...copies];
  byId("attention").append(firstOf("div", notices, FIRST_NOTICES, (notice) => el("p", notice)));
  byId("attention").hidden = notices.length === 0;
  const files = () => course.skipped.map(({ file, reason }) => el("p", file, el("span.quiet", ` ${reason}`)));
  byId("skipped").append(folded([`Files that were not graded (${course.skipped.length})`], files));
  byId("skipped").hidden = course.skipped.length === 0;
}

/** @returns {string} */
function summary() {
  const totals = shares().map((share) => share * (hasOwnMaxima ? 100 : course.most));
  const grades = course.students.flatMap((student) => student.grades).filter((grade) => grade.verdict);
  const round = (/** @type {number} */ number) => Math.round(number * 10) / 10;
  const middle = (totals[(totals.length - 1) >> 1] + totals[totals.length >> 1]) / 2;
  const mean = totals.reduce((a, b) => a + b, 0) / totals.length;
  const figures = hasOwnMaxima ? `${round(middle)}% and mean ${round(mean)}%` : `${round(middle)} and mean ${round(mean)} of ${course.most} points`;
  const averages = totals.length ? ` · median ${figures}` : "";
  return `${count(course.students.length, "student")} · ${grades.filter((grade) => grade.verdict === "AC").length} of ${count(grades.length, "submission")} accepted${averages}`;
}

/** A way to each part, which spares the keyboard the whole table. @returns {void} */
function drawContents() {
  if (location.pathname === "/class/report") byId("contents").append(Object.assign(el("a", "Back to the class"), { href: "/class" }));
  for (const heading of document.querySelectorAll("section:not([hidden]) > h2")) {
    const button = el("button", heading.textContent);
    button.addEventListener("click", () => Object.assign(/** @type {HTMLElement} */ (heading), { tabIndex: -1 }).focus());
    byId("contents").append(button);
  }
}

document.title = byId("title").textContent = course.title;
byId("summary").textContent = summary();
setUpStudents();
drawSpread();
byId("hardest").append(...course.problems.map(hardestTests));
drawGroups("broken", course.broken);
drawGroups("mistakes", course.mistakes);
drawSimilar();
drawNotices();
drawContents();
addEventListener("view", () => {
  drawStudents();
  drawDetails();
});
dispatchEvent(new Event("view"));
