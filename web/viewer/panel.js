// The side panel.

import { gather, siblingsAround, weight } from "viewer/arrows.js";
import { counted, entry, excerpt, findingCard, make, prose, section, shortPlace } from "viewer/elements.js";

/** @import { Part } from "viewer/elements.js" */
/** @import { Box, Dependency, Graph } from "viewer/graph.js" */
/** @import { Data, Finding, Location, Story, StoryLine } from "./data.js" */

const SEVERITIES = ["error", "warning", "note"];
const LEGEND = [
  "An arrow leads to what is needed, and its number counts the dependencies that it stands for.",
  "It is dashed if it is one lazy lookup, and red on a cycle or to a missing key.",
  "Projects stand in the build's order, so an arrow that points up leads to a binding that a higher one supplies.",
  "Point at a box to see all of its arrows. Click it to open it, and its heading to fold it.",
];

export class Panel {
  /**
   * @param {HTMLElement} element
   * @param {Data} data
   * @param {{ box: (box: Box) => void, finding: (finding: Finding) => void }} goTo
   */
  constructor(element, data, goTo) {
    this.element = element;
    this.data = data;
    this.goTo = goTo;
  }

  /** @param {Part[]} parts */
  show(...parts) {
    if (this.element.contains(document.activeElement)) this.element.focus();
    this.element.replaceChildren(make("div", "", ...parts));
    this.element.scrollTop = 0;
  }

  /** Moves the keyboard's focus to the next or the previous entry. Gives whether there is one.
   * @param {number} step */
  moveFocus(step) {
    const stops = [...this.element.querySelectorAll("details[open] button, details:not([open]) > summary")];
    const next = stops[stops.indexOf(/** @type {Element} */ (document.activeElement)) + step];
    if (next instanceof HTMLElement) next.focus();
    return Boolean(next);
  }

  /**
   * @param {Story} story
   * @param {Graph} graph Of the change alone.
   */
  showChange({ since, summary, sections }, graph) {
    const render = (/** @type {StoryLine} */ { mark, text, location }) => {
      const isThere = (/** @type {Location | null} */ other) => JSON.stringify(other) === JSON.stringify(location);
      // What went has its place in the other revision.
      const isRemoved = mark === "removed";
      const nodes = graph.boxes.filter((box) => box.node && (box.node.mark === "removed") === isRemoved);
      const target =
        location &&
        nodes.find((box) => isThere(box.location) || box.needs.some(({ lookups }) => lookups.some(isThere)));
      return entry(
        mark,
        prose(text),
        [dotted(mark, location && shortPlace(location))],
        target ? () => this.goTo.box(target) : undefined,
      );
    };
    this.show(
      make("h2", "", `Since ${since}`),
      make("p", "faint", summary),
      this.findingList("New findings", this.data.findings),
      ...sections.map(([title, lines]) => section(title, lines, render)),
    );
  }

