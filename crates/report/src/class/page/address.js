// What is on show is kept in the address, so that Back, a reload and a bookmark all keep it.

/** `student` and `in` say whose work on which problem is open, and `with` whose is beside it. */
/** @typedef {Partial<Record<"search" | "show" | "problem" | "test" | "sort" | "rows" | "student" | "in" | "with", string>>} View */

/** @returns {View} */
const view = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

/** @param {View} changes An empty value takes its key away. @returns {string} */
const address = (changes) => `#${new URLSearchParams(Object.entries({ ...view(), ...changes }).filter(([, value]) => value))}`;

/** Shows another view, as a step that Back undoes. @param {View} changes @returns {void} */
function go(changes) {
  // How many steps have been taken within the dialog. Closing it undoes them all.
  const depth = view().student ? history.state?.depth && history.state.depth + 1 : Number(Boolean(changes.student));
  history.pushState({ depth }, "", address(changes));
  dispatchEvent(new Event("view"));
}

/** Shows another view, as part of the last step. @param {View} changes @returns {void} */
function amend(changes) {
  history.replaceState(history.state, "", address(changes));
  dispatchEvent(new Event("view"));
}

/** @param {View} changes @param {...Child} children @returns {HTMLElement} */
function link(changes, ...children) {
  const element = Object.assign(el("a", ...children), { href: address(changes) });
  element.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    go(changes);
  });
  return element;
}

/** @param {number} student @param {number} problem @param {...Child} children @returns {HTMLElement} */
const linkToWork = (student, problem, ...children) => link({ student: course.students[student].name, in: course.problems[problem].name, with: "" }, ...children);

/** @param {Pair} pair @param {...Child} children @returns {HTMLElement} */
const linkToPair = (pair, ...children) => link({ student: namesOf(pair)[0], in: course.problems[pair.problem].name, with: namesOf(pair)[1] }, ...children);

addEventListener("popstate", () => dispatchEvent(new Event("view")));
