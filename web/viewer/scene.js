// Boxes within boxes: which are open, where they stand, and the arrows between those in sight.

import { bestShape, HEADING_HEIGHT, measure } from "viewer/packing.js";

/** @import { Application, Edge, GraphNode, Group } from "./data.js" */
/** @typedef {{ x: number, y: number, width: number, height: number }} Area */
/** @typedef {{ from: Box, to: Box, lazy: boolean, faulty: boolean }} Arrow */

/** The overview opens boxes until it would show more than this. */
const OVERVIEW_BOXES = 36;
/** Beyond this, only the skeleton of the arrows is drawn. */
const MOST_ARROWS = 70;

export class Box {
  /** @type {Box | undefined} */ parent;
  /** @type {Box[][]} */ rows = [];
  /** @type {Edge[]} */ needs = [];
  /** @type {Edge[]} */ neededBy = [];
  isOpen = false;
  /** Its rows run from left to right, as columns. */
  isSideways = false;
  x = 0;
  y = 0;
  width = 0;
  height = 0;
  closedWidth = 0;
  /** These count the box itself and all that is in it. */
  totals = { definitions: 0, callSites: 0, errors: 0, warnings: 0, atStart: 0 };

  /**
   * @param {string} label
   * @param {string} kind
   * @param {GraphNode} [node]
   * @param {Group} [group]
   */
  constructor(label, kind, node, group) {
    this.label = label;
    this.kind = kind;
    this.node = node;
    this.group = group;
  }

  /** @returns {Box[]} From the parent outwards. */
  ancestors() {
    return this.parent ? [this.parent, ...this.parent.ancestors()] : [];
  }

  /** The box in sight that stands for this one. */
  visible() {
    return this.ancestors().findLast((box) => !box.isOpen) ?? this;
  }

  caption() {
    const { definitions, callSites } = this.totals;
    if (this.node) return this.node.built_at_start ? `${this.kind} · start-up` : this.kind;
    return definitions ? counted(definitions, "definition") : counted(callSites, "call site");
  }
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return count === 1 ? `1 ${noun}` : `${count.toLocaleString("en")} ${noun.replace(/x$/, "xe")}s`;
}

export class Scene {
  /** Chosen anew only when everything is folded, so that a click turns no other box. */
  shape = 1;
  /** @type {Box[]} Outer boxes come before what is in them. */ shown = [];
  /** @type {Arrow[]} Every dependency between the boxes in sight. */ arrows = [];
  /** @type {Arrow[]} Those that are drawn while no box is in focus. */ background = [];

  /**
   * @param {Application} application
   * @param {(box: Box) => number} widthOf
   */
  constructor(application, widthOf) {
    this.application = application;
    this.boxes = application.nodes.map((node) => new Box(node.label, node.kind, node));
    for (const group of application.groups) {
      const box = new Box(group.name, group.kind, undefined, group);
      box.rows = group.rows.map((row) => row.map((id) => this.box(id)));
      for (const child of box.rows.flat()) child.parent = box;
      this.boxes.push(box);
    }
    this.root = this.box(this.boxes.length - 1);
    /** The box around all that is shown. */
    this.frame = this.root;
    for (const edge of application.edges) {
      this.box(edge.from).needs.push(edge);
      this.box(edge.to).neededBy.push(edge);
    }
    for (const box of this.boxes) tally(box);
    for (const box of this.boxes) box.closedWidth = widthOf(box);
  }

  /** @param {number} id */
  box(id) {
    return /** @type {Box} */ (this.boxes[id]);
  }

  /** @param {string} level `overview`, or the kind of box to stop at. */
  fold(level) {
    const kinds = ["root", "folder", "project", "module", "definition"];
    const opened = kinds.slice(0, Math.max(1, kinds.indexOf(level)));
    for (const box of this.boxes) box.isOpen = !box.node && opened.includes(box.kind);
    if (level === "overview") this.openOverview();
    this.shape = bestShape(this.root);
    this.arrange();
  }

  /** Opens one whole depth after another, so that like things look alike, and then the folders that still fit. */
  openOverview() {
    let closed = this.root.rows.flat();
    while (closed.some((box) => box.group)) {
      const next = closed.flatMap((box) => (box.group ? box.rows.flat() : [box]));
      if (next.length > OVERVIEW_BOXES && closed.length > 1) break;
      for (const box of closed) box.isOpen = Boolean(box.group);
      closed = next;
    }
    let room = OVERVIEW_BOXES - closed.length;
    for (const folder of closed.toSorted((a, b) => b.totals.definitions - a.totals.definitions)) {
      const more = folder.rows.flat().length - 1;
      folder.isOpen = folder.kind === "folder" && more <= room;
      if (folder.isOpen) room -= more;
    }
  }

