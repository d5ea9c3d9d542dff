// Turns the rows of each open box into pixels.

/** @import { Box } from "viewer/scene.js" */
/** @typedef {"width" | "height"} Side */

export const HEADING_HEIGHT = 34;
const CLOSED_HEIGHT = 48;
const PADDING = 16;
const GAP = 14;
const ROW_GAP = 42;
/** The shape to aim for, as width over height. */
const SHAPE = 1.4;

/** Sizes a box, and puts its children where they stand from its corner.
 * @param {Box} box */
export function measure(box) {
  Object.assign(box, { width: box.closedWidth, height: CLOSED_HEIGHT });
  if (!box.isOpen) return;
  box.rows.flat().forEach(measure);
  const roomNeeded = (/** @type {boolean} */ isSideways) => {
    pack(box, isSideways);
    return Math.max(box.width / SHAPE, box.height);
  };
  // Downwards reads best, so it has to be clearly worse to lose.
  pack(box, roomNeeded(true) * 1.15 < roomNeeded(false));
}

/**
 * @param {Box} box
 * @param {boolean} isSideways
 */
function pack(box, isSideways) {
  /** @type {[Side, Side]} */
  const [along, across] = isSideways ? ["height", "width"] : ["width", "height"];
  const area = box.rows.flat().reduce((sum, child) => sum + (child.width + ROW_GAP) * (child.height + ROW_GAP), 0);
  const limit = Math.max(isSideways ? 300 : 520, Math.sqrt(isSideways ? area / SHAPE : area * SHAPE) * 1.2);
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
