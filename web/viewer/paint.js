// Draws what the camera sees. What is out of sight or too small to read is skipped, which keeps large graphs smooth.

import { HEADING_HEIGHT } from "viewer/packing.js";
import { route } from "viewer/routing.js";

/** @import { Camera } from "viewer/camera.js" */
/** @import { Area, Arrow, Box, Scene } from "viewer/scene.js" */
/** @typedef {{ focus: Box | undefined, selected: Box | undefined, isLit: ((box: Box) => boolean) | undefined }} Emphasis */

const LABEL_FONT = "600 13px system-ui, Inter, sans-serif";
const CAPTION_FONT = "11px system-ui, Inter, sans-serif";
const LONGEST_LABEL = 44;
const READABLE_SCALE = 0.3;
/** Curves are what is slow to draw. From afar, more than this are only a haze. */
const MOST_CURVES = 600;
/** @type {Record<string, string>} */
const KIND_COLORS = { single: "#6366f1", factory: "#0d9488", scoped: "#c026d3", viewModel: "#0284c7" };

export class Painter {
  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.canvas = canvas;
    this.context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.colors = this.readColors();
  }

  readColors() {
    const read = (/** @type {string} */ name) => {
      this.canvas.style.color = `var(--${name})`;
      return getComputedStyle(this.canvas).color;
    };
    const [card, line, text, faint] = [read("card"), read("line"), read("text"), read("faint")];
    return { card, line, text, faint, accent: read("accent"), error: read("error"), warning: read("warning") };
  }

  /** @param {Box} box */
  closedWidth(box) {
    this.context.font = LABEL_FONT;
    return Math.max(this.context.measureText(shortened(box.label)).width + (box.group ? 14 : 0), 104) + 28;
  }

  /**
   * @param {Scene} scene
   * @param {Camera} camera
   * @param {Emphasis} emphasis
   */
  paint(scene, camera, { focus, selected, isLit }) {
    const { context, colors } = this;
    const sight = this.clear(camera);
    const own = focus?.isOpen ? [] : scene.arrows.filter((arrow) => arrow.from === focus || arrow.to === focus);
    const near = new Set(own.flatMap((arrow) => [arrow.from, arrow.to]));
    const lights = own.length ? (/** @type {Box} */ box) => near.has(box) : isLit;
    const boxes = scene.shown.filter((box) => overlaps(box, sight));
    for (const box of boxes) if (box.isOpen) this.paintOpen(box, camera.scale);

    const seen = scene.background.filter((arrow) => overlaps(span(arrow), sight));
    const plain = seen.filter((arrow) => !arrow.faulty);
    const faulty = (/** @type {Arrow[]} */ arrows) => arrows.filter((arrow) => arrow.faulty);
    context.globalAlpha = lights ? 0.22 : 0.5;
    this.paintArrows(scene, plain.length > MOST_CURVES ? [] : plain, colors.faint, 1.2);
    context.globalAlpha = lights ? 0.4 : 1;
    this.paintArrows(scene, faulty(seen), colors.error, Math.max(2, 1.5 / camera.scale));
    context.globalAlpha = 1;
    this.paintArrows(scene, own, colors.accent, Math.max(1.6, 1 / camera.scale));
    this.paintArrows(scene, faulty(own), colors.error, Math.max(2, 1.5 / camera.scale));
    for (const box of boxes.filter((box) => !box.isOpen)) {
      context.globalAlpha = !lights || lights(box) ? 1 : 0.5;
      if (camera.scale < READABLE_SCALE) this.paintSpeck(box, camera.scale);
      else this.paintClosed(box, box === selected);
    }
    if (camera.scale < READABLE_SCALE) this.paintLandmarks(boxes, camera.scale);
  }

  /** From afar, names the open boxes in a size that can be read, as a map does. Outer ones come first.
   * @param {Box[]} boxes
   * @param {number} scale */
  paintLandmarks(boxes, scale) {
    const { context, colors } = this;
    Object.assign(context, { font: LABEL_FONT, globalAlpha: 1, fillStyle: colors.text, strokeStyle: colors.card });
    Object.assign(context, { lineWidth: 4, lineJoin: "round" }).scale(1 / scale, 1 / scale);
    /** @type {Area[]} */
    const taken = [];
    for (const box of boxes.filter((box) => box.group && box.width * scale > box.closedWidth * 0.6)) {
      const area = { x: box.x * scale, y: box.y * scale, width: box.closedWidth - 20, height: 20 };
      if (taken.some((other) => overlaps(area, other))) continue;
      taken.push(area);
      context.strokeText(shortened(box.label), area.x + 2, area.y + 10);
      context.fillText(shortened(box.label), area.x + 2, area.y + 10);
    }
  }

  /** @param {Camera} camera */
  clear({ x, y, width, height, scale }) {
    const { canvas, context } = this;
    const [across, down] = [width, height].map((size) => Math.round(size * scale * devicePixelRatio));
    if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
    context.reset();
    context.scale(scale * devicePixelRatio, scale * devicePixelRatio);
    context.translate(-x, -y);
    return { x, y, width, height };
  }

  /** @param {Box} box */
  alarm({ kind, totals }) {
    if (totals.errors || kind === "missing") return this.colors.error;
    return totals.warnings ? this.colors.warning : undefined;
  }

  /**
   * @param {Box} box
   * @param {number} scale
   */
  paintOpen(box, scale) {
    const { context, colors } = this;
    context.fillStyle = box.kind === "module" ? "#6366f112" : "#64748b10";
    if (scale < READABLE_SCALE) return context.fillRect(box.x, box.y, box.width, box.height);
    this.outline(box, 12);
    context.fill();
    Object.assign(context, { strokeStyle: colors.line, lineWidth: 1, fillStyle: colors.faint, font: LABEL_FONT });
    context.stroke();
    context.fillText(`− ${shortened(box.label)}`, box.x + 14, box.y + HEADING_HEIGHT - 12);
  }

  /**
   * @param {Box} box
   * @param {number} scale
   */
  paintSpeck(box, scale) {
    const alarm = this.alarm(box);
    const halo = alarm ? 2 / scale : 0;
    this.context.fillStyle = alarm ?? `${KIND_COLORS[box.kind] ?? "#64748b"}99`;
    this.context.fillRect(box.x - halo, box.y - halo, box.width + 2 * halo, box.height + 2 * halo);
  }

  /**
   * @param {Box} box
   * @param {boolean} isSelected
   */
  paintClosed(box, isSelected) {
    const { context, colors } = this;
    const [alarm, hue] = [this.alarm(box), KIND_COLORS[box.kind]];
    Object.assign(context, { fillStyle: colors.card, lineWidth: alarm || isSelected ? 2 : 1 });
    context.strokeStyle = alarm ?? (isSelected ? colors.accent : (hue ?? colors.faint));
    context.setLineDash(box.kind === "missing" ? [5, 4] : []);
    // A second card behind a folded box says that there is more in it.
    for (const shift of box.group ? [4, 0] : [0]) {
      this.outline({ ...box, x: box.x + shift, y: box.y + shift }, box.kind === "call site" ? 20 : 8);
      context.fill();
      context.stroke();
    }
    context.setLineDash([]);
    Object.assign(context, { font: LABEL_FONT, fillStyle: box.kind === "missing" ? colors.error : colors.text });
    context.fillText(`${box.group ? "+ " : ""}${shortened(box.label)}`, box.x + 14, box.y + 21);
    Object.assign(context, { font: CAPTION_FONT, fillStyle: hue ?? colors.faint });
    context.fillText(box.caption(), box.x + 14, box.y + 37);
    const count = box.totals.errors || box.totals.warnings;
    if (alarm && count) this.paintBadge(box, String(count), alarm);
  }

  /**
   * @param {Box} box
   * @param {string} text
   * @param {string} color
   */
  paintBadge(box, text, color) {
    const { context } = this;
    const width = context.measureText(text).width + 12;
    this.outline({ x: box.x + box.width - width + 7, y: box.y - 8, width, height: 18 }, 9);
    context.fillStyle = color;
    context.fill();
    context.fillStyle = this.colors.card;
    context.fillText(text, box.x + box.width - width + 13, box.y + 5);
  }

  /**
   * @param {Area} area
   * @param {number} radius
   */
  outline({ x, y, width, height }, radius) {
    this.context.beginPath();
    this.context.roundRect(x, y, width, height, radius);
  }

  /**
   * @param {Scene} scene
   * @param {Arrow[]} arrows
   * @param {string} color
   * @param {number} lineWidth
   */
  paintArrows(scene, arrows, color, lineWidth) {
    const { context } = this;
    Object.assign(context, { strokeStyle: color, fillStyle: color, lineWidth });
    for (const arrow of arrows) {
      const [start, out, into, end] = route(arrow, scene.runsSideways(arrow));
      context.setLineDash(arrow.lazy ? [5, 4] : []);
      context.beginPath();
      context.moveTo(start.x, start.y);
      context.bezierCurveTo(out.x, out.y, into.x, into.y, end.x, end.y);
      context.stroke();
      const [x, y] = [Math.sign(end.x - into.x), Math.sign(end.y - into.y)];
      context.beginPath();
      context.moveTo(end.x, end.y);
      for (const side of [-4, 4]) context.lineTo(end.x - 8 * x + side * y, end.y - 8 * y + side * x);
      context.fill();
    }
    context.setLineDash([]);
  }
}

/** @param {Arrow} arrow */
function span({ from, to }) {
  const [x, y] = [Math.min(from.x, to.x), Math.min(from.y, to.y)];
  const [right, bottom] = [
    Math.max(from.x + from.width, to.x + to.width),
    Math.max(from.y + from.height, to.y + to.height),
  ];
  return { x, y, width: right - x, height: bottom - y };
}

/**
 * @param {Area} a
 * @param {Area} b
 */
function overlaps(a, b) {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

/** @param {string} label */
function shortened(label) {
  return label.length > LONGEST_LABEL ? `${label.slice(0, LONGEST_LABEL - 1)}…` : label;
}