  /** @param {Box} box */
  reveal(box) {
    for (const ancestor of box.ancestors()) ancestor.isOpen = true;
    this.arrange();
  }

  arrange() {
    this.showOnly(this.root, this.application.edges, (box) => box.visible());
  }

  /** Shows a node between its consumers and its providers, and nothing else.
   * @param {Box} centre */
  isolate(centre) {
    const providers = new Set(centre.needs.map((edge) => this.box(edge.to)).filter((box) => box !== centre));
    const consumers = centre.neededBy
      .map((edge) => this.box(edge.from))
      .filter((box) => box !== centre && !providers.has(box));
    const rows = [consumers, [centre], [...providers]].filter((row) => row.length);
    const frame = Object.assign(new Box("", "root"), { rows, isOpen: true });
    this.showOnly(frame, [...centre.needs, ...centre.neededBy], (box) => box);
    this.background = this.arrows;
  }

  /**
   * @param {Box} frame
   * @param {Edge[]} edges
   * @param {(box: Box) => Box} standIn
   */
  showOnly(frame, edges, standIn) {
    measure(frame, this.shape);
    this.frame = frame;
    this.shown = [];
    this.place(frame, 0, 0);
    this.connect(edges, this.boxes.map(standIn));
  }

  /**
   * @param {Box} box
   * @param {number} x
   * @param {number} y
   */
  place(box, x, y) {
    Object.assign(box, { x, y });
    if (box.parent) this.shown.push(box);
    for (const child of box.isOpen ? box.rows.flat() : []) this.place(child, x + child.x, y + child.y);
  }

  /**
   * @param {Edge[]} edges
   * @param {Box[]} ends The box in sight for each box.
   */
  connect(edges, ends) {
    const positions = new Map(this.shown.map((box, position) => [box, position]));
    /** @type {Map<string, Arrow>} */
    const arrows = new Map();
    for (const edge of edges) {
      const [from, to] = [ends[edge.from], ends[edge.to]];
      if (!from || !to || (from === to && !from.node)) continue;
      const key = `${positions.get(from)} ${positions.get(to)}`;
      const arrow = arrows.get(key) ?? { from, to, lazy: true, faulty: false };
      arrow.lazy &&= edge.lazy;
      arrow.faulty ||= edge.cycle || this.box(edge.to).kind === "missing";
      arrows.set(key, arrow);
    }
    this.arrows = [...arrows.values()];
    this.background = this.arrows.length > MOST_ARROWS ? this.skeleton() : this.arrows;
  }

  /** @returns {Arrow[]} */
  skeleton() {
    const links = [this.root, ...this.shown].flatMap((box) => (box.isOpen && box.group?.skeleton) || []);
    const plain = links.map(([from, to]) => ({ from: this.box(from), to: this.box(to), lazy: false, faulty: false }));
    return [...plain, ...this.arrows.filter((arrow) => arrow.faulty)];
  }

  /** Whether the box around both ends of an arrow has its rows from left to right.
   * @param {Arrow} arrow */
  runsSideways({ from, to }) {
    const around = this.frame === this.root ? to.ancestors() : [];
    return (from.ancestors().find((box) => around.includes(box)) ?? this.frame).isSideways;
  }

  /** The innermost box at a point. An open one answers only at its heading.
   * @param {{ x: number, y: number }} point */
  boxAt({ x, y }) {
    const holds = (/** @type {Box} */ box) =>
      x >= box.x && x <= box.x + box.width && y >= box.y && y <= box.y + (box.isOpen ? HEADING_HEIGHT : box.height);
    return this.shown.findLast(holds);
  }
}

/** @param {Box} box */
function tally(box) {
  if (!box.node) return;
  const { kind, findings, built_at_start } = box.node;
  for (const { totals } of [box, ...box.ancestors()]) {
    totals.definitions += Number(kind !== "call site" && kind !== "missing");
    totals.callSites += Number(kind === "call site");
    totals.errors += findings.filter((finding) => finding.severity === "error").length;
    totals.warnings += findings.filter((finding) => finding.severity === "warning").length;
    totals.atStart += Number(built_at_start);
  }
}
