// One application's definitions, as boxes within boxes.

import { counted } from "viewer/elements.js";

/** @import { Line } from "viewer/packing.js" */
/** @import { Application, Edge, Finding, GraphNode, Location } from "./data.js" */
/** @typedef {Omit<Edge, "from" | "to"> & { from: Box, to: Box }} Dependency */

export class Box {
  /** What the address calls it. */
  id = "";
  /** @type {Box | undefined} */ parent;
  /** @type {Box[][]} Its children. Consumers are in the earlier layers. */ layers = [];
  /** @type {Dependency[]} Those that leave it. */ needs = [];
  /** @type {Dependency[]} Those that enter it. */ neededBy = [];
  /** @type {Set<Finding>} Its own, and those of all that is in it. */ findings = new Set();
  totals = { definitions: 0, callSites: 0, errors: 0, warnings: 0, changes: 0 };

  isOpen = false;
  closedWidth = 0;
  x = 0;
  y = 0;
  width = 0;
  height = 0;
  /** @type {Line[]} Its layers, wrapped. */ lines = [];
  /** @type {Line | undefined} The line that it stands in. */ line;

  /**
   * @param {string} label
   * @param {string} kind
   * @param {Location | null} location
   * @param {GraphNode} [node] Unless it is a group of other boxes.
   */
  constructor(label, kind, location, node) {
    this.label = label;
    this.kind = kind;
    this.location = location;
    this.node = node;
  }

  get children() {
    return this.layers.flat();
  }

  /** @returns {Box[]} Itself, and then the boxes around it. */
  ancestry() {
    return [this, ...(this.parent?.ancestry() ?? [])];
  }

  /** The shown box that stands for this one. */
  visible() {
    return this.ancestry().findLast((box) => !box.isOpen) ?? this;
  }

  /** @returns {"error" | "warning" | undefined} */
  alarm() {
    if (this.totals.errors || this.kind === "missing") return "error";
    return this.totals.warnings ? "warning" : undefined;
  }

  /** Inside of the folder `:data`, `:data:files` is `files`. */
  shortLabel() {
    const prefix = `${this.parent?.label}:`;
    return this.parent?.kind === "folder" && this.label.startsWith(prefix)
      ? this.label.slice(prefix.length)
      : this.label;
  }

  /** A group counts as changed if anything in it has a mark. */
  mark() {
    return this.node ? this.node.mark : this.totals.changes ? "changed" : undefined;
  }

  caption() {
    if (this.node?.mark) return `${this.kind} · ${this.node.mark}`;
    if (this.totals.changes) return counted(this.totals.changes, "change");
    if (this.node) return this.node.built_at_start ? `${this.kind} · start-up` : this.kind;
    const { definitions, callSites } = this.totals;
    return definitions >= callSites ? counted(definitions, "definition") : counted(callSites, "call site");
  }
}

export class Graph {
  /** @type {Map<string, Box>} */ byId = new Map();
  /** @type {Map<Finding, Box[]>} The application's findings, and where they stand. */ findings = new Map();

  /**
   * @param {Application} application
   * @param {Finding[]} findings Of all applications.
   */
  constructor(application, findings) {
    this.name = application.name;
    this.boxes = application.nodes.map((node) => new Box(node.label, node.kind, node.location, node));
    for (const { name, kind, location, layers } of application.groups) {
      const group = new Box(name, kind, location);
      group.layers = layers.map((layer) => layer.map((position) => this.box(position)));
      for (const child of group.children) child.parent = group;
      this.boxes.push(group);
    }
    this.root = this.box(this.boxes.length - 1);
    this.dependencies = application.edges.map((it) => ({ ...it, from: this.box(it.from), to: this.box(it.to) }));
    for (const dependency of this.dependencies) connect(dependency);

    for (const [position, finding] of findings.entries()) {
      const hosts = application.findings[position]?.map((host) => this.box(host));
      if (hosts) this.findings.set(finding, hosts);
      for (const box of hosts?.flatMap((host) => host.ancestry()) ?? []) box.findings.add(finding);
    }
    for (const box of this.boxes) tally(box);
    this.nameBoxes();
  }

  /** @param {number} position */
  box(position) {
    return /** @type {Box} */ (this.boxes[position]);
  }

  /** By label and not by position, so that an address still works in a page that is generated later. */
  nameBoxes() {
    /** @type {Map<string, number>} */
    const namesakes = new Map();
    for (const box of this.boxes.filter((box) => box.parent)) {
      const count = (namesakes.get(box.label) ?? 0) + 1;
      namesakes.set(box.label, count);
      box.id = count === 1 ? box.label : `${box.label}~${count}`;
      this.byId.set(box.id, box);
    }
  }
}

/** @param {Dependency} dependency */
function connect(dependency) {
  const [from, to] = [dependency.from.ancestry(), dependency.to.ancestry()];
  for (const box of from) if (box.node || !to.includes(box)) box.needs.push(dependency);
  for (const box of to) if (box.node || !from.includes(box)) box.neededBy.push(dependency);
}

/** @param {Box} box */
function tally(box) {
  for (const { severity } of box.findings) {
    box.totals.errors += Number(severity === "error");
    box.totals.warnings += Number(severity === "warning");
  }
  for (const { totals } of box.node?.mark ? box.ancestry() : []) totals.changes++;
  if (!box.node || box.kind === "missing" || box.node.mark === "removed") return;
  for (const { totals } of box.ancestry()) totals[box.kind === "call site" ? "callSites" : "definitions"]++;
}
