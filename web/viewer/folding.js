// Which boxes are open.

import { measure } from "viewer/packing.js";

/** @import { Size } from "viewer/geometry.js" */
/** @import { Box, Graph } from "viewer/graph.js" */

const MOST_BOXES_IN_OVERVIEW = 40;
/** @type {Map<string, string[]>} The kinds of box that each level opens. */
const LEVELS = new Map([
  ["project", ["folder"]],
  ["module", ["folder", "project"]],
  ["definition", ["folder", "project", "module", "framework"]],
]);

/**
 * @param {Graph} graph
 * @param {string} level `project`, `module`, `definition`, or else the overview.
 * @param {Size} room
 */
export function fold({ root, boxes }, level, room) {
  const kinds = LEVELS.get(level);
  for (const box of boxes) box.isOpen = box === root || (!box.node && Boolean(kinds?.includes(box.kind)));
  if (!kinds) openOverview(root, room);
}

/** A box, and what it alone holds: a project with one module opens straight onto its definitions.
 * @param {Box} box
 * @returns {Box[]} */
export function withOnlyChildren(box) {
  const [only, other] = box.children;
  return only && !other && !only.node ? [box, ...withOnlyChildren(only)] : [box];
}

/** Opens what the window has room for: folders one by one, then all projects, then all modules.
 * @param {Box} root
 * @param {Size} room */
function openOverview(root, room) {
  const closed = (/** @type {string[]} */ ...kinds) =>
    leaves(root).filter((box) => !box.node && kinds.includes(box.kind));
  const tryOpening = (/** @type {Box[]} */ boxes) => {
    for (const box of boxes) box.isOpen = true;
    measure(root, room);
    const fits =
      leaves(root).length <= MOST_BOXES_IN_OVERVIEW && root.width <= room.width && root.height <= room.height;
    for (const box of boxes) box.isOpen = fits;
    return fits;
  };

  const bySize = (/** @type {Box} */ a, /** @type {Box} */ b) => b.totals.definitions - a.totals.definitions;
  let folders = closed("folder");
  while (folders.length) {
    const opened = folders.sort(bySize).filter((folder) => tryOpening([folder]));
    if (opened.length < folders.length) return;
    folders = closed("folder");
  }
  if (tryOpening(closed("project"))) tryOpening(closed("module", "framework"));
}

/** @type {(box: Box) => Box[]} */
const leaves = (box) => (box.isOpen ? box.children.flatMap(leaves) : [box]);
