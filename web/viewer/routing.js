// The curve of an arrow.

/** @import { Area, Arrow } from "viewer/scene.js" */
/** @typedef {{ x: number, y: number }} Point */
/** @typedef {[Point, Point, Point, Point]} Curve The start, two control points, and the end. */

/** Boxes further apart than this may have others between them. */
const NEAR = 85;
/** Keeps an arrow apart from one that runs the other way. */
const LANE = 12;

/**
 * @param {Arrow} arrow
 * @param {boolean} prefersSideways
 * @returns {Curve}
 */
export function route({ from, to }, prefersSideways) {
  const isStacked = to.y >= from.y + from.height || from.y >= to.y + to.height;
  const isBeside = to.x >= from.x + from.width || from.x >= to.x + to.width;
  if (!isBeside || (isStacked && !prefersSideways)) return routeUpright(from, to);
  const turned = routeUpright(turn(from), turn(to));
  return /** @type {Curve} */ (turned.map(({ x, y }) => ({ x: y, y: x })));
}

/** @param {Area} area */
function turn({ x, y, width, height }) {
  return { x: y, y: x, width: height, height: width };
}

/**
 * @param {Area} from
 * @param {Area} to
 * @returns {Curve}
 */
function routeUpright(from, to) {
  const way = to.y > from.y ? 1 : -1;
  const [y, endY] = way > 0 ? [from.y + from.height, to.y] : [from.y, to.y + to.height];
  const [gap, shift] = [(endY - y) * way, to.x + to.width / 2 - from.x - from.width / 2];
  if (gap < 0 || (gap > NEAR && Math.abs(shift) < 30)) return routeAround(from, to, way, Math.abs(gap));
  const lean = Math.tanh(shift / 400) / 3;
  const lane = way > 0 ? 0 : LANE;
  const [x, endX] = [from.x + from.width * (0.5 + lean) + lane, to.x + to.width * (0.5 - lean) + lane];
  const bend = way * Math.min(160, Math.max(22, gap / 2));
  return [
    { x, y },
    { x, y: y + bend },
    { x: endX, y: endY - bend },
    { x: endX, y: endY },
  ];
}

/** In a bow past the boxes in between: on one side going down, and on the other going up.
 * @param {Area} from
 * @param {Area} to
 * @param {number} way
 * @param {number} gap
 * @returns {Curve} */
function routeAround(from, to, way, gap) {
  const side = (/** @type {Area} */ box) => (way > 0 ? box.x + box.width : box.x);
  const [y, endY] = [from.y + from.height / 2 + way * 8, to.y + to.height / 2 - way * 8];
  const x = way * (Math.max(way * side(from), way * side(to)) + Math.min(150, 24 + gap / 5));
  return [
    { x: side(from), y },
    { x, y },
    { x, y: endY },
    { x: side(to), y: endY },
  ];
}
