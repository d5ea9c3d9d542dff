// Which arrows stand for the dependencies between the shown boxes.

import { clamp } from "viewer/geometry.js";

/** @import { Box, Dependency } from "viewer/graph.js" */
/** @typedef {{ from: Box, to: Box, dependencies: Dependency[] }} Arrow */

/** Up to this many dependencies are all drawn, each between the innermost boxes that are shown. */
const MOST_DIRECT_DEPENDENCIES = 40;
/** How many arrows an open box may have between its children. */
const [ARROWS_PER_BOX, FEWEST_ARROWS, MOST_ARROWS] = [1.5, 6, 36];

/** @type {(arrow: Arrow) => number} */
export const weight = (arrow) => arrow.dependencies.length;

/** @type {(arrows: Arrow[]) => number} */
export const totalWeight = (arrows) => arrows.reduce((sum, arrow) => sum + weight(arrow), 0);

/** @type {(arrow: Arrow) => boolean} */
export const isFaulty = (arrow) =>
  arrow.dependencies.some(({ cycle, to, mark }) => mark !== "removed" && (cycle || to.kind === "missing"));

/** What a change did to all the dependencies of an arrow, if it did the same to each.
 * @param {Arrow} arrow */
export function markOf({ dependencies }) {
  const mark = dependencies[0]?.mark;
  return dependencies.every((other) => other.mark === mark) ? mark : undefined;
}

/** @type {(arrow: Arrow) => boolean} */
export const standsOut = (arrow) => isFaulty(arrow) || Boolean(markOf(arrow));

/** One arrow for each pair of boxes. What stays inside of a folded box gets none.
 * @param {Dependency[]} dependencies
 * @param {(dependency: Dependency) => [Box, Box]} endsOf */
export function gather(dependencies, endsOf) {
  /** @type {Map<Box, Map<Box, Arrow>>} */
  const arrows = new Map();
  for (const dependency of dependencies) {
    const [from, to] = endsOf(dependency);
    if (from === to && !from.node) continue;
    const outgoing = arrows.get(from) ?? new Map();
    const arrow = outgoing.get(to) ?? { from, to, dependencies: [] };
    arrow.dependencies.push(dependency);
    arrows.set(from, outgoing.set(to, arrow));
  }
  return [...arrows.values()].flatMap((outgoing) => [...outgoing.values()]);
}

/** Where there are too many to draw: the faulty and the changed ones, and within each open box the heaviest between its children.
 * @param {Arrow[]} direct */
export function mainArrows(direct) {
  const ordinary = direct.filter(({ to }) => to.kind !== "framework" || to.node);
  if (totalWeight(ordinary) <= MOST_DIRECT_DEPENDENCIES) return ordinary;
  const sound = direct.filter((arrow) => !standsOut(arrow) && arrow.to.kind !== "framework");
  const bundles = gather(
    sound.flatMap((arrow) => arrow.dependencies),
    siblingsAround,
  );
  bundles.sort((a, b) => weight(b) - weight(a) || Math.abs(a.from.y - a.to.y) - Math.abs(b.from.y - b.to.y));

  /** @type {Map<Box | undefined, number>} */
  const budgets = new Map();
  const heaviest = bundles.filter(({ from: { parent } }) => {
    const budget =
      budgets.get(parent) ?? clamp((parent?.children.length ?? 0) * ARROWS_PER_BOX, FEWEST_ARROWS, MOST_ARROWS);
    budgets.set(parent, budget - 1);
    return budget > 0;
  });
  return [...heaviest, ...direct.filter(standsOut)];
}

/** The two children of one box that hold the ends of a dependency.
 * @param {Dependency} dependency
 * @returns {[Box, Box]} */
export function siblingsAround({ from, to }) {
  const [ours, theirs] = [from.ancestry(), to.ancestry()];
  return [ours.findLast((box) => !theirs.includes(box)) ?? from, theirs.findLast((box) => !ours.includes(box)) ?? to];
}
