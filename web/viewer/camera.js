// The part of the scene that the canvas shows.

import { centre, clamp } from "viewer/geometry.js";

/** @import { Area, Point } from "viewer/geometry.js" */

/** Labels are 12 px high at this scale. */
export const READABLE_SCALE = 12 / 13;
const LARGEST_FITTED_SCALE = 1.25;
const [LEAST_SCALE, MOST_SCALE] = [0.005, 3];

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

  /** How much of a scene the canvas can show readably. */
  get room() {
    return { width: this.canvas.clientWidth / READABLE_SCALE, height: this.canvas.clientHeight / READABLE_SCALE };
  }

  /** @param {Point} pixel Of the canvas. */
  pointAt(pixel) {
    return { x: this.x + pixel.x / this.scale, y: this.y + pixel.y / this.scale };
  }

  /** Shows all of an area, or its top if that would take less than the least scale.
   * @param {Area} area
   * @param {number} [leastScale] */
  fit(area, leastScale = LEAST_SCALE) {
    const whole = Math.min(this.canvas.clientWidth / area.width, this.canvas.clientHeight / area.height);
    this.scale = clamp(whole, leastScale, LARGEST_FITTED_SCALE);
    this.centreOn(area);
  }

  /** @param {Area} area */
  centreOn(area) {
    this.x = centre(area).x - this.width / 2;
    this.y = Math.min(area.y, centre(area).y - this.height / 2);
  }

  /** Moves no further than it must to show an area, or the top left of one that is too large.
   * @param {Area} area */
  include({ x, y, width, height }) {
    this.x = Math.min(x, Math.max(this.x, x + width - this.width));
    this.y = Math.min(y, Math.max(this.y, y + height - this.height));
  }

  /** Shows no more of what lies outside of an area than it must.
   * @param {Area} area */
  stayWithin({ x, y, width, height }) {
    const [spareWidth, spareHeight] = [width - this.width, height - this.height];
    this.x = spareWidth < 0 ? x + spareWidth / 2 : clamp(this.x, x, x + spareWidth);
    this.y = spareHeight < 0 ? y + spareHeight / 2 : clamp(this.y, y, y + spareHeight);
  }

  /** @param {Point} pixels How far the scene moves on the canvas. */
  pan(pixels) {
    this.x -= pixels.x / this.scale;
    this.y -= pixels.y / this.scale;
  }

  /**
   * @param {number} factor
   * @param {Point} [pixel] What is there stays there.
   */
  zoom(factor, pixel = { x: this.canvas.clientWidth / 2, y: this.canvas.clientHeight / 2 }) {
    const { x, y } = this.pointAt(pixel);
    this.scale = clamp(this.scale * factor, LEAST_SCALE, MOST_SCALE);
    this.x = x - pixel.x / this.scale;
    this.y = y - pixel.y / this.scale;
  }
}
