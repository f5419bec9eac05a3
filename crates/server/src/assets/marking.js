// The marking screen: comments on lines, and the keys.

/** @typedef {{file: string, line: number, text: string, points: number | string}} LineComment */
/** @typedef {{field: string, saved: string, comment: LineComment, author: string, is_stale: boolean}} Card */

/** @param {number | string} points @returns {string} */
const signed = (points) => (typeof points === "number" && points > 0 ? `+${points}` : String(points || ""));

/** @param {HTMLElement[]} sources @returns {{file: string, line: number} | null} The line that the marker names. */
function askForLine(sources) {
  const question = sources.length > 1 ? "On which line? Write it as FILE:12" : "On which line?";
  for (let answer = prompt(question); answer; answer = prompt(`There is no line ${answer}. ${question}`)) {
    const [, name, number] = answer.match(/^\s*(?:(.*):)?\s*(\d+)\s*$/) ?? [];
    const exact = sources.filter((source) => source.dataset.file === name);
    const [source, other] = exact.length > 0 ? exact : sources.filter((source) => !name || source.dataset.file?.endsWith(`/${name}`));
    if (source && !other && all(source, ".line")[Number(number) - 1]) return { file: source.dataset.file ?? "", line: Number(number) };
  }
  return null;
}

/** @param {HTMLElement} code @param {HTMLFormElement} form @returns {void} */
function setUpComments(code, form) {
  const sources = all(code, ".source");
  /** @type {Map<string, SavedField>} */
  const cards = new Map();
  /** @type {LineComment[]} */
  let offered = JSON.parse(code.dataset.offered ?? "");

  /** @param {Card} card @returns {SavedField} */
  function addCard({ field, saved, comment, author, is_stale }) {
    const box = all(/** @type {DocumentFragment} */ (/** @type {HTMLTemplateElement} */ (all(document, "#card")[0]).content.cloneNode(true)), ".field")[0];
    const [text, points, line] = /** @type {HTMLInputElement[]} */ (all(box, "textarea, input"));
    const reuse = /** @type {HTMLSelectElement} */ (all(box, "select")[0]);
    const source = sources.find((other) => other.dataset.file === comment.file) ?? sources[0];
    const lines = all(source, ".line");
    const place = () => {
      line.value = String(Math.max(1, Math.min(lines.length, Math.round(Number(line.value)))));
      lines[Number(line.value) - 1]?.after(box);
    };
    const show = (/** @type {LineComment} */ said) => {
      [text.value, points.value, line.value] = [said.text, signed(said.points), String(said.line)];
      place();
    };
    const read = () => {
      const typed = points.value.trim().replace(",", ".").replace("−", "-");
      // A bare 2 could be meant either way. What is no signed number goes as it is, and the server says so.
      const isClear = Number(typed) === 0 || (/^[+-]/.test(typed) && Number.isFinite(Number(typed)));
      const said = { file: source.dataset.file, line: Number(line.value), text: text.value.trim(), points: isClear ? Number(typed) : typed };
      return said.text || typed ? JSON.stringify(said) : "";
    };
    Object.assign(box.dataset, { field, saved });
    show(comment);
    all(box, ".state")[0].textContent = author && `by ${author}`;
    all(box, ".stale")[0].hidden = !is_stale;
    const card = new SavedField(form, box, read, (value) => (value ? show(JSON.parse(value)) : box.remove()));
    const choices = [...offered];
    reuse.append(...choices.map((said) => new Option(`${said.points ? `(${signed(said.points)}) ` : ""}${said.text}`)));
    // It would replace the marker's own words.
    const offer = () => (all(box, ".reuse")[0].hidden = choices.length === 0 || text.value !== "");
    offer();
    text.addEventListener("input", offer);
    reuse.addEventListener("input", () => {
      const said = choices[reuse.selectedIndex - 1];
      if (said) [text.value, points.value] = [said.text, signed(said.points)];
    });
    line.addEventListener("change", () => {
      place();
      line.focus();
    });
    box.addEventListener("input", () => (all(box, ".stale")[0].hidden = true));
    all(box, "[value=keep]")[0].addEventListener("click", () => {
      box.classList.add("kept-here");
      box.dispatchEvent(new Event("input"));
    });
    all(box, "[value=delete]")[0].addEventListener("click", async () => {
      text.value = points.value = "";
      card.change();
      await card.save();
      if (!card.isChanged) box.remove();
    });
    cards.set(field, card);
    return card;
  }

  /** @param {string} file @param {number} line @param {string} field @returns {SavedField} */
  const addBlank = (file, line, field = `comment:${crypto.getRandomValues(new BigUint64Array(1))[0].toString(36)}`) =>
    addCard({ field, saved: "", comment: { file, line, text: "", points: 0 }, author: "", is_stale: false });

  if (sources.length === 0) return;
  JSON.parse(code.dataset.cards ?? "").forEach(addCard);
  // New ones that never reached the server.
  const start = kept.key(`unsaved${form.getAttribute("action")}/`);
  for (const key of Object.keys(localStorage).filter((key) => key.startsWith(`${start}comment:`) && !cards.has(key.slice(start.length)))) {
    const [value] = JSON.parse(localStorage.getItem(key) ?? "");
    addBlank(value && JSON.parse(value).file, 1, key.slice(start.length));
  }
  for (const source of sources) {
    source.addEventListener("click", ({ target }) => {
      const at = all(source, ".line").findIndex((line) => line === target);
      if (at >= 0) all(addBlank(source.dataset.file ?? "", at + 1).box, "textarea")[0].focus();
    });
  }
  all(code, "[data-key=c]")[0].addEventListener("click", () => {
    const place = askForLine(sources);
    if (place) all(addBlank(place.file, place.line).box, "textarea")[0].focus();
  });
  addEventListener("served", (event) => {
    const { page, asked } = /** @type {CustomEvent} */ (event).detail;
    const fresh = all(page, "#marked-code")[0]?.dataset;
    if (!fresh || !all(document, "#newer")[0].hidden) return;
    offered = JSON.parse(fresh.offered ?? "");
    /** @type {Card[]} */
    const theirs = JSON.parse(fresh.cards ?? "");
    theirs.filter((card) => !cards.has(card.field)).forEach(addCard);
    for (const [field, card] of cards) {
      const now = theirs.find((other) => other.field === field);
      card.follow(now?.saved ?? "", `by ${now?.author}`, asked);
    }
  });
}

