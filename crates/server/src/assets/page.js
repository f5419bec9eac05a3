// What the pages do beyond their forms and links: they stay up to date, keep a draft, copy texts and draw grids.

/** @param {ParentNode} within @param {string} selector @returns {HTMLElement[]} */
const all = (within, selector) => [...within.querySelectorAll(selector)].filter((element) => element instanceof HTMLElement);

/** @param {HTMLElement} group An input, and the outputs beside it. @returns {void} */
function drawGrids(group) {
  const figures = all(group, "[data-text]");
  /** @type {ShownText[]} */
  const texts = figures.map((figure) => JSON.parse(figure.dataset.text ?? ""));
  for (const [at, figure] of figures.entries()) {
    const drawn = pictureOf(texts[at], texts);
    if (drawn) figure.firstElementChild?.after(drawn.svg);
  }
}

/** @param {HTMLElement} figure @returns {void} */
function offerCopy(figure) {
  const button = Object.assign(document.createElement("button"), { className: "plain", type: "button", textContent: "Copy" });
  button.addEventListener("click", () => {
    const text = all(figure, "pre")[0];
    // The clipboard is only for secure pages. Elsewhere the text is left selected.
    getSelection()?.selectAllChildren(text);
    navigator.clipboard?.writeText(text.textContent ?? "").then(() => (button.textContent = "Copied"));
  });
  figure.firstElementChild?.append(button);
}

/** @param {ParentNode} part @returns {void} */
function enhance(part) {
  all(part, ".texts").forEach(drawGrids);
  all(part, "[data-copy]").forEach(offerCopy);
  // The source opens at its first suspect.
  const line = document.getElementById(all(part, "#suspects a")[0]?.getAttribute("href")?.slice(1) ?? "");
  const source = line?.parentElement;
  if (line && source) source.scrollTop = line.offsetTop - source.offsetTop - source.clientHeight / 2;
  /** @type {Intl.DateTimeFormatOptions} */
  const style = { year: "numeric", month: "short", day: "numeric", hour: "2-digit", minute: "2-digit", timeZoneName: "short" };
  all(part, "time").forEach((time) => (time.textContent = new Date(time.getAttribute("datetime") ?? "").toLocaleString(undefined, style)));
}

// A part with `data-live` is replaced when the server's has changed. The value says after how many milliseconds to ask.
const served = new Map(all(document, "[data-live]").map((part) => [part.id, part.outerHTML]));
let timer = 0;

/** @param {string} page @returns {void} */
function update(page) {
  for (const part of all(new DOMParser().parseFromString(page, "text/html"), "[data-live]")) {
    const old = document.getElementById(part.id);
    if (!old || served.get(part.id) === part.outerHTML) continue;
    served.set(part.id, part.outerHTML);
    const focused = old.contains(document.activeElement) && document.activeElement?.getAttribute("href");
    const scrolled = old.scrollLeft;
    old.dataset.live = part.dataset.live;
    old.replaceChildren(...part.childNodes);
    enhance(old);
    old.scrollLeft = scrolled;
    all(old, "a").find((link) => link.getAttribute("href") === focused)?.focus();
  }
  wait();
}

/** @returns {Promise<void>} */
async function refresh() {
  if (document.hidden) return wait();
  const notice = all(document, "#offline")[0];
  try {
    const response = await fetch(location.pathname);
    // A proxy answers so while the server is down.
    if (response.status >= 500) throw new Error(response.statusText);
    notice.hidden = true;
    if (response.ok) update(await response.text());
    else location.reload();
  } catch {
    notice.hidden = false;
    wait();
  }
}

/** @returns {void} */
function wait() {
  const times = all(document, "[data-live]").map((part) => Number(part.dataset.live)).filter((time) => time > 0);
  clearTimeout(timer);
  if (times.length > 0) timer = setTimeout(refresh, Math.min(...times));
}

/** Sends the form without leaving the page, so that a refusal or a lost connection loses nothing. @param {HTMLFormElement} form @returns {void} */
function sendInPlace(form) {
  const refusal = all(form, "#refusal")[0];
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (form.ariaBusy) return;
    const body = new FormData(form, event.submitter);
    const isTooLarge = [...body.values()].some((value) => new Blob([value]).size > Number(form.dataset.largest));
    refusal.textContent = isTooLarge ? form.dataset.tooLarge ?? "" : "";
    if (isTooLarge) return;
    form.ariaBusy = "true";
    try {
      const response = await fetch(location.pathname, { method: "POST", body });
      if (response.status > 500) throw new Error(response.statusText);
      if (!response.ok) refusal.textContent = await response.text();
      else if (body.get("action") === "try") update(await response.text());
      else location.assign(response.url);
    } catch {
      refusal.textContent = "The server cannot be reached, so this may not have arrived. Your draft is kept: try again.";
    }
    form.ariaBusy = null;
  });
}

/** @param {HTMLFormElement} form @returns {void} */
function keepDraft(form) {
  for (const name of ["source", "input", "language"]) {
    const field = /** @type {HTMLInputElement | null} */ (form.elements.namedItem(name));
    // People keep to one language.
    const key = name === "language" ? name : `${form.dataset.draft}/${name}`;
    if (!field) continue;
    field.value = localStorage.getItem(key) ?? field.value;
    field.addEventListener("input", () => localStorage.setItem(key, field.value));
  }
}

enhance(document);
wait();
for (const form of document.forms) {
  const question = form.dataset.confirm;
  if (question) {
    form.addEventListener("submit", (event) => {
      if (!confirm(question)) event.preventDefault();
    });
  }
  if (form.dataset.draft) {
    sendInPlace(form);
    keepDraft(form);
  }
}
// A draft is not left for the next person at this computer.
all(document, 'form[action="/leave"]')[0]?.addEventListener("submit", (event) => {
  if (!event.defaultPrevented) localStorage.clear();
});
