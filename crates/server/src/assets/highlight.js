// Colours code: its comments, strings, numbers and keywords. It knows no language, but is told of one by the server.

/** @typedef {{comment: string | null, keywords: string[]}} Syntax */

/** Longer code is left plain, so that typing stays quick. */
const LONGEST_COLOURED = 100_000;

/** @param {Syntax} syntax @returns {RegExp} Its groups are named for the classes that the style has. */
function tokensOf({ comment }) {
  const comments = [comment ? `${comment.replace(/\W/g, "\\$&")}.*` : "(?!)"];
  if (comment === "//") comments.push(String.raw`/\*[^]*?(?:\*/|$)`);
  // Where `//` starts a comment, a quote holds one character or a short text, and may also be a sign of its own.
  const strings = String.raw`"""[^]*?"""|'{3}[^]*?'{3}|"(?:\\.|[^"\\\n])*"|(?<![&<\w])'(?:\\.|[^'\\\n])*'`;
  return new RegExp(String.raw`(?<remark>${comments.join("|")})|(?<string>${strings})|(?<digits>\b\d[\w.]*)|(?<keyword>\w+)`, "g");
}

/** @param {string} text @param {string | undefined} given A `Syntax` as JSON. @returns {(Node | string)[][]} The parts of each line. */
function highlighted(text, given) {
  /** @type {(Node | string)[][]} */
  const lines = [[]];
  const add = (/** @type {string} */ part, /** @type {string} */ className = "") => {
    for (const [at, textContent] of part.split("\n").entries()) {
      if (at > 0) lines.push([]);
      lines[lines.length - 1].push(className ? Object.assign(document.createElement("span"), { className, textContent }) : textContent);
    }
  };
  let end = 0;
  if (given && text.length <= LONGEST_COLOURED) {
    /** @type {Syntax} */
    const syntax = JSON.parse(given);
    for (const match of text.matchAll(tokensOf(syntax))) {
      const kind = Object.entries(match.groups ?? {}).find(([, part]) => part !== undefined)?.[0];
      if (kind === "keyword" && !syntax.keywords.includes(match[0])) continue;
      add(text.slice(end, match.index));
      add(match[0], kind);
      end = match.index + match[0].length;
    }
  }
  add(text.slice(end));
  return lines;
}

/** @param {HTMLElement} source A listing, with an element for each line. @returns {void} */
function colourListing(source) {
  const codes = [...source.querySelectorAll(".line code")];
  const lines = highlighted(codes.map((code) => code.textContent?.replaceAll("\n", " ")).join("\n"), source.dataset.syntax);
  codes.forEach((code, at) => code.replaceChildren(...lines[at]));
}
