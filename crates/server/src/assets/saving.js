// Saves the staff's fields as they are typed. Each is sent with what it held before, so the server can tell when someone
// else has changed it. Until it is saved, the browser keeps it.

/** In milliseconds: how long typing must pause, and how long a server that is down is left alone. */
const PAUSE = 700;
const RETRY = 3000;

/** @type {Set<SavedField>} */
const savedFields = new Set();
/** One request at a time, so that none overtakes another. @type {Promise<unknown>} */
let sending = Promise.resolve();

/** @param {HTMLFormElement} form @param {URLSearchParams} body @returns {Promise<Response | null>} */
async function sendRuling(form, body) {
  body.set("attempt", /** @type {HTMLInputElement} */ (form.elements.namedItem("attempt")).value);
  const headers = { accept: "application/json" };
  const response = await fetch(asVisitor(form.getAttribute("action") ?? ""), { method: "POST", body, headers }).catch(() => null);
  return response && response.status <= 500 ? response : null;
}

class SavedField {
  /** @param {HTMLFormElement} form @param {HTMLElement} box @param {() => string} read @param {(value: string) => void} write */
  constructor(form, box, read, write) {
    this.form = form;
    this.box = box;
    this.read = read;
    this.write = write;
    this.name = box.dataset.field ?? "";
    this.key = `unsaved${form.getAttribute("action")}/${this.name}`;
    /** What the server has, as far as this page knows. */
    this.saved = box.dataset.saved ?? "";
    /** What it had when the typing began. */
    this.original = this.saved;
    this.savedAt = 0;
    this.isChanged = false;
    this.timer = 0;
    savedFields.add(this);
    box.addEventListener("input", () => this.change());
    box.addEventListener("focusin", () => (this.original = this.saved));
    const unsaved = kept.get(this.key);
    if (unsaved) {
      const [value, saved] = JSON.parse(unsaved);
      this.original = this.saved = saved;
      write(value);
      this.change();
    }
  }

  /** @param {boolean} isBad @param {...(Node | string)} parts @returns {void} */
  say(isBad, ...parts) {
    const state = all(this.box, ".state")[0];
    state.classList.toggle("refusal", isBad);
    state.replaceChildren(...parts);
  }

  /** @returns {void} */
  change() {
    this.isChanged = true;
    kept.set(this.key, JSON.stringify([this.read(), this.saved]));
    this.say(false, "Saving…");
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.save(), PAUSE);
  }

  /** @returns {Promise<unknown>} */
  save() {
    clearTimeout(this.timer);
    return (sending = sending.then(() => (this.isChanged ? this.send() : undefined)));
  }

  /** @param {string} value What the server now has. @param {string} state @returns {void} */
  settle(value, state) {
    this.saved = value;
    this.savedAt = performance.now();
    this.isChanged = false;
    kept.set(this.key, null);
    this.say(false, state);
  }

  /** @returns {Promise<void>} */
  async send() {
    const value = this.read();
    // The same value is sent on purpose where it is meant for other code, so what it held is not said then.
    const was = value === this.saved ? [] : [[`was:${this.name}`, this.saved]];
    const isNeeded = value !== this.saved || this.box.matches(".kept-here");
    const response = isNeeded ? await sendRuling(this.form, new URLSearchParams([[this.name, value], ...was])) : new Response();
    if (!response) {
      this.say(true, "Not saved yet: the server cannot be reached. Trying again.");
      this.timer = setTimeout(() => this.save(), RETRY);
    } else if (response.status === 409) {
      this.offerChoice(await response.json());
    } else if (!response.ok) {
      const why = await response.text();
      this.say(true, (await this.takeBack()) ? why : `${why} What was typed before it stands.`);
    } else {
      this.box.classList.remove("kept-here");
      this.settle(value, value ? "Saved" : "");
      if (this.read() !== value) this.change();
    }
    refresh();
  }

  /** The `1` that was saved on the way to a refused `16` must not be the grade. @returns {Promise<boolean>} Whether it is gone. */
  async takeBack() {
    if (this.saved === this.original) return true;
    const response = await sendRuling(this.form, new URLSearchParams([[this.name, this.original], [`was:${this.name}`, this.saved]]));
    if (!response?.ok) return false;
    this.saved = this.original;
    kept.set(this.key, JSON.stringify([this.read(), this.saved]));
    return true;
  }

  /** @param {{why: string, now: string}} clash @returns {void} */
  offerChoice({ why, now }) {
    const button = (/** @type {string} */ textContent, /** @type {() => void} */ onclick) =>
      Object.assign(document.createElement("button"), { type: "button", className: "plain", textContent, onclick });
    const keepMine = () => {
      this.original = this.saved = now;
      this.change();
    };
    const takeTheirs = () => {
      this.write((this.original = now));
      this.settle(now, "");
    };
    this.say(true, `Not saved: ${why}. `, button("Keep mine", keepMine), " or ", button("take theirs", takeTheirs));
  }

  /** Shows what someone else has saved, unless it is being changed here. @param {string} value @param {string} state @param {number} asked @returns {void} */
  follow(value, state, asked) {
    if (this.isChanged || asked < this.savedAt || value === this.saved) return;
    this.write((this.original = value));
    this.settle(value, state);
  }
}

