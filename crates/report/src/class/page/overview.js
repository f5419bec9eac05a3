// The class as a whole.

/** Only this many rows or cards are drawn until more are asked for, which keeps a class of thousands quick. */
const [FIRST_ROWS, FIRST_CARDS, HARDEST] = [200, 12, 6];
const view = { column: 0, descending: false, rows: FIRST_ROWS };
const collator = new Intl.Collator(undefined, { numeric: true });

/** @param {any} grade @returns {string[]} */
function tags(grade) {
  const all = { late: grade.late, overridden: grade.status === "overridden", "fails a search": grade.broken, note: grade.note && grade.verdict };
  return Object.keys(all).filter((name) => all[name]);
}

course.students.forEach((student, at) => {
  const words = student.grades.flatMap((grade) => [grade.verdict ?? "missing", ...tags(grade)]);
  Object.assign(student, { at, words: words.map((word) => word.toLowerCase()), text: `${student.name} ${student.id ?? ""}`.toLowerCase() });
});

const columns = [
  { title: "Student", compare: (a, b) => collator.compare(a.name, b.name) },
  ...course.problems.map((problem, at) => ({ title: problem.name, compare: (a, b) => (a.grades[at].points ?? -1) - (b.grades[at].points ?? -1) })),
  { title: `Total /${course.most}`, compare: (a, b) => (a.total ?? -1) - (b.total ?? -1) },
];

/** @param {any} student @returns {HTMLElement} */
function studentRow(student) {
  const cell = (grade, problem) => {
    const marks = tags(grade).map((tag) => el("span.tag", tag));
    const shown = grade.verdict
      ? button(el("span", badge(grade.verdict), amount(grade.points)), () => openDetails(student.at, problem))
      : el("span.quiet", `missing${grade.points ? ` ${grade.points}` : ""}`);
    return Object.assign(el("td", shown, ...marks), { title: grade.note });
  };
  const name = el("td.name", student.name, student.id && el("span.quiet", ` ${student.id}`), student.stranger && el("span.tag", "not on the roster"));
  return el("tr", name, ...student.grades.map(cell), el("td.number", amount(student.total)));
}

/** @returns {void} */
function drawStudents() {
  const terms = /** @type {HTMLInputElement} */ (byId("search")).value.normalize().toLowerCase().split(/\s+/).filter(Boolean);
  const found = course.students.filter((student) => terms.every((term) => student.text.includes(term) || student.words.includes(term)));
  found.sort((a, b) => columns[view.column].compare(a, b) * (view.descending ? -1 : 1) || a.at - b.at);
  document.querySelector("#students tbody").replaceChildren(...found.slice(0, view.rows).map(studentRow));
  document.querySelectorAll("#students th").forEach((heading, at) =>
    heading.setAttribute("aria-sort", at !== view.column ? "none" : view.descending ? "descending" : "ascending"));
  byId("shown").textContent = `${Math.min(found.length, view.rows)} of ${course.students.length} shown`;
  byId("more").hidden = found.length <= view.rows;
}

/** @returns {void} */
function drawSpread() {
  const bins = Array(11).fill(0);
  course.students.filter((student) => student.total !== null)
    .forEach((student) => bins[Math.min(10, Math.floor((10 * student.total) / (course.most || 1) + 1e-9))]++);
  byId("spread").append(...bins.map((number, at) => {
    const bar = el("i");
    bar.style.height = `${(90 * number) / Math.max(1, ...bins)}px`;
    return el("div", el("b", number > 0 && String(number)), bar, el("span", `${at * 10}${at === 10 ? "%" : ""}`));
  }));
}

