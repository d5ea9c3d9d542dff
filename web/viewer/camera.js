// The part of the scene that the canvas shows.

/** @import { Area } from "viewer/scene.js" */

const MARGIN = 36;

export class Camera {
  /** The point of the scene at the canvas's top left corner. */
  x = 0;
  y = 0;
  scale = 1;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.canvas = canvas;
  }

  get width() {
    return this.canvas.clientWidth / this.scale;
  }

  get height() {
    return this.canvas.clientHeight / this.scale;
  }

  /** @param {MouseEvent} event */
  pointAt(event) {
    return { x: this.x + event.offsetX / this.scale, y: this.y + event.offsetY / this.scale };
  }

  /**
   * @param {Area} area
   * @param {number} [largest]
   */
  fit(area, largest = 1.3) {
    const { clientWidth, clientHeight } = this.canvas;
    const scale = Math.min((clientWidth - MARGIN) / area.width, (clientHeight - MARGIN) / area.height, largest);
    this.scale = Math.max(scale, 0.005);
    this.x = area.x + (area.width - this.width) / 2;
    this.y = area.y + (area.height - this.height) / 2;
  }

  /** @param {Area} area */
  holds({ x, y, width, height }) {
    return x >= this.x && y >= this.y && x + width <= this.x + this.width && y + height <= this.y + this.height;
  }

  /** Keeps the point under the pointer where it is.
   * @param {WheelEvent} event */
  zoom(event) {
    const { x, y } = this.pointAt(event);
    const speed = event.ctrlKey || event.deltaMode ? 0.02 : 0.002;
    this.scale = Math.min(3, Math.max(0.005, this.scale * Math.exp(-event.deltaY * speed)));
    this.x = x - event.offsetX / this.scale;
    this.y = y - event.offsetY / this.scale;
  }
}
