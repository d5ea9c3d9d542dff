// The boxes and arrows that are shown, with their places.

import { gather, mainArrows, totalWeight } from "viewer/arrows.js";
import { counted } from "viewer/elements.js";
import { Box } from "viewer/graph.js";
import { HEADING_HEIGHT, measure, place } from "viewer/packing.js";
import { route } from "viewer/routing.js";

/** @import { Arrow } from "viewer/arrows.js" */
/** @import { Point, Size } from "viewer/geometry.js" */
/** @import { Dependency, Graph } from "viewer/graph.js" */
/** @import { Route } from "viewer/routing.js" */

export class Scene {
  /** @type {Map<Box, Route[]>} */ #ownRoutes = new Map();

  /** The whole graph, as it is folded.
   * @param {Graph} graph
   * @param {Size} room */
  static of(graph, room) {
    // What a change removed would add to the weight of an arrow between groups.
    const isShown = (/** @type {Dependency} */ { mark, from, to }) =>
      mark !== "removed" || (from.visible() === from && to.visible() === to);
    const arrows = gather(graph.dependencies.filter(isShown), ({ from, to }) => [from.visible(), to.visible()]);
    return new Scene(graph.root, room, arrows, mainArrows);
  }

  /** A node between its consumers and its providers, and nothing else.
   * @param {Box} node
   * @param {Size} room */
  static around(node, room) {
    const providers = node.needs.map(({ to }) => to).filter((box) => box !== node);
    const consumers = node.neededBy.map(({ from }) => from).filter((box) => box !== node && !providers.includes(box));
    const layers = [consumers, [node], providers].filter((layer) => layer.length);
    const frame = Object.assign(new Box("", "root", null), { layers, isOpen: true });
    const arrows = gather([...new Set([...node.needs, ...node.neededBy])], ({ from, to }) => [from, to]);
    return new Scene(frame, room, arrows, (all) => all);
  }

  /**
   * @param {Box} frame The box around all that is shown.
   * @param {Size} room
   * @param {Arrow[]} arrows
   * @param {(arrows: Arrow[]) => Arrow[]} choose Gives those that are drawn while no box is in focus.
   */
  constructor(frame, room, arrows, choose) {
    measure(frame, room);
    this.frame = frame;
    this.shown = place(frame, 0, 0);
    this.arrows = arrows;
    this.routes = route(choose(arrows));
  }

  /** All arrows of one box.
   * @param {Box} box */
  routesOf(box) {
    const isOwn = (/** @type {Arrow} */ { from, to }) => from === box || to === box;
    const routes = this.#ownRoutes.get(box) ?? route(this.arrows.filter(isOwn));
    this.#ownRoutes.set(box, routes);
    return routes;
  }

  /** The innermost box at a point. An open one answers only at its heading.
   * @param {Point} point */
  boxAt({ x, y }) {
    const holds = (/** @type {Box} */ box) =>
      x >= box.x && x <= box.x + box.width && y >= box.y && y <= box.y + (box.isOpen ? HEADING_HEIGHT : box.height);
    return this.shown.findLast(holds);
  }

  /** How much is drawn, and what is left out. */
  describe() {
    const drawn = this.routes.map(({ arrow }) => arrow);
    const sizes = `${counted(this.shown.filter((box) => !box.isOpen).length, "box")}, ${counted(drawn.length, "arrow")}`;
    const hidden = totalWeight(this.arrows) - totalWeight(drawn);
    if (!hidden) return sizes;
    const framework = totalWeight(this.arrows.filter(({ to }) => to.kind === "framework"));
    const parts = [
      hidden > framework && counted(hidden - framework, "dependency").replace(" ", " lighter "),
      framework && `${counted(framework, "dependency")} on the framework`,
    ];
    return `${sizes}. Not drawn: ${parts.filter(Boolean).join(", ")}.`;
  }
}
