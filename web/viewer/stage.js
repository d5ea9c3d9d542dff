// The canvas: where the camera goes when the scene changes, and the glide that shows what moved.

import { Camera, READABLE_SCALE } from "viewer/camera.js";
import { areaBetween, centre } from "viewer/geometry.js";
import { Painter } from "viewer/paint.js";

/** @import { Area } from "viewer/geometry.js" */
/** @import { Box } from "viewer/graph.js" */
/** @import { Scene } from "viewer/scene.js" */
/** @typedef {{ scene: Scene, sight: Area, areas: Map<Box, Area>, time: number }} Snapshot */

const GLIDE_MILLISECONDS = 280;
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/** @type {(area: Area) => Area} */
const copy = ({ x, y, width, height }) => ({ x, y, width, height });

export class Stage {
  /** @type {Scene | undefined} */ scene;
  /** @type {Box | undefined} */ selected;
  /** @type {Box | undefined} */ hovered;
  /** @type {Set<Box> | undefined} What the search or the start-up button picks out. */ lit;
  /** @type {Snapshot | undefined} Where a running glide began. */ glide;
  #isPaintDue = false;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.canvas = canvas;
    this.camera = new Camera(canvas);
    this.painter = new Painter(canvas);
  }

  /** Call it before a change, and the canvas glides to the result. */
  beginGlide() {
    if (!this.scene) return;
    const areas = new Map(this.scene.shown.map((box) => [box, copy(box)]));
    this.glide = { scene: this.scene, sight: copy(this.camera), areas, time: performance.now() };
    this.repaint();
  }

  /** Shows the whole scene if that can be read, and else the selected box, or the scene's top. */
  focus() {
    if (!this.scene) return;
    this.camera.fit(this.scene.frame, READABLE_SCALE);
    if (this.selected) this.camera.centreOn(this.selected);
    this.camera.stayWithin(this.scene.frame);
  }

  /** Keeps a box that opened or closed where it was, as far as the canvas stays filled.
   * @param {Box} box */
  follow(box) {
    const { camera, scene } = this;
    const before = this.glide?.areas.get(box);
    const fits = scene && scene.frame.width <= camera.room.width && scene.frame.height <= camera.room.height;
    if (!scene || !before || fits) return this.focus();
    camera.x += centre(box).x - centre(before).x;
    camera.y += box.y - before.y;
    if (box.isOpen && box.width > camera.width) camera.fit(box, Math.min(camera.scale, READABLE_SCALE));
    camera.include(box);
    camera.stayWithin(scene.frame);
  }

  repaint() {
    if (this.#isPaintDue) return;
    this.#isPaintDue = true;
    requestAnimationFrame(() => {
      this.#isPaintDue = false;
      this.paint();
    });
  }

  paint() {
    const { scene, camera, glide, selected, lit } = this;
    if (!scene) return;
    const emphasis = { focus: this.hovered ?? selected, selected, lit };
    const elapsed = glide && !reducedMotion.matches ? (performance.now() - glide.time) / GLIDE_MILLISECONDS : 1;
    if (!glide || elapsed >= 1) {
      this.glide = undefined;
      return this.painter.paint(scene, camera, emphasis);
    }
    const share = 1 - (1 - elapsed) ** 3;
    const areaOf = (/** @type {Box} */ box) => {
      const origin = box.ancestry().find((other) => glide.areas.has(other));
      return areaBetween((origin && glide.areas.get(origin)) ?? box, box, share);
    };
    const sight = areaBetween(glide.sight, camera, share);
    this.painter.paint(scene, sight, emphasis, glide.scene === scene ? undefined : areaOf);
    this.repaint();
  }
}
