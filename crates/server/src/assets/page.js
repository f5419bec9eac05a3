// What every page does beyond its forms and links: it stays up to date, keeps what is typed, copies texts and draws grids.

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

/** What one visitor has typed on this server, kept in the browser. */
const kept = {
  /** @param {string} name @returns {string} */
  key: (name) => `${document.body.dataset.server}/${document.body.dataset.visitor}/${name}`,
  /** @param {string} name @returns {string | null} */
  get: (name) => localStorage.getItem(kept.key(name)),
  /** @param {string} name @param {string | null} text @returns {void} */
  set(name, text) {
    try {
      if (text === null) localStorage.removeItem(kept.key(name));
      else localStorage.setItem(kept.key(name), text);
    } catch {
      notify("This browser cannot keep your draft. Copy it somewhere before you leave the page.");
    }
  },
};

/** @param {string} text @returns {void} */
function notify(text) {
  Object.assign(all(document, "#offline")[0], { textContent: text, hidden: !text });
}

/** An address that says whom this page was made for. @param {string} address @returns {URL} */
function asVisitor(address) {
  const url = new URL(address, location.href);
  if (document.body.dataset.visitor) url.searchParams.set("as", document.body.dataset.visitor);
  return url;
}

/** @type {Intl.DateTimeFormatOptions} */
const TO_THE_MINUTE = { year: "numeric", month: "short", day: "numeric", hour: "2-digit", minute: "2-digit", timeZoneName: "short" };
const clocks = [new Intl.DateTimeFormat(undefined, TO_THE_MINUTE), new Intl.DateTimeFormat(undefined, { ...TO_THE_MINUTE, second: "2-digit" })];

/** @param {string} text @returns {string} With each time in it in the reader's zone. */
const inOwnZone = (text) => text.replace(/\d{4}-\d\d-\d\dT[\d:.]+(Z|[+-]\d\d:\d\d)/g, (time) => clocks[1].format(new Date(time)));

/** @param {ParentNode} part @returns {void} */
function enhance(part) {
  all(part, ".texts").forEach(drawGrids);
  all(part, "[data-copy]").forEach(offerCopy);
  all(part, ".source").forEach(colourListing);
  for (const time of all(part, "time")) {
    time.textContent = clocks[time.closest(".exact") ? 1 : 0].format(new Date(time.getAttribute("datetime") ?? ""));
  }
  for (const field of /** @type {HTMLInputElement[]} */ (all(part, "[data-keep]"))) {
    const name = field.dataset.keep ?? "";
    field.value = kept.get(name) ?? field.value;
    if (kept.get(name)) field.closest("details")?.setAttribute("open", "");
    field.addEventListener("input", () => kept.set(name, field.value));
  }
}

// A part with `data-live` is replaced when the server's has changed. The value says after how many milliseconds to ask.
const served = new Map(all(document, "[data-live]").map((part) => [part.id, part.outerHTML]));
let timer = 0;

/** What is open stays open, and the focus stays where it was. @param {HTMLElement} old @param {HTMLElement} part @returns {void} */
function replacePart(old, part) {
  const stops = () => all(old, "a, summary, button, textarea, [tabindex]");
  const identity = (/** @type {Element} */ stop) => `${stop.tagName} ${stop.getAttribute("href") ?? stop.textContent}`;
  const focused = stops().filter((stop) => stop === document.activeElement).map(identity);
  const open = new Map(all(old, "details").map((details) => [details.dataset.name, details.hasAttribute("open")]));
  const scrolled = [old, ...all(old, ".scroll")].map((box) => box.scrollLeft);
  old.dataset.live = part.dataset.live;
  old.replaceChildren(...part.childNodes);
  all(old, "details").forEach((details) => open.has(details.dataset.name) && details.toggleAttribute("open", open.get(details.dataset.name)));
  enhance(old);
  [old, ...all(old, ".scroll")].forEach((box, at) => (box.scrollLeft = scrolled[at] ?? 0));
  stops().find((stop) => focused.includes(identity(stop)))?.focus({ preventScroll: true });
}

/** @param {string} text A page, as the server has it now. @param {number} asked When it was asked for. @returns {void} */
function update(text, asked) {
  const page = new DOMParser().parseFromString(text, "text/html");
  for (const part of all(page, "[data-live]")) {
    const old = document.getElementById(part.id);
    if (!old || served.get(part.id) === part.outerHTML) continue;
    served.set(part.id, part.outerHTML);
    replacePart(old, part);
  }
  dispatchEvent(new CustomEvent("served", { detail: { page, asked } }));
  wait();
}

/** @returns {Promise<void>} */
async function refresh() {
  if (document.hidden) return wait();
  const asked = performance.now();
  try {
    const response = await fetch(asVisitor(location.href));
    // A proxy answers so while the server is down.
    if (response.status >= 500) throw new Error(response.statusText);
    const text = await response.text();
    notify(response.ok ? "" : text);
    if (response.ok) update(text, asked);
    else wait();
  } catch {
    notify("The server cannot be reached. Trying again.");
    wait();
  }
}

/** @returns {void} */
function wait() {
  const times = all(document, "[data-live]").map((part) => Number(part.dataset.live)).filter((time) => time > 0);
  clearTimeout(timer);
  if (times.length > 0) timer = setTimeout(refresh, Math.min(...times));
}

const UNREACHABLE = "The server cannot be reached, so this may not have arrived. Your draft is kept: try again.";

/** Sends a form without leaving the page, so that a refusal or a lost connection loses nothing. @param {HTMLFormElement} form @returns {Promise<void>} */
async function sendInPlace(form) {
  const refusal = all(form, ".refusal")[0];
  const body = new URLSearchParams([...new FormData(form)].map(([name, value]) => [name, String(value)]));
  const response = await fetch(form.getAttribute("action") ?? "", { method: "POST", body }).catch(() => null);
  refusal.textContent = !response || response.status > 500 ? UNREACHABLE : response.ok ? "" : await response.text();
  if (refusal.textContent) return;
  all(form, "[data-keep]").forEach((field) => kept.set(field.dataset.keep ?? "", null));
  if (form.dataset.inPlace === "stay") await refresh();
  else location.reload();
}

enhance(document);
wait();
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!(form instanceof HTMLFormElement) || event.defaultPrevented || form.method !== "post") return;
  if (form.dataset.confirm && !confirm(form.dataset.confirm)) return event.preventDefault();
  const action = form.getAttribute("action") ?? "";
  // A draft is not left for the next person at this computer.
  if (action === "/leave") return localStorage.clear();
  form.setAttribute("action", asVisitor(action).href);
  if (form.dataset.inPlace === undefined) return;
  event.preventDefault();
  sendInPlace(form);
});
