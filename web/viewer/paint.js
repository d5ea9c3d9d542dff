// Draws what the camera sees. What is out of sight or too small to read is skipped, which keeps large graphs smooth.

import { isFaulty, markOf, standsOut, weight } from "viewer/arrows.js";
import { overlaps } from "viewer/geometry.js";
import { HEADING_HEIGHT } from "viewer/packing.js";
import { HEAD_LENGTH, pointOn } from "viewer/routing.js";

/** @import { Area } from "viewer/geometry.js" */
/** @import { Box } from "viewer/graph.js" */
/** @import { Route } from "viewer/routing.js" */
/** @import { Scene } from "viewer/scene.js" */
/** @typedef {{ focus: Box | undefined, selected: Box | undefined, lit: Set<Box> | undefined }} Emphasis */

const LABEL_FONT = "600 13px Inter, system-ui, sans-serif";
const CAPTION_FONT = "11px Inter, system-ui, sans-serif";
const [DASHED, DOTTED] = [
  [5, 4],
  [2, 3],
];
const LONGEST_LABEL = 40;
/** Below this scale a box is a speck, and only landmarks are named. */
const DETAIL_SCALE = 0.45;
/** Curves are what is slow to draw. From afar, more than this are only a haze. */
const MOST_ROUTES = 400;
/** @type {Record<string, string>} */
const KIND_COLORS = { single: "single", factory: "factory", scoped: "scoped", viewModel: "view-model" };

