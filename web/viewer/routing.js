// Leads arrows around boxes. An arrow crosses a line of boxes upright, through a gap, and turns only between lines.

import { weight } from "viewer/arrows.js";
import { bounds, centre, clamp } from "viewer/geometry.js";

/** @import { Arrow } from "viewer/arrows.js" */
/** @import { Area, Point } from "viewer/geometry.js" */
/** @import { Box } from "viewer/graph.js" */
/** @import { Line } from "viewer/packing.js" */
/** @typedef {{ left: number, right: number, runs: Run[] }} Gap Also the stretch of a box's side that arrows may touch. */
/** @typedef {{ gaps: Gap[], start: number, end: number, x: number, pull: number, width: number }} Run An upright part. */
/** @typedef {[Point, Point, Point, Point]} Curve A Bézier curve. */
/** @typedef {{ arrow: Arrow, width: number, start: Point, turns: Curve[], end: Point, area: Area }} Route */

export const HEAD_LENGTH = 8;
const CLEARANCE = 16;
const LANE_SPACING = 9;
const HEAVY_LANE_SPACING = 30;
const U_TURN_DEPTH = 12;

/** Arrows that are routed together keep apart from one another.
 * @param {Arrow[]} arrows
 * @returns {Route[]} */
export function route(arrows) {
  const gaps = new Gaps();
  const paths = arrows.map((arrow) => ({ arrow, runs: straighten(runsOf(arrow, gaps), arrow) }));
  for (const gap of gaps.all()) spread(gap);
  return paths.map(({ arrow, runs }) => trace(arrow, runs));
}

/** @param {Arrow} arrow */
function strokeWidth(arrow) {
  return Math.min(7, 0.7 + 0.55 * Math.sqrt(weight(arrow)));
}

class Gaps {
  /** @type {Map<Line | Box, Gap[]>} */ known = new Map();

  all() {
    return [...this.known.values()].flat();
  }

  /** @param {Line} line */
  inLine(line) {
    const { frame, boxes } = line;
    const lefts = [frame.x, ...boxes.map((box) => box.x + box.width)];
    const gap = (/** @type {number} */ left, /** @type {number} */ index) => {
      const right = boxes[index]?.x ?? frame.x + frame.width;
      const clearance = Math.min(CLEARANCE, (right - left) * 0.3);
      return newGap(left + clearance, right - clearance);
    };
    return this.remembered(line, () => lefts.map(gap));
  }

  /**
   * @param {Box} box
   * @param {number} direction 1 for its bottom, and -1 for its top.
   */
  onSide(box, direction) {
    const side = () => newGap(box.x + box.width * 0.14, box.x + box.width * 0.86);
    return this.remembered(box, () => [side(), side()]).filter((_, index) => index === Number(direction > 0));
  }

  /**
   * @param {Line | Box} owner
   * @param {() => Gap[]} make
   */
  remembered(owner, make) {
    const gaps = this.known.get(owner) ?? make();
    this.known.set(owner, gaps);
    return gaps;
  }
}

/** @type {(left: number, right: number) => Gap} */
const newGap = (left, right) => ({ left, right, runs: [] });

/** @type {(gaps: Gap[], start: number, end: number) => Run} */
const newRun = (gaps, start, end) => ({ gaps, start, end, x: 0, pull: 0, width: 0 });

/** @type {(box: Box) => Line[]} The line of a box, then that of its frame, and so on outwards. */
const linesAround = ({ line }) => (line ? [line, ...linesAround(line.frame)] : []);

/** @type {(top: number, height: number, direction: number) => number} */
const farSide = (top, height, direction) => (direction > 0 ? top + height : top);

/** Out of the consumer's frames, across the lines of the frame that has both ends, and into the provider's frames.
 * @param {Arrow} arrow
 * @param {Gaps} gaps */
function runsOf({ from, to }, gaps) {
  const [outward, inward] = [linesAround(from), linesAround(to)];
  const first = /** @type {Line} */ (outward.find((line) => inward.some((other) => other.frame === line.frame)));
  const last = /** @type {Line} */ (inward.find((line) => line.frame === first.frame));
  const direction = last.top < first.top ? -1 : 1;
  const between = linesBeyond(first, direction).filter((line) => (last.top - line.top) * direction > 0);
  const arriving = leave(to, inward.slice(0, inward.indexOf(last) + 1), first === last ? 1 : -direction, gaps);
  return [
    ...leave(from, outward.slice(0, outward.indexOf(first) + 1), direction, gaps),
    ...between.map((line) => cross(line, direction, gaps)),
    ...arriving.reverse().map((run) => newRun(run.gaps, run.end, run.start)),
  ];
}

