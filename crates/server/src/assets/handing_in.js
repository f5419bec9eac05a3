// The form on a problem's page: its draft, the choice between the editor and a file, and the sending.

/** @typedef {{source: string, language: string}} Draft */

/** @param {HTMLFormElement} form @param {HTMLTextAreaElement} area @param {HTMLSelectElement} language @returns {void} */
function keepDraft(form, area, language) {
  const name = `draft/${form.dataset.problem}`;
  const aside = `aside/${form.dataset.problem}`;
  const draw = makeEditor(area, () => language.selectedOptions[0]?.dataset.syntax);
  const current = () => JSON.stringify({ source: area.value, language: language.value });
  /** @returns {string[]} The drafts that were set aside, the oldest first. */
  const others = () => JSON.parse(kept.get(aside) ?? "[]");
  const show = () => {
    // People keep to one language, so a new draft starts in the last that they chose.
    /** @type {Draft} */
    const draft = JSON.parse(kept.get(name) ?? JSON.stringify({ source: area.value, language: area.value ? language.value : kept.get("language") }));
    area.value = draft.source;
    if ([...language.options].some((option) => option.value === draft.language)) language.value = draft.language;
    all(form, "#set-aside")[0].hidden = others().length === 0;
    draw();
  };
  /** Whatever the editor has is set aside, unless it is nothing or has been handed in. @param {string} draft */
  const replaceWith = (draft) => {
    const isOwn = area.value.trim() && area.value !== area.defaultValue && current() !== kept.get(`sent/${name}`);
    if (isOwn && area.value !== JSON.parse(draft).source) kept.set(aside, JSON.stringify([...new Set([...others(), current()])]));
    kept.set(name, draft);
    show();
  };
  show();
  const mending = all(form, "#mending")[0];
  if (mending) {
    replaceWith(JSON.stringify({ source: mending.dataset.text, language: mending.dataset.language }));
    history.replaceState(null, "", location.pathname);
    area.focus();
  }
  area.addEventListener("input", () => kept.set(name, current()));
  language.addEventListener("change", () => {
    kept.set(name, current());
    kept.set("language", language.value);
    draw();
  });
  all(form, "#set-aside button")[0].addEventListener("click", () => {
    const [other = current(), ...rest] = others();
    kept.set(aside, JSON.stringify(rest));
    replaceWith(other);
  });
  form.addEventListener("handed-in", () => kept.set(`sent/${name}`, current()));
  // Every tab shows the one draft, so that none is typed over an older state of it.
  addEventListener("storage", (event) => event.key === kept.key(name) && show());
  addEventListener("pageshow", (event) => event.persisted && show());
}

/** @param {HTMLFormElement} form @param {HTMLTextAreaElement} area @param {HTMLInputElement} chooser @returns {() => void} What takes the file away. */
function sayWhichGoes(form, area, chooser) {
  const notice = all(form, "#chosen")[0];
  const show = () => {
    const name = chooser.files?.[0]?.name;
    notice.hidden = !name;
    all(notice, "span")[0].textContent = `The file ${name} is used, and not the editor's text.`;
    all(form, "[value=hand-in]")[0].textContent = name ? `Hand in ${name}` : "Hand in";
    area.parentElement?.classList.toggle("unused", Boolean(name));
  };
  const clear = () => {
    chooser.value = "";
    show();
  };
  chooser.addEventListener("change", show);
  area.addEventListener("input", clear);
  all(notice, "button")[0].addEventListener("click", clear);
  show();
  return clear;
}

/** @param {HTMLFormElement} form @param {FormData} body @returns {Promise<string>} Why it was refused, if it was. */
async function sendProgram(form, body) {
  const send = () => fetch(form.getAttribute("action") ?? "", { method: "POST", body });
  const asked = performance.now();
  body.set("ask", "first");
  let response = await send();
  if (response.status === 409) {
    if (!confirm(`${inOwnZone(await response.text())}\n\nHand in all the same?`)) return "It was not handed in.";
    body.delete("ask");
    response = await send();
  }
  if (response.status > 500) return UNREACHABLE;
  if (!response.ok) {
    // A teammate may have used the last attempt.
    refresh();
    return inOwnZone(await response.text());
  }
  if (body.get("action") === "hand-in") {
    if (!body.has("file")) form.dispatchEvent(new Event("handed-in"));
    location.assign(response.url);
  } else {
    update(await response.text(), asked);
    Object.assign(all(document, "#trial")[0], { hidden: false }).scrollIntoView({ block: "center" });
  }
  return "";
}

/** @param {HTMLFormElement} form @returns {void} */
function setUpProgramForm(form) {
  const area = /** @type {HTMLTextAreaElement} */ (form.elements.namedItem("source"));
  const chooser = /** @type {HTMLInputElement} */ (form.elements.namedItem("file"));
  const refusal = all(form, "#refusal")[0];
  keepDraft(form, area, /** @type {HTMLSelectElement} */ (form.elements.namedItem("language")));
  const clearFile = sayWhichGoes(form, area, chooser);
  /** @param {FormData} body @returns {Promise<string>} */
  const send = async (body) => {
    const file = chooser.files?.[0];
    body.delete("file");
    if (file) {
      // A browser cannot read a file that has changed since it was chosen.
      const content = file.size > Number(form.dataset.largest) ? file : await file.arrayBuffer().catch(() => null);
      if (!content) {
        clearFile();
        return `${file.name} has changed since you chose it. Choose it again.`;
      }
      body.set("file", new Blob([content]), file.name);
      body.delete("source");
    }
    const isTooLarge = [...body.values()].some((value) => new Blob([value]).size > Number(form.dataset.largest));
    return isTooLarge ? form.dataset.tooLarge ?? "" : sendProgram(form, body).catch(() => UNREACHABLE);
  };
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (form.ariaBusy) return;
    form.ariaBusy = "true";
    refusal.textContent = "";
    // The last result says nothing of this program or this input.
    all(document, "#trial")[0].hidden = true;
    refusal.textContent = await send(new FormData(form, event.submitter));
    if (refusal.textContent) refusal.scrollIntoView({ block: "center" });
    form.ariaBusy = null;
  });
  // Enter in a field must not press the first button, which hands in.
  all(form, "input[name=arguments]")[0]?.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    form.requestSubmit(all(form, "[value=try]")[0]);
  });
}

all(document, "form#program").forEach((form) => form instanceof HTMLFormElement && setUpProgramForm(form));
