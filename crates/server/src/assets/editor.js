// A text area for code. It indents, and its text is drawn in colour just behind it.

/** @param {HTMLTextAreaElement} area @param {string} text It takes the selection's place, as a step that can be undone. @returns {void} */
function insert(area, text) {
  // Nothing else keeps the browser's history of edits.
  if (text && document.execCommand("insertText", false, text)) return;
  area.setRangeText(text, area.selectionStart, area.selectionEnd, "end");
  area.dispatchEvent(new Event("input", { bubbles: true }));
}

/** @param {HTMLTextAreaElement} area @param {KeyboardEvent} event A Tab, an Enter or a Backspace. @returns {void} */
function indent(area, event) {
  const { value, selectionStart, selectionEnd } = area;
  const start = value.slice(0, selectionStart).lastIndexOf("\n") + 1;
  const before = value.slice(start, selectionStart);
  const step = value.match(/^(\t| {2}| {4})\S/m)?.[1] ?? "    ";
  if (event.key === "Backspace") {
    // It then deletes a whole step.
    if (selectionStart === selectionEnd && /^ +$/.test(before)) area.selectionStart -= before.length % step.length || step.length;
    return;
  }
  event.preventDefault();
  if (event.key === "Enter") return insert(area, `\n${before.match(/^[ \t]*/)?.[0]}${/[:{([]\s*$/.test(before) ? step : ""}`);
  if (!event.shiftKey && selectionStart === selectionEnd) return insert(area, step);
  const end = (value + "\n").indexOf("\n", Math.max(selectionStart, selectionEnd - 1));
  const lines = value.slice(start, end);
  const moved = event.shiftKey ? lines.replace(new RegExp(`^(\t| {1,${step.length}})`, "gm"), "") : lines.replace(/^/gm, step);
  area.setSelectionRange(start, end);
  insert(area, moved);
  if (selectionStart !== selectionEnd) area.setSelectionRange(start, start + moved.length);
}

/** @param {HTMLTextAreaElement} area @param {() => string | undefined} syntax @returns {() => void} What draws it anew. */
function makeEditor(area, syntax) {
  const picture = /** @type {HTMLElement} */ (area.previousElementSibling);
  const follow = () => picture.scrollTo(area.scrollLeft, area.scrollTop);
  const draw = () => {
    const text = document.createDocumentFragment();
    highlighted(area.value, syntax()).forEach((parts) => text.append(...parts, "\n"));
    picture.replaceChildren(text);
    follow();
  };
  // Someone who only tabs through the page is not caught here.
  let takesTab = false;
  area.addEventListener("pointerdown", () => (takesTab = true));
  area.addEventListener("blur", () => (takesTab = false));
  area.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || event.key === "Shift") return;
    if (event.key !== "Tab") takesTab = event.key !== "Escape";
    if (takesTab && ["Tab", "Enter", "Backspace"].includes(event.key)) indent(area, event);
  });
  area.addEventListener("input", draw);
  area.addEventListener("scroll", follow);
  area.classList.add("drawn");
  return draw;
}