/** From a box to the far side of the outermost of these lines around it.
 * @param {Box} box
 * @param {Line[]} lines
 * @param {number} direction
 * @param {Gaps} gaps */
function leave(box, lines, direction, gaps) {
  const side = farSide(box.y, box.height, direction);
  let run = newRun(gaps.onSide(box, direction), side, side);
  const runs = [run];
  for (const line of lines) {
    run.end = farSide(line.top, line.height, direction);
    for (const beyond of line === lines.at(-1) ? [] : linesBeyond(line, direction)) {
      run = cross(beyond, direction, gaps);
      runs.push(run);
    }
  }
  return runs;
}

/** @type {(line: Line, direction: number) => Line[]} */
function linesBeyond(line, direction) {
  const { lines } = line.frame;
  return direction > 0 ? lines.slice(lines.indexOf(line) + 1) : lines.slice(0, lines.indexOf(line)).reverse();
}

/** @type {(line: Line, direction: number, gaps: Gaps) => Run} */
const cross = (line, direction, gaps) =>
  newRun(gaps.inLine(line), farSide(line.top, line.height, -direction), farSide(line.top, line.height, direction));

/** Picks a gap for each run, and pulls the path taut.
 * @param {Run[]} runs
 * @param {Arrow} arrow */
function straighten(runs, arrow) {
  const [source, target] = [centre(arrow.from).x, centre(arrow.to).x];
  let x = source;
  const chosen = runs.map((run) => {
    const cost = (/** @type {Gap} */ { left, right, runs: others }) => {
      const through = clamp(x, left, right);
      const crowding = (others.length * LANE_SPACING) / (right - left);
      return 1.5 * Math.abs(through - x) + Math.abs(through - target) + 20 * crowding;
    };
    const gap = run.gaps.reduce((best, other) => (cost(other) < cost(best) ? other : best));
    x = clamp(x, gap.left, gap.right);
    gap.runs.push(Object.assign(run, { x, width: strokeWidth(arrow) }));
    return { run, gap };
  });
  // Backwards, so that a detour starts early and the path has few bends.
  for (const [index, { run, gap }] of [...chosen.entries()].reverse()) {
    const [before, after] = [runs[index - 1]?.x ?? source, runs[index + 1]?.x ?? target];
    const isBeforeCrossing = index > 0 && index < runs.length - 2;
    run.pull = (before + after) / 2;
    run.x = clamp(isBeforeCrossing ? after : run.pull, gap.left, gap.right);
  }
  return runs;
}

/** Gives each run in a gap a lane of its own, as far as there is room.
 * @param {Gap} gap */
function spread({ left, right, runs }) {
  runs.sort((a, b) => a.pull - b.pull);
  // A heavy arrow needs room for its number.
  const wanted = runs.some((run) => run.width > 2) ? HEAVY_LANE_SPACING : LANE_SPACING;
  const spacing = Math.min(wanted, (right - left) / Math.max(1, runs.length - 1));
  let least = left;
  for (const [index, run] of runs.entries()) {
    run.x = clamp(run.x, least, right - (runs.length - 1 - index) * spacing);
    least = run.x + spacing;
  }
}

/**
 * @param {Arrow} arrow
 * @param {Run[]} runs
 * @returns {Route}
 */
function trace(arrow, runs) {
  const [first, last] = /** @type {[Run, Run]} */ ([runs[0], runs.at(-1)]);
  const turns = runs.slice(1).map((next, index) => {
    const previous = /** @type {Run} */ (runs[index]);
    return turn({ x: previous.x, y: previous.end }, { x: next.x, y: next.start }, next.start === last.end);
  });
  const [start, end] = [
    { x: first.x, y: first.start },
    { x: last.x, y: last.end },
  ];
  return { arrow, width: first.width, start, turns, end, area: bounds([start, ...turns.flat(), end]) };
}

/**
 * @param {Point} from
 * @param {Point} to
 * @param {boolean} endsAtBox Then the head needs room.
 * @returns {Curve}
 */
function turn(from, to, endsAtBox) {
  const isUTurn = from.y === to.y;
  const end = { x: to.x, y: to.y + (endsAtBox ? HEAD_LENGTH * (Math.sign(from.y - to.y) || 1) : 0) };
  const y = isUTurn ? from.y + U_TURN_DEPTH + HEAD_LENGTH : (from.y + end.y) / 2;
  return [from, { x: from.x, y }, { x: to.x, y }, end];
}

/** @type {(curve: Curve, share: number) => Point} */
export function pointOn([a, b, c, d], share) {
  const rest = 1 - share;
  const along = (/** @type {"x" | "y"} */ axis) =>
    rest ** 3 * a[axis] + 3 * rest * share * (rest * b[axis] + share * c[axis]) + share ** 3 * d[axis];
  return { x: along("x"), y: along("y") };
}
