// The panel's building blocks. Users' text goes in as text nodes only, never as markup.

/** @import { Data, Finding, Location } from "./data.js" */
/** @typedef {Node | string | false | null | undefined} Part */

/**
 * @param {string} tag
 * @param {string} className
 * @param {Part[]} parts
 */
export function make(tag, className, ...parts) {
  const element = Object.assign(document.createElement(tag), { className });
  for (const part of parts) if (part) element.append(part);
  return element;
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return count === 1 ? `1 ${noun}` : `${count.toLocaleString("en")} ${noun.replace(/x$/, "xe").replace(/y$/, "ie")}s`;
}

/** What stands between backticks is code.
 * @param {string} text */
export function prose(text) {
  return text.split("`").map((piece, index) => (index % 2 ? make("code", "", piece) : piece));
}

/** @param {Location} location */
export function shortPlace({ file, line }) {
  return `${file.slice(file.lastIndexOf("/") + 1)}:${line}`;
}

/** A list that can be folded away. There is none without items.
 * @template T
 * @param {string} title
 * @param {T[]} items
 * @param {(item: T) => Node} render */
export function section(title, items, render, isOpen = true) {
  if (!items.length) return undefined;
  const list = make("details", "", make("summary", "", `${title} (${items.length.toLocaleString("en")})`));
  for (const item of items) list.append(render(item));
  list.toggleAttribute("open", isOpen);
  return list;
}

/**
 * @param {string} tone
 * @param {Part[]} name
 * @param {Part[]} caption
 * @param {() => void} [onClick]
 */
export function entry(tone, name, caption, onClick) {
  const button = make(
    onClick ? "button" : "div",
    `entry ${tone}`,
    make("span", "name", ...name),
    make("span", "faint", ...caption),
  );
  if (onClick) button.addEventListener("click", onClick);
  return button;
}

/** A place, with so many lines before and after it.
 * @param {Data["sources"]} sources
 * @param {Location} location */
export function excerpt(sources, { file, line, column, end_column }, before = 0, after = 0) {
  const isNear = (/** @type {number} */ number) => number >= line - before && number <= line + after;
  const lines = Object.entries(sources[file] ?? {}).filter(([number]) => isNear(Number(number)));
  const indent = Math.min(...lines.map(([, text]) => text.search(/\S/)).filter((start) => start >= 0));
  const rows = lines.map(([number, text]) => {
    const cut = (/** @type {number} */ start, /** @type {number} */ end) => [...text].slice(start, end).join("");
    const [start, end] = Number(number) === line ? [column - 1, end_column - 1] : [indent, indent];
    const marked = end > start && make("mark", "", cut(start, end));
    const code = make("span", "", cut(indent, start), marked, cut(end, text.length));
    return make("span", "row", make("span", "number", number), code);
  });
  return make("div", "", make("p", "place", `${file}:${line}`), rows.length > 0 && make("pre", "", ...rows));
}

/** All that `check` says of a finding.
 * @param {Data["sources"]} sources
 * @param {Finding} finding */
export function findingCard(sources, finding) {
  const { severity, check, message, label, chain, notes, help, related, applications } = finding;
  const line = (/** @type {string} */ title, /** @type {string} */ text) =>
    make("p", "", make("b", "", `${title}: `), ...prose(text));
  const relatedPlace = (/** @type {Finding["related"][number]} */ place) =>
    make("div", "related", make("p", "", ...prose(place.message)), excerpt(sources, place));
  return make(
    "article",
    `finding ${severity}`,
    make("p", "tag", `${severity} · ${check}`),
    make("p", "message", ...prose(message)),
    excerpt(sources, finding, 2, 2),
    label && make("p", "faint", ...prose(label)),
    chain && line(chain.title, chain.names.join(" → ")),
    applications.some((name) => name !== ":") && line("In", applications.join(", ")),
    ...notes.map((note) => line("Note", note)),
    help && line("Help", help),
    section("Related places", related, relatedPlace, related.length <= 3),
  );
}
