// Points and rectangles.

/** @typedef {{ x: number, y: number }} Point */
/** @typedef {{ width: number, height: number }} Size */
/** @typedef {Point & Size} Area */

/** @type {(value: number, least: number, most: number) => number} */
export const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

/** @type {(start: number, end: number, share: number) => number} */
export const between = (start, end, share) => start + (end - start) * share;

/** @type {(area: Area) => Point} */
export const centre = ({ x, y, width, height }) => ({ x: x + width / 2, y: y + height / 2 });

/** @type {(a: Area, b: Area) => boolean} */
export const overlaps = (a, b) =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

/** @type {(start: Area, end: Area, share: number) => Area} */
export const areaBetween = (start, end, share) => ({
  x: between(start.x, end.x, share),
  y: between(start.y, end.y, share),
  width: between(start.width, end.width, share),
  height: between(start.height, end.height, share),
});

/** @type {(points: Point[]) => Area} */
export function bounds(points) {
  const [xs, ys] = [points.map((point) => point.x), points.map((point) => point.y)];
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  return { x, y, width: Math.max(...xs) - x, height: Math.max(...ys) - y };
}
