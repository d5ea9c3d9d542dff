// The side panel. Names go in as text nodes only, never as markup.

import { counted } from "viewer/scene.js";

/** @import { Box, Scene } from "viewer/scene.js" */
/** @import { Data, Edge, Finding, Location } from "./data.js" */

const MOST_ENTRIES = 100;

export class Panel {
  /**
   * @param {HTMLElement} element
   * @param {Data["sources"]} sources
   * @param {(box: Box) => void} goTo
   */
  constructor(element, sources, goTo) {
    this.element = element;
    this.sources = sources;
    this.goTo = goTo;
  }

  /** @param {(Node | false | null | undefined)[]} parts */
  show(...parts) {
    this.element.replaceChildren(...parts.filter((part) => part instanceof Node));
    this.element.scrollTop = 0;
  }

  /** @param {Scene} scene */
  showSummary(scene) {
    const { definitions, callSites } = scene.root.totals;
    const faulty = scene.boxes.filter((box) => box.node?.findings.length);
    faulty.sort((a, b) => b.totals.errors - a.totals.errors);
    const atStart = scene.boxes.filter((box) => box.node?.built_at_start);
    const popular = scene.boxes.filter((box) => box.neededBy.length > 1);
    popular.sort((a, b) => b.neededBy.length - a.neededBy.length);
    this.show(
      make("h2", "", scene.application.name === ":" ? "Application" : scene.application.name),
      make("p", "faint", `${counted(definitions, "definition")} · ${counted(callSites, "call site")}`),
      this.list("Findings", faulty, (box) => this.entry(box, box.node?.findings[0]?.message)),
      this.list("Built at start-up", atStart),
      this.list("Most needed", popular.slice(0, 8), (box) => this.entry(box, counted(box.neededBy.length, "consumer"))),
      make("h3", "", "Reading the graph"),
      make(
        "p",
        "faint",
        "An arrow leads to what is needed. It is dashed if that is lazy, and red on a cycle or to what is missing.",
      ),
      make("p", "faint", "Click a box to open it, and its heading to fold it. Drag to move, and scroll to zoom."),
    );
  }

  /**
   * @param {string} title
   * @param {Box[]} boxes
   */
  showList(title, boxes) {
    this.show(this.list(title, boxes) ?? make("h3", "", `${title}: none`));
  }

  /**
   * @param {Scene} scene
   * @param {Box} box
   */
  showBox(scene, box) {
    const { node, group } = box;
    const location = node?.location ?? (group?.file && group.line ? { file: group.file, line: group.line } : undefined);
    const link = (/** @type {"from" | "to"} */ end) => (/** @type {Edge} */ edge) => {
      const marks = [edge.lazy && "lazy", edge.cycle && "on a cycle", ...edge.lookups.slice(0, 3).map(shortPlace)];
      return this.entry(scene.box(edge[end]), [scene.box(edge[end]).kind, ...marks].filter(Boolean).join(" · "));
    };
    this.show(
      make("p", "tag", group ? `${box.kind} · ${box.caption()}` : box.caption()),
      make("h2", "", box.label),
      make("p", "faint", [node?.scope && `in the scope ${node.scope}`, home(box)].filter(Boolean).join(" · ")),
      ...(node?.keys ?? []).map((key) => make("p", "", make("code", "", key))),
      ...(node?.findings ?? []).map(describeFinding),
      ...(node?.unknown ?? []).map((reason) => make("p", "finding", "Unknown: ", ...prose(reason))),
      location && make("p", "place", `${location.file}:${location.line}`),
      node?.location && this.excerpt(node.location),
      this.list("Needs", box.needs, link("to")),
      this.list("Needed by", box.neededBy, link("from")),
      this.list("Holds", box.rows.flat()),
    );
  }

  /** @param {Location} location */
  excerpt({ file, line }) {
    const lines = Object.entries(this.sources[file] ?? {}).filter(
      ([number]) => Math.abs(Number(number) - line - 2) <= 3,
    );
    const indent = Math.min(...lines.map(([, text]) => text.search(/\S/)).filter((column) => column >= 0));
    const parts = lines.flatMap(([number, text]) => [
      make("span", "number", number),
      make(Number(number) === line ? "mark" : "span", "", `${text.slice(indent)}\n`),
    ]);
    return lines.length ? make("pre", "", ...parts) : undefined;
  }

  /**
   * @template T
   * @param {string} title
   * @param {T[]} items Boxes, unless there is a function to render them.
   * @param {(item: T) => Node} [render]
   */
  list(title, items, render = (box) => this.entry(/** @type {Box} */ (box))) {
    if (!items.length) return undefined;
    const rest = items.length > MOST_ENTRIES ? `and ${items.length - MOST_ENTRIES} more` : "";
    const heading = make("h3", "", `${title} (${items.length})`);
    const entries = items.slice(0, MOST_ENTRIES).map((item) => render(item));
    return make("section", "", heading, ...entries, make("p", "faint", rest));
  }

  /**
   * @param {Box} box
   * @param {string} [caption]
   */
  entry(box, caption = [box.caption(), home(box)].filter(Boolean).join(" · ")) {
    const tone = box.totals.errors || box.kind === "missing" ? "error" : box.totals.warnings ? "warning" : "";
    const button = make(
      "button",
      `entry ${tone}`,
      make("span", "name", box.label),
      make("span", "faint", ...prose(caption)),
    );
    button.addEventListener("click", () => this.goTo(box));
    return button;
  }
}

/** @param {Box} box */
function home({ node }) {
  return [node?.module?.name, node?.project === ":" ? "" : node?.project].filter(Boolean).join(" · ");
}

/** @param {Location} location */
function shortPlace({ file, line }) {
  return `${file.slice(file.lastIndexOf("/") + 1)}:${line}`;
}

/** @param {Finding} finding */
function describeFinding({ severity, check, message, help }) {
  const parts = [make("p", "tag", `${severity} · ${check}`), make("p", "", ...prose(message))];
  return make("div", `finding ${severity}`, ...parts, make("p", "faint", ...prose(help ?? "")));
}

/** What stands between backticks is code.
 * @param {string} text */
function prose(text) {
  return text.split("`").map((piece, index) => (index % 2 ? make("code", "", piece) : piece));
}

/**
 * @param {string} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
function make(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}