/** @param {any} problem @returns {HTMLElement} */
function hardestTests(problem) {
  const failing = problem.tests.map((name, at) => [name, problem.failing[at]]).filter(([, number]) => number > 0).sort((a, b) => b[1] - a[1]);
  const meter = ([name, number]) => {
    const bar = el("i");
    bar.style.width = `${(100 * number) / problem.ran}%`;
    return el("div.meter", Object.assign(el("span", name), { title: name }), bar, `${number} of ${problem.ran}`);
  };
  return el("div", course.problems.length > 1 && el("p", problem.name), failing.length === 0 && el("p.quiet", "None fails."), ...failing.slice(0, HARDEST).map(meter));
}

/** @param {string} id @param {any[]} groups @returns {void} */
function drawGroups(id, groups) {
  const card = ({ problem, students, size, input, file }) => el("div.card",
    el("p", el("b", `${students.length} student${students.length > 1 ? "s" : ""}`), ` · ${course.problems[problem].name} · ${size}`),
    figure("input", input),
    file && el("p.quiet", `Add ${file}.in as a test.`),
    el("p", ...students.map((at) => button(el("span", course.students[at].name), () => openDetails(at, problem)))));
  const cards = el("div.cards", ...groups.slice(0, FIRST_CARDS).map(card));
  const more = el("p", button(el("span", `Show all ${groups.length}`), () => {
    cards.append(...groups.slice(FIRST_CARDS).map(card));
    more.remove();
  }));
  byId(id).append(cards, groups.length > FIRST_CARDS ? more : "");
  byId(id).hidden = groups.length === 0;
}

/** @returns {void} */
function drawNotices() {
  const open = course.students.filter((student) => student.total === null).map((student) => student.name);
  const notices = [...(open.length ? [`Left without points: ${open.slice(0, 30).join(", ")}${open.length > 30 ? ", …" : ""}`] : []), ...course.warnings];
  byId("attention").append(el("h2", "Needs a look"), ...notices.slice(0, 30).map((notice) => el("p", notice)));
  byId("attention").hidden = notices.length === 0;
  const skipped = el("details", el("summary", `Files that were not graded (${course.skipped.length})`));
  skipped.addEventListener("toggle", () => course.skipped.forEach(({ file, reason }) => skipped.append(el("p", file, el("span.quiet", ` ${reason}`)))), { once: true });
  byId("skipped").append(skipped);
  byId("skipped").hidden = course.skipped.length === 0;
}

/** @returns {string} */
function summary() {
  const totals = course.students.map((student) => student.total).filter((total) => total !== null).sort((a, b) => a - b);
  const grades = course.students.flatMap((student) => student.grades).filter((grade) => grade.verdict);
  const round = (/** @type {number} */ number) => Math.round(number * 10) / 10;
  const middle = (totals[(totals.length - 1) >> 1] + totals[totals.length >> 1]) / 2;
  const averages = totals.length ? ` · median ${round(middle)} and mean ${round(totals.reduce((a, b) => a + b) / totals.length)} of ${course.most} points` : "";
  return `${course.students.length} students · ${grades.filter((grade) => grade.verdict === "AC").length} of ${grades.length} submissions accepted${averages}`;
}

document.title = byId("title").textContent = course.title;
byId("summary").textContent = summary();
document.querySelector("#students thead").append(el("tr", ...columns.map(({ title }, at) =>
  el(at === columns.length - 1 ? "th.number" : "th", button(el("span", title), () => {
    Object.assign(view, { descending: view.column === at ? !view.descending : at > 0, column: at });
    drawStudents();
  })))));
byId("search").addEventListener("input", drawStudents);
byId("more").addEventListener("click", () => {
  view.rows = Infinity;
  drawStudents();
});
byId("details").addEventListener("click", (event) => {
  const { left, right, top, bottom } = byId("details").getBoundingClientRect();
  const outside = event.clientX < left || event.clientX > right || event.clientY < top || event.clientY > bottom;
  if (event.target === byId("details") && outside) /** @type {HTMLDialogElement} */ (byId("details")).close();
});
drawStudents();
drawSpread();
byId("hardest").append(...course.problems.map(hardestTests));
drawGroups("broken", course.broken);
drawGroups("shared", course.shared);
drawNotices();