export class Painter {
  scale = 1;
  /** @type {Map<string, string>} */ colors = new Map();

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.canvas = canvas;
    this.context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  }

  /** @param {string} name Of a variable in the style sheet. */
  color(name) {
    if (!this.colors.has(name)) {
      this.canvas.style.color = `var(--${name})`;
      this.colors.set(name, getComputedStyle(this.canvas).color);
    }
    return /** @type {string} */ (this.colors.get(name));
  }

  /** @param {Box} box */
  closedWidth(box) {
    const text = Math.max(this.textWidth(heading(box), LABEL_FONT), this.textWidth(box.caption(), CAPTION_FONT));
    // Many arrows need room to leave and arrive.
    return Math.max(text + 24, Math.min(210, 16 * Math.sqrt(box.needs.length + box.neededBy.length)));
  }

  /**
   * @param {string} text
   * @param {string} font
   */
  textWidth(text, font) {
    this.context.font = font;
    return this.context.measureText(text).width;
  }

  /**
   * @param {Scene} scene
   * @param {Area} sight
   * @param {Emphasis} emphasis
   * @param {(box: Box) => Area} [moving] Where each box is on its way. Arrows are drawn once they have arrived.
   */
  paint(scene, sight, { focus, selected, lit }, moving) {
    const areaOf = moving ?? ((/** @type {Box} */ box) => box);
    const own = focus ? scene.routesOf(focus) : [];
    const bright = own.length ? new Set(own.flatMap(({ arrow }) => [arrow.from, arrow.to])) : lit;
    const boxes = scene.shown.filter((box) => overlaps(areaOf(box), sight));
    const frames = boxes.filter((box) => box.isOpen);
    const inSight = (/** @type {Route[]} */ routes) => routes.filter(({ area }) => !moving && overlaps(area, sight));

    this.clear(sight);
    for (const box of frames) this.paintFrame(areaOf(box), box === selected);
    this.paintRoutes(inSight(scene.routes), "arrow", bright ? 0.15 : 1);
    this.paintRoutes(inSight(own), "accent", 1);
    for (const box of boxes.filter((box) => !box.isOpen)) {
      this.context.globalAlpha = !bright || bright.has(box) ? 1 : 0.45;
      if (this.scale < DETAIL_SCALE) this.paintSpeck(box, areaOf(box));
      else this.paintCard(box, areaOf(box), box === selected);
    }
    this.context.globalAlpha = 1;
    if (this.scale < DETAIL_SCALE) return this.paintLandmarks(moving ? [] : boxes);
    for (const box of frames) this.paintName(heading(box), areaOf(box).x + 12, areaOf(box).y + HEADING_HEIGHT - 11);
    this.paintWeights(inSight(bright ? own : scene.routes), boxes, bright ? "accent" : "text");
  }

  /** @param {Area} sight */
  clear(sight) {
    const { canvas, context } = this;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((it) => Math.round(it * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    this.scale = canvas.clientWidth / sight.width;
    context.reset();
    context.scale(this.scale * devicePixelRatio, this.scale * devicePixelRatio);
    context.translate(-sight.x, -sight.y);
  }

  /**
   * @param {Area} area
   * @param {number} radius
   * @param {string} fill
   * @param {string} stroke
   */
  paintShape({ x, y, width, height }, radius, fill, stroke) {
    const context = Object.assign(this.context, { fillStyle: this.color(fill), strokeStyle: this.color(stroke) });
    context.beginPath();
    context.roundRect(x, y, width, height, radius);
    context.fill();
    context.stroke();
  }

  /** @type {(text: string, x: number, y: number, font: string, color: string) => void} */
  paintText(text, x, y, font, color) {
    Object.assign(this.context, { font, fillStyle: this.color(color) }).fillText(text, x, y);
  }

  /** With a halo, since arrows may pass under it.
   * @type {(text: string, x: number, y: number) => void} */
  paintName(text, x, y) {
    Object.assign(this.context, { font: LABEL_FONT, strokeStyle: this.color("page"), lineWidth: 4, lineJoin: "round" });
    this.context.strokeText(text, x, y);
    this.paintText(text, x, y, LABEL_FONT, "text");
  }

  /** @type {(area: Area, isSelected: boolean) => void} */
  paintFrame(area, isSelected) {
    this.context.lineWidth = isSelected ? 2 : 1;
    this.paintShape(area, 12, "frame", isSelected ? "accent" : "line");
  }

  /** @type {(box: Box, area: Area) => void} */
  paintSpeck(box, { x, y, width, height }) {
    const halo = box.alarm() || box.mark() ? 2 / this.scale : 0;
    this.context.fillStyle = this.color(box.alarm() ?? box.mark() ?? KIND_COLORS[box.kind] ?? "arrow");
    this.context.fillRect(x - halo, y - halo, width + 2 * halo, height + 2 * halo);
  }

  /** @type {(box: Box, area: Area, isSelected: boolean) => void} */
  paintCard(box, area, isSelected) {
    const { context } = this;
    const [alarm, mark, isMissing] = [box.alarm(), box.mark(), box.kind === "missing"];
    const hue = mark ?? KIND_COLORS[box.kind] ?? "faint";
    const stroke = alarm ?? (isSelected ? "accent" : hue);
    context.lineWidth = alarm || mark || isSelected ? 2 : 1;
    context.setLineDash(mark === "removed" ? DOTTED : isMissing ? DASHED : []);
    this.paintShape(
      area,
      box.kind === "call site" ? 18 : 7,
      isSelected ? "selected" : mark ? `${mark}-card` : "card",
      stroke,
    );
    context.setLineDash([]);
    this.paintText(heading(box), area.x + 12, area.y + 18, LABEL_FONT, isMissing ? "error" : "text");
    this.paintText(box.caption(), area.x + 12, area.y + 32, CAPTION_FONT, hue);

    const count = box.totals.errors || box.totals.warnings;
    if (alarm && count) this.paintPill(this.pill(count, area.x + area.width - 4, area.y), count, alarm, "card");
  }

  /** @type {(count: number, x: number, y: number) => Area} */
  pill(count, x, y) {
    const width = this.textWidth(String(count), CAPTION_FONT) + 10;
    return { x: x - width / 2, y: y - 8, width, height: 16 };
  }

  /** @type {(area: Area, count: number, fill: string, ink: string) => void} */
  paintPill(area, count, fill, ink) {
    this.context.lineWidth = 1;
    this.paintShape(area, 8, fill, "line");
    this.paintText(String(count), area.x + 5, area.y + 12, CAPTION_FONT, ink);
  }

  /** From afar, names the groups in a size that can be read, as a map does. Outer ones come first.
   * @param {Box[]} boxes */
  paintLandmarks(boxes) {
    const { scale } = this;
    this.context.scale(1 / scale, 1 / scale);
    /** @type {Area[]} */
    const taken = [];
    for (const box of boxes.filter((box) => !box.node)) {
      const name = shortened(box.shortLabel());
      const area = { x: box.x * scale, y: box.y * scale, width: this.textWidth(name, LABEL_FONT) + 8, height: 18 };
      if (area.width > 2 * box.width * scale || taken.some((other) => overlaps(area, other))) continue;
      taken.push(area);
      this.paintName(name, area.x + 2, area.y + 10);
    }
  }

  /** @type {(routes: Route[], color: string, alpha: number) => void} */
  paintRoutes(routes, color, alpha) {
    const sound = routes.filter(({ arrow }) => !standsOut(arrow));
    this.context.globalAlpha = alpha;
    for (const route of sound.length > MOST_ROUTES ? [] : sound) this.paintRoute(route, color, route.width);
    for (const route of routes.filter(({ arrow }) => standsOut(arrow))) {
      this.paintRoute(
        route,
        isFaulty(route.arrow) ? "error" : (markOf(route.arrow) ?? color),
        Math.max(route.width, 1.8 / this.scale),
      );
    }
  }

  /** @type {(route: Route, color: string, lineWidth: number) => void} */
  paintRoute({ arrow, start, turns, end }, color, lineWidth) {
    const { context } = this;
    const isLazy = arrow.dependencies.length === 1 && arrow.dependencies[0]?.lazy;
    Object.assign(context, { strokeStyle: this.color(color), fillStyle: this.color(color), lineWidth });
    context.setLineDash(markOf(arrow) === "removed" ? DOTTED : isLazy ? DASHED : []);
    context.beginPath();
    context.moveTo(start.x, start.y);
    for (const [from, out, into, to] of turns) {
      context.lineTo(from.x, from.y);
      context.bezierCurveTo(out.x, out.y, into.x, into.y, to.x, to.y);
    }
    const neck = end.y + (end.y === arrow.to.y ? -HEAD_LENGTH : HEAD_LENGTH);
    context.lineTo(end.x, neck);
    context.stroke();
    context.setLineDash([]);

    context.beginPath();
    context.moveTo(end.x, end.y);
    for (const side of [-1, 1]) context.lineTo(end.x + side * (3.5 + lineWidth * 0.6), neck);
    context.fill();
  }

  /** Writes on each arrow how many dependencies it stands for, if that is more than one. The heaviest choose first.
   * @type {(routes: Route[], boxes: Box[], ink: string) => void} */
  paintWeights(routes, boxes, ink) {
    /** @type {Area[]} */
    const taken = boxes.filter((box) => !box.isOpen);
    const heavy = routes.filter(({ arrow }) => weight(arrow) > 1).sort((a, b) => weight(b.arrow) - weight(a.arrow));
    for (const { arrow, turns } of heavy) {
      // Arrows cross only where they turn, so a number on an upright part is the clearest.
      const upright = turns.slice(1).map(([{ x, y }], index) => ({ x, y: (y + (turns[index]?.[3].y ?? y)) / 2 }));
      const points = [...upright, ...[0.5, 0.3, 0.7].flatMap((share) => turns.map((turn) => pointOn(turn, share)))];
      const areas = points.map(({ x, y }) => this.pill(weight(arrow), x, y));
      const free = areas.find((area) => !taken.some((other) => overlaps(area, other)));
      if (!free) continue;
      taken.push(free);
      this.paintPill(free, weight(arrow), "card", isFaulty(arrow) ? "error" : ink);
    }
  }
}

/** @param {Box} box */
function heading(box) {
  return box.node ? shortened(box.label) : `${box.isOpen ? "−" : "+"} ${shortened(box.shortLabel())}`;
}

/** The end of a name tells most, so a long one loses its middle.
 * @param {string} label */
function shortened(label) {
  return label.length > LONGEST_LABEL ? `${label.slice(0, 14)}…${label.slice(15 - LONGEST_LABEL)}` : label;
}
