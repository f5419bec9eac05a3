// The table of students, with its search, filters and order.

/** Only this many rows are drawn until more are asked for, which keeps a class of thousands quick. */
const FIRST_ROWS = 200;
const collator = new Intl.Collator(undefined, { numeric: true });
/** Whether an excusal has left totals that are out of different numbers, so that only their shares compare. */
const hasOwnMaxima = course.students.some(({ most }) => most > 0 && most !== course.most);
const alike = new Set(course.similar.flatMap(({ students, problem }) => students.map((student) => `${student} ${problem}`)));

/** @typedef {(grade: Grade, problem: number, student: number) => boolean} Filter */
/** @type {Record<string, [title: string, Filter]>} */
const filters = {
  lost: ["Lost marks", (grade) => grade.lost],
  full: ["Full marks", (grade, problem) => grade.points !== null && grade.points >= course.problems[problem].most],
  ungraded: ["Left without points", (grade) => grade.status === "ungraded"],
  late: ["Late", (grade) => grade.late],
  missing: ["Missing", (grade) => !grade.verdict && grade.status !== "excused"],
  excused: ["Excused", (grade) => grade.status === "excused"],
  overridden: ["Overridden", (grade) => grade.status === "overridden"],
  similar: ["Like another's", (_, problem, student) => alike.has(`${student} ${problem}`)],
  broken: ["Accepted, but fails a search", (grade) => grade.broken],
};
for (const [verdict, meaning] of Object.entries(course.verdicts)) {
  filters[verdict] = [`${meaning[0].toUpperCase()}${meaning.slice(1)} (${verdict})`, (grade) => grade.verdict === verdict];
}

/** @type {{title: string, key: (student: Student) => number | null}[]} The first is ordered by name. */
const columns = [
  { title: "Student", key: () => 0 },
  ...course.problems.map((problem, at) => ({ title: problem.name, key: (/** @type {Student} */ student) => student.grades[at].points })),
  { title: "Total", key: (student) => (student.total === null || student.most === 0 ? null : student.total / student.most) },
];

/** @param {Grade} grade @returns {string[]} */
const tags = (grade) => [grade.late && "late", grade.status === "overridden" && "overridden", grade.broken && "fails a search"].filter((tag) => tag !== false);

/** @param {Grade} grade @returns {string} */
const outcome = (grade) => ({ excused: "excused", missing: "missing" })[grade.status] ?? amount(grade.points);

/** @param {number} at A student's place. @param {number} first The problem that their name leads to. @returns {HTMLElement} */
function studentRow(at, first) {
  const student = course.students[at];
  const cell = (/** @type {Grade} */ grade, /** @type {number} */ problem) => {
    const shown = linkToWork(at, problem, el("b", outcome(grade)), " ", grade.verdict && badge(grade.verdict));
    const element = Object.assign(el("td", shown, ...tags(grade).map((tag) => el("span.tag", tag))), { title: grade.note });
    element.dataset.problem = course.problems[problem].name;
    return element;
  };
  const name = el("td.name", linkToWork(at, first, student.name), student.id && el("span.quiet", ` ${student.id}`), student.stranger && el("span.tag", "not on the roster"));
  return el("tr", name, ...student.grades.map(cell), el("td.number", student.most === 0 ? "–" : `${amount(student.total)} of ${student.most}`, hasOwnMaxima && student.total !== null && student.most > 0 && ` (${Math.round((1000 * student.total) / student.most) / 10}%)`));
}

/** @param {string} text @returns {string} Without its accents and its letter case. */
const bare = (text) => text.normalize("NFD").replace(/[\u0300-\u036f]/g, "").normalize().toLowerCase();

/** What the table was last drawn for. It is left alone while a dialog opens and closes, so that the focus can come back to it. */
let drawnFor = "";

/** @returns {void} */
function drawStudents() {
  const { search = "", show = "", problem = "", test = "", sort = "0", rows = "" } = view();
  const wanted = JSON.stringify([search, show, problem, test, sort, rows]);
  if (wanted === drawnFor) return;
  drawnFor = wanted;
  Object.entries({ search, show, problem }).forEach(([id, value]) => Object.assign(byId(id), { value }));
  const which = course.problems.findIndex(({ name }) => name === problem);
  const failing = course.problems[which]?.tests.find(({ name }) => name === test)?.failing;
  const terms = bare(search).split(/\s+/);
  const filter = Object.hasOwn(filters, show) ? filters[show][1] : () => true;
  /** The place of the first problem at which a student fits the filters, or -1. */
  const fitting = (/** @type {number} */ at) => course.students[at].grades.findIndex((grade, place) => (which < 0 || place === which) && filter(grade, place, at));
  const isNamed = (/** @type {Student} */ { name, id }) => terms.every((term) => bare(`${name} ${id ?? ""}`).includes(term));
  const found = (failing ?? [...course.students.keys()]).filter((at) => isNamed(course.students[at]) && fitting(at) >= 0);
  const column = Math.abs(Number(sort)) in columns ? Math.abs(Number(sort)) : 0;
  const direction = sort.startsWith("-") ? -1 : 1;
  const order = (/** @type {Student} */ a, /** @type {Student} */ b) =>
    (column === 0 ? collator.compare(a.name, b.name) : (columns[column].key(a) ?? -1) - (columns[column].key(b) ?? -1));
  found.sort((a, b) => direction * order(course.students[a], course.students[b]) || a - b);
  const shown = rows ? found : found.slice(0, FIRST_ROWS);
  byId("rows").replaceChildren(...shown.map((at) => studentRow(at, fitting(at))));
  document.querySelectorAll("#students th").forEach((heading, at) => heading.setAttribute("aria-sort", at !== column ? "none" : direction < 0 ? "descending" : "ascending"));
  const narrowed = Boolean(search || show || problem);
  byId("shown").replaceChildren(el("span",
    failing && found.length < failing.length
      ? `${found.length} of the ${failing.length} who fail ${test}. `
      : `${found.length} of ${count(course.students.length, "student")}${failing ? ` fail ${test}` : ""}. `,
    shown.length < found.length && link({ rows: "all" }, `Show the other ${found.length - shown.length}. `),
    narrowed && link({ search: "", show: "", problem: "", test: "" }, "Show everyone")));
}

/** @returns {void} */
function setUpStudents() {
  const heading = (/** @type {{title: string}} */ { title }, /** @type {number} */ at) => {
    const button = el("button", title);
    const [first, second] = at === 0 ? ["0", "-0"] : [`-${at}`, `${at}`];
    button.addEventListener("click", () => go({ sort: (view().sort ?? "0") === first ? second : first }));
    return el(at === columns.length - 1 ? "th.number" : "th", button);
  };
  byId("headings").append(...columns.map(heading));
  const applies = (/** @type {Filter} */ filter) => course.students.some((student, at) => student.grades.some((grade, problem) => filter(grade, problem, at)));
  byId("show").append(...Object.entries(filters).filter(([, [, filter]]) => applies(filter)).map(([value, [title]]) => new Option(title, value)));
  byId("problem").append(...course.problems.map(({ name }) => new Option(name, name)));
  byId("problem").hidden = course.problems.length < 2;
  const value = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (byId(id)).value;
  // A whole search is one step back, and not one for each letter.
  byId("search").addEventListener("input", () => {
    if (view().search) amend({ search: value("search") });
    else go({ search: value("search") });
  });
  byId("show").addEventListener("change", () => go({ show: value("show") }));
  byId("problem").addEventListener("change", () => go({ problem: value("problem"), test: "" }));
}
