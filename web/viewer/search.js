// Finds boxes by name.

/** @import { Box, Graph } from "viewer/graph.js" */

/** Matches in a label come first, the shortest ahead. Then come those in a key or a class, and then in a file's name.
 * @param {Graph} graph
 * @param {string} text */
export function find(graph, text) {
  const wanted = text.toLowerCase();
  const has = (/** @type {string | null | undefined} */ name) => name?.toLowerCase().includes(wanted);
  const tier = (/** @type {Box} */ { label, node, location }) => {
    const file = wanted.includes("/") ? location?.file : location?.file.split("/").at(-1);
    return [[label], [node?.implementation, ...(node?.keys ?? [])], [file]].findIndex((names) => names.some(has));
  };
  const rank = (/** @type {Box} */ box) => tier(box) * 1000 + box.label.length + Number(box.kind === "call site") / 2;
  const ranked = graph.boxes.filter((box) => tier(box) >= 0).map((box) => ({ box, rank: rank(box) }));
  return ranked.sort((a, b) => a.rank - b.rank).map(({ box }) => box);
}
