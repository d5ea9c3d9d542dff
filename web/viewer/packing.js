// Turns the layers of each open box into lines of pixels. No box stands between two lines, so arrows can turn there.

/** @import { Size } from "viewer/geometry.js" */
/** @import { Box } from "viewer/graph.js" */
/** @typedef {{ frame: Box, boxes: Box[], top: number, height: number }} Line */

export const HEADING_HEIGHT = 30;
const CLOSED_HEIGHT = 40;
const PADDING = 16;
const BOX_GAP = 22;
const WIDEST_BOX_GAP = 60;
/** Between the lines of one layer, and between layers. */
const INNER_GAPS = { line: 20, layer: 36 };
const OUTER_GAPS = { line: 30, layer: 46 };

/** Sizes a box and all that is in it, and sets its children's places from its corner.
 * @param {Box} box
 * @param {Size} room What the window shows at a readable scale. */
export function measure(box, room) {
  Object.assign(box, { width: box.closedWidth, height: CLOSED_HEIGHT, lines: [] });
  if (!box.isOpen) return;
  // Arrows that pass a wide box need lanes beside it.
  const margin = box.parent ? PADDING : Math.max(PADDING, room.width * 0.05);
  const inside = { width: room.width - 2 * margin, height: room.height };
  for (const child of box.children) measure(child, inside);

  const limit = longestLine(box.children, inside);
  const layers = box.layers.map((layer) => wrapEvenly(layer, limit));
  box.width = Math.max(box.closedWidth, ...layers.flat().map(length)) + 2 * margin;
  if (!box.parent) box.width = Math.max(box.width, Math.min(box.width * 1.2, room.width));
  const gaps = box.parent ? INNER_GAPS : OUTER_GAPS;
  let top = box.parent ? HEADING_HEIGHT : PADDING;
  for (const [index, layer] of layers.entries()) {
    if (index) top += gaps.layer - gaps.line;
    for (const boxes of layer) top += addLine(box, boxes, top, margin).height + gaps.line;
  }
  box.height = top - gaps.line + PADDING;
}

/** Moves a measured box to a point of the scene, with all that is in it.
 * @param {Box} box
 * @param {number} x
 * @param {number} y
 * @returns {Box[]} What is shown in it. Outer boxes come first. */
export function place(box, x, y) {
  Object.assign(box, { x, y });
  for (const line of box.lines) line.top += y;
  const children = box.lines.flatMap((line) => line.boxes);
  return children.flatMap((child) => [child, ...place(child, x + child.x, y + child.y)]);
}

/** The window's width. What fills several windows takes the window's shape instead.
 * @param {Box[]} boxes
 * @param {Size} room */
function longestLine(boxes, room) {
  const area = boxes.reduce((sum, box) => sum + (box.width + BOX_GAP) * (box.height + INNER_GAPS.line), 0);
  const windows = area / (room.width * room.height);
  return windows > 3 ? room.width * Math.sqrt(windows) * 1.3 : room.width;
}

/** Spare width goes into the gaps, which arrows pass through.
 * @param {Box} frame
 * @param {Box[]} boxes
 * @param {number} top
 * @param {number} margin
 */
function addLine(frame, boxes, top, margin) {
  const line = { frame, boxes, top, height: Math.max(...boxes.map((box) => box.height)) };
  const extra = Math.min(WIDEST_BOX_GAP - BOX_GAP, (frame.width - 2 * margin - length(boxes)) / boxes.length);
  let x = (frame.width - length(boxes) - extra * (boxes.length - 1)) / 2;
  for (const box of boxes) {
    Object.assign(box, { x, y: top + (line.height - box.height) / 2, line });
    x += box.width + BOX_GAP + extra;
  }
  frame.lines.push(line);
  return line;
}

/** Into as few lines as the limit allows, of about one length.
 * @param {Box[]} layer
 * @param {number} limit */
function wrapEvenly(layer, limit) {
  const { length: count } = wrap(layer, limit);
  let even = length(layer) / count;
  while (even < limit && wrap(layer, even).length > count) even *= 1.05;
  return wrap(layer, Math.min(even, limit));
}

/**
 * @param {Box[]} layer
 * @param {number} limit
 */
function wrap(layer, limit) {
  /** @type {Box[][]} */
  const lines = [];
  for (const box of layer) {
    const line = lines.at(-1);
    if (line && length([...line, box]) <= limit) line.push(box);
    else lines.push([box]);
  }
  return lines;
}

/** @param {Box[]} boxes */
function length(boxes) {
  return boxes.reduce((sum, box) => sum + box.width + BOX_GAP, -BOX_GAP);
}