/** @param {HTMLFormElement} form @returns {void} */
function setUpKeys(form) {
  const marks = /** @type {HTMLInputElement[]} */ (all(form, ".marks input:not([type=hidden])"));
  const press = (/** @type {string} */ key) => all(document, "[data-key]").find((target) => target.dataset.key === key)?.click();
  /** Typing then replaces the mark. @param {HTMLInputElement | undefined} mark */
  const enter = (mark) => {
    mark?.focus({ preventScroll: true });
    mark?.select();
  };
  document.addEventListener("keydown", (event) => {
    const target = /** @type {HTMLInputElement} */ (event.target);
    const at = marks.indexOf(target);
    if (event.key === "Escape") target.blur();
    // No mark has these letters in it, so they work there too.
    if (event.ctrlKey || event.metaKey || event.altKey || (at < 0 && target.matches("input, textarea, select"))) return;
    if (event.key === "Enter" && at >= 0) {
      event.preventDefault();
      // What is typed next was meant for the next field or student. It must not land among these marks.
      if (Number(target.value) > Number(target.dataset.most)) return;
      target.blur();
      if (marks[at + 1]) enter(marks[at + 1]);
      else press(all(document, "[data-key=n]").length > 0 ? "n" : "u");
    } else if (["n", "p", "u", "c"].includes(event.key)) {
      event.preventDefault();
      press(event.key);
    }
  });
  enter(marks.find((mark) => !mark.value) ?? marks[0]);
}

for (const form of all(document, ".marking form.rulings")) {
  if (!(form instanceof HTMLFormElement)) continue;
  all(document, "#marked-code").forEach((code) => setUpComments(code, form));
  setUpKeys(form);
}