  /** @param {Graph} graph */
  showSummary(graph) {
    const [name = ""] = graph.name.split(/ \[|, /);
    const title = this.data.change ? "New findings" : "Findings";
    const nodes = graph.boxes.filter((box) => box.node);
    const elsewhere = this.data.findings.filter((finding) => !graph.findings.has(finding));
    const unknown = nodes.flatMap((box) => box.node?.unknown.map((reason) => ({ box, reason })) ?? []);
    const atStart = nodes.filter((box) => box.node?.built_at_start);
    const popular = nodes.filter((box) => box.neededBy.length > 1 && box.kind !== "framework");
    popular.sort((a, b) => b.neededBy.length - a.neededBy.length);
    this.show(
      make("h2", "", name.length > 1 ? name : this.data.title),
      name !== graph.name && make("p", "faint", graph.name.slice(name.length)),
      make("p", "faint", contents(graph.root)),
      this.findingList(title, [...graph.findings.keys()]),
      this.findingList(`${title} in other applications`, elsewhere, false),
      section(
        "Changes",
        nodes.filter((box) => box.mark()),
        (box) => this.boxEntry(box),
      ),
      section("Unknown lookups", unknown, ({ box, reason }) => this.boxEntry(box, reason), false),
      section("Built at start-up", atStart, (box) => this.boxEntry(box), atStart.length <= 8),
      section("Most needed", popular.slice(0, 8), (box) =>
        this.boxEntry(box, counted(box.neededBy.length, "consumer")),
      ),
      make("p", "legend faint", LEGEND.join(" ")),
    );
  }

  /**
   * @param {string} title
   * @param {Box[]} boxes
   */
  showList(title, boxes) {
    this.show(section(title, boxes, (box) => this.boxEntry(box)) ?? make("p", "faint", `${title}: none`));
  }

  /**
   * @param {Finding} finding
   * @param {Box[]} hosts
   */
  showFinding(finding, hosts) {
    this.show(
      findingCard(this.data.sources, finding),
      section("Found in", hosts, (box) => this.boxEntry(box)),
    );
  }

  /** @param {Box} box */
  showBox(box) {
    const { node } = box;
    const implementation = !node?.keys.includes(node.implementation ?? "") && node?.implementation;
    this.show(
      make("p", "tag", node ? box.caption() : dotted(box.kind, contents(box))),
      make("h2", "", box.label),
      make("p", "faint", dotted(node?.scope && `in the scope ${node.scope}`, home(box))),
      ...(node?.keys ?? []).map((key) => make("p", "", make("code", "", key))),
      implementation && make("p", "faint", "Implemented by ", make("code", "", implementation)),
      box.location && excerpt(node?.mark === "removed" ? {} : this.data.sources, box.location, 1, 5),
      ...(node?.unknown ?? []).map((reason) => make("p", "finding", "Unknown: ", ...prose(reason))),
      ...(node ? this.nodeLists(box) : this.groupLists(box)),
    );
  }

  /** @param {Box} box */
  nodeLists(box) {
    const link = (/** @type {"from" | "to"} */ end) => (/** @type {Dependency} */ dependency) => {
      const { lazy, cycle, lookups, mark } = dependency;
      const places = lookups.slice(0, 3).map(shortPlace);
      return this.boxEntry(
        dependency[end],
        dotted(dependency[end].kind, mark, lazy && "lazy", cycle && "on a cycle", ...places),
      );
    };
    return [
      ...[...box.findings].map((finding) => findingCard(this.data.sources, finding)),
      section("Needs", box.needs, link("to")),
      section("Needed by", box.neededBy, link("from")),
    ];
  }

  /** @param {Box} group */
  groupLists(group) {
    return [
      this.findingList("Findings", [...group.findings]),
      this.peerList("Needs", group, group.needs, "to"),
      this.peerList("Needed by", group, group.neededBy, "from"),
      section("Contains", group.children, (box) => this.boxEntry(box)),
    ];
  }

  /** The far ends of a group's dependencies: modules for a module, and projects for a project.
   * @param {string} title
   * @param {Box} group
   * @param {Dependency[]} dependencies
   * @param {"from" | "to"} end */
  peerList(title, group, dependencies, end) {
    const peer = (/** @type {Dependency} */ dependency) => {
      const alike = group.kind !== "folder" && dependency[end].ancestry().find((box) => box.kind === group.kind);
      return alike || siblingsAround(dependency)[end === "from" ? 0 : 1];
    };
    const arrows = gather(dependencies, (dependency) => [group, peer(dependency)]);
    arrows.sort((a, b) => weight(b) - weight(a));
    return section(title, arrows, (arrow) => {
      const needed = new Set(arrow.dependencies.map(({ to }) => to.label));
      const caption = `${counted(weight(arrow), "dependency")} on ${[...needed].join(", ")}`;
      return this.boxEntry(arrow.to, dotted(home(arrow.to), caption));
    });
  }

  /**
   * @param {string} title
   * @param {Finding[]} findings
   */
  findingList(title, findings, isOpen = true) {
    const render = (/** @type {Finding} */ finding) => {
      const caption = dotted(finding.severity, finding.check, shortPlace(finding));
      return entry(finding.severity, prose(finding.message), [caption], () => this.goTo.finding(finding));
    };
    const gravestFirst = findings.toSorted((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
    return section(title, gravestFirst, render, isOpen);
  }

  /**
   * @param {Box} box
   * @param {string} [caption]
   */
  boxEntry(box, caption = dotted(box.caption(), home(box))) {
    return entry(box.alarm() ?? box.mark() ?? "", [box.label], prose(caption), () => this.goTo.box(box));
  }
}

/** @param {(string | false | null | undefined)[]} parts */
function dotted(...parts) {
  return parts.filter(Boolean).join(" · ");
}

/** @param {Box} group */
function contents({ totals: { definitions, callSites } }) {
  return dotted(counted(definitions, "definition"), callSites > 0 && counted(callSites, "call site"));
}

/** The module and the project that a box is in.
 * @param {Box} box */
function home({ node, parent }) {
  const project = node ? node.project : parent?.ancestry().find((box) => box.kind === "project")?.label;
  return dotted(node?.module?.name, project !== ":" && project);
}