/** @returns {Promise<boolean>} Whether all is saved. If not, the focus is on what is not. */
async function saveAll() {
  await Promise.all([...savedFields].map((field) => field.save()));
  const unsaved = [...savedFields].find((field) => field.isChanged);
  if (unsaved) all(unsaved.box, "input, textarea")[0].focus();
  return !unsaved;
}

/** @param {HTMLFormElement} form @returns {void} */
function setUpRulings(form) {
  const fields = all(form, "[data-field]").map((box) => {
    const input = /** @type {HTMLInputElement} */ (all(box, "input, textarea")[0]);
    return new SavedField(form, box, () => input.value.trim(), (value) => (input.value = value));
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    saveAll();
  });
  for (const button of all(form, "[data-send]")) {
    button.addEventListener("click", async () => {
      if (!(await saveAll())) return;
      const response = await sendRuling(form, new URLSearchParams(button.dataset.send));
      if (response?.ok) location.reload();
      else all(form, ":scope > .refusal")[0].textContent = response ? await response.text() : UNREACHABLE;
    });
  }
  addEventListener("served", (event) => {
    const { page, asked } = /** @type {CustomEvent} */ (event).detail;
    const fresh = all(page, "form.rulings").find((other) => other.getAttribute("action") === form.getAttribute("action"));
    if (!fresh) return;
    const attempt = (/** @type {HTMLElement} */ within) => all(within, "[name=attempt]")[0].getAttribute("value");
    all(document, "#newer").forEach((notice) => (notice.hidden = attempt(fresh) === attempt(form)));
    if (all(fresh, ".stale").length === 0) all(form, ".stale").forEach((notice) => notice.remove());
    for (const box of all(fresh, "[data-field]")) {
      fields.find((field) => field.name === box.dataset.field)?.follow(box.dataset.saved ?? "", all(box, ".state")[0].textContent ?? "", asked);
    }
  });
}

for (const form of all(document, "form.rulings")) {
  if (form instanceof HTMLFormElement) setUpRulings(form);
}
// A link waits for what is still to be saved.
document.addEventListener("click", async (event) => {
  const link = event.target instanceof Element ? event.target.closest("a[href]") : null;
  if (!(link instanceof HTMLAnchorElement) || event.ctrlKey || event.metaKey || ![...savedFields].some((field) => field.isChanged)) return;
  event.preventDefault();
  if (await saveAll()) location.assign(link.href);
});
addEventListener("beforeunload", (event) => {
  if ([...savedFields].some((field) => field.isChanged)) event.preventDefault();
});
