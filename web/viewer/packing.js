// Turns the rows of each open box into pixels.

/** @import { Box } from "viewer/scene.js" */
/** @typedef {"width" | "height"} Side */

export const HEADING_HEIGHT = 34;
const CLOSED_HEIGHT = 48;
const PADDING = 16;
const GAP = 14;
const ROW_GAP = 42;
/** The window's usual shape, as width over height. */
const WINDOW = 1.4;
/** Wide boxes stack well, and tall ones stand well side by side. */
const SHAPES = [WINDOW, 3, 6, 0.7];

/** The shape for inner boxes with which a frame fills the window best.
 * @param {Box} frame */
export function bestShape(frame) {
  const rooms = SHAPES.map((shape) => {
    measure(frame, shape);
    return roomNeeded(frame, WINDOW);
  });
  return SHAPES[rooms.indexOf(Math.min(...rooms))] ?? WINDOW;
}

/** Sizes a box, and puts its children where they stand from its corner.
 * @param {Box} box
 * @param {number} innerShape */
export function measure(box, innerShape) {
  Object.assign(box, { width: box.closedWidth, height: CLOSED_HEIGHT });
  if (!box.isOpen) return;
  for (const child of box.rows.flat()) measure(child, innerShape);
  const shape = box.parent ? innerShape : WINDOW;
  const roomIf = (/** @type {boolean} */ isSideways) => {
    pack(box, isSideways, shape);
    return roomNeeded(box, shape);
  };
  // Downwards reads best, so it has to be clearly worse to lose.
  pack(box, roomIf(true) * 1.15 < roomIf(false), shape);
}

/**
 * @param {Box} box
 * @param {number} shape
 */
function roomNeeded(box, shape) {
  return Math.max(box.width / shape, box.height);
}

/**
 * @param {Box} box
 * @param {boolean} isSideways
 * @param {number} shape
 */
function pack(box, isSideways, shape) {
  /** @type {[Side, Side]} */
  const [along, across] = isSideways ? ["height", "width"] : ["width", "height"];
  const area = box.rows.flat().reduce((sum, child) => sum + (child.width + ROW_GAP) * (child.height + ROW_GAP), 0);
  const limit = Math.max(isSideways ? 300 : 520, Math.sqrt(isSideways ? area / shape : area * shape) * 1.2);
  const rows = box.rows.map((row) => wrap(row, along, limit));
  const longest = Math.max(...rows.flat().map((line) => length(line, along)));
  let depth = -ROW_GAP;
  for (const lines of rows) {
    depth += ROW_GAP - GAP;
    for (const line of lines) {
      const thickness = Math.max(...line.map((child) => child[across]));
      let offset = (longest - length(line, along)) / 2;
      for (const child of line) {
        const inset = depth + GAP + (thickness - child[across]) / 2;
        const [x, y] = isSideways ? [inset, offset] : [offset, inset];
        Object.assign(child, { x: x + PADDING, y: y + HEADING_HEIGHT });
        offset += child[along] + GAP;
      }
      depth += thickness + GAP;
    }
  }
  const [width, height] = isSideways ? [depth, longest] : [longest, depth];
  Object.assign(box, { isSideways, width: Math.max(width, box.closedWidth) + 2 * PADDING });
  box.height = height + HEADING_HEIGHT + PADDING;
}

/**
 * @param {Box[]} row
 * @param {Side} along
 * @param {number} limit
 */
function wrap(row, along, limit) {
  /** @type {Box[][]} */
  const lines = [];
  for (const box of row) {
    const line = lines.at(-1);
    if (line && length([...line, box], along) <= limit) line.push(box);
    else lines.push([box]);
  }
  return lines;
}

/**
 * @param {Box[]} line
 * @param {Side} along
 */
function length(line, along) {
  return line.reduce((sum, box) => sum + box[along] + GAP, -GAP);
}
