// Moves the camera by mouse, touch and keyboard.

/** @import { Point } from "viewer/geometry.js" */
/** @import { Box } from "viewer/graph.js" */
/** @import { Stage } from "viewer/stage.js" */

/** A pointer that moves less than this, in pixels, clicks and does not drag. */
const CLICK_SLOP = 6;
const KEY_STEP = 80;
const ZOOM_STEP = 1.4;

/** @type {Record<string, (stage: Stage) => void>} What a key does. The zoom buttons name a key too. */
const MOVES = {
  ArrowLeft: ({ camera }) => camera.pan({ x: KEY_STEP, y: 0 }),
  ArrowRight: ({ camera }) => camera.pan({ x: -KEY_STEP, y: 0 }),
  ArrowUp: ({ camera }) => camera.pan({ x: 0, y: KEY_STEP }),
  ArrowDown: ({ camera }) => camera.pan({ x: 0, y: -KEY_STEP }),
  "+": ({ camera }) => camera.zoom(ZOOM_STEP),
  "=": ({ camera }) => camera.zoom(ZOOM_STEP),
  "-": ({ camera }) => camera.zoom(1 / ZOOM_STEP),
  0: ({ camera, scene }) => scene && camera.fit(scene.frame),
};

/** Gives whether the key has a meaning.
 * @param {Stage} stage
 * @param {string} key */
export function moveByKey(stage, key) {
  const move = MOVES[key];
  if (!move) return false;
  stage.beginGlide();
  move(stage);
  return true;
}

export class Pointers {
  /** @type {Map<number, Point>} Those that are down. */ pressed = new Map();
  /** How far they have moved since the first went down. */
  travel = 0;

  /**
   * @param {Stage} stage
   * @param {(box: Box | undefined) => void} onClick
   */
  constructor(stage, onClick) {
    this.stage = stage;
    const { canvas } = stage;
    canvas.addEventListener("pointerdown", (event) => {
      this.travel = this.pressed.size ? CLICK_SLOP : 0;
      this.pressed.set(event.pointerId, pixelOf(event));
      canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener("pointermove", (event) => {
      if (this.pressed.has(event.pointerId)) this.drag(event);
      else this.hover(this.boxAt(event));
    });
    canvas.addEventListener("pointerup", (event) => {
      const isClick = this.pressed.delete(event.pointerId) && this.travel < CLICK_SLOP && event.button === 0;
      if (isClick) onClick(this.boxAt(event));
    });
    canvas.addEventListener("pointerleave", (event) => {
      this.pressed.delete(event.pointerId);
      this.hover(undefined);
    });
    canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      stage.camera.zoom(Math.exp(-event.deltaY * (event.ctrlKey || event.deltaMode ? 0.02 : 0.002)), pixelOf(event));
      stage.repaint();
    });
  }

  /** @param {MouseEvent} event */
  boxAt(event) {
    return this.stage.scene?.boxAt(this.stage.camera.pointAt(pixelOf(event)));
  }

  /** One pointer pans. With a second it pinches, and the scene stays under the one that rests.
   * @param {PointerEvent} event */
  drag(event) {
    const [before, now] = [/** @type {Point} */ (this.pressed.get(event.pointerId)), pixelOf(event)];
    const resting = [...this.pressed].find(([id]) => id !== event.pointerId)?.[1];
    this.pressed.set(event.pointerId, now);
    this.travel += distance(before, now);
    if (resting) this.stage.camera.zoom(distance(now, resting) / distance(before, resting), resting);
    else this.stage.camera.pan({ x: now.x - before.x, y: now.y - before.y });
    this.stage.repaint();
  }

  /** @param {Box | undefined} box */
  hover(box) {
    const { stage } = this;
    if (box === stage.hovered) return;
    stage.hovered = box;
    stage.canvas.title = box?.label ?? "";
    stage.canvas.style.cursor = box ? "pointer" : "grab";
    stage.repaint();
  }
}

/** @type {(event: MouseEvent) => Point} */
const pixelOf = (event) => ({ x: event.offsetX, y: event.offsetY });

/** @type {(a: Point, b: Point) => number} Never zero, as it divides. */
const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y) || 0.01;
