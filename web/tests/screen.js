// Works the viewer as a user does, and reads what its canvas shows.

import assert from "node:assert/strict";
import { koinlint, open } from "./product.js";

/** @import { BrowserContextOptions, Page } from "playwright-core" */
/** @import { Area } from "viewer/geometry.js" */

export const PHONE = { viewport: { width: 390, height: 760 }, hasTouch: true, isMobile: true };

/** @type {(folder: string, options?: BrowserContextOptions) => ReturnType<typeof open>} */
export const view = (folder, options) => open(koinlint(folder, "graph", "--format", "html"), options);

/** @type {(page: Page) => Promise<string>} */
export const status = (page) => page.innerText("#status");

/** @type {(page: Page, title: string) => Promise<string[]>} */
export const listed = (page, title) =>
  page.locator(`details:has(> summary:has-text("${title} (")) .name`).allTextContents();

/** Selects the best match.
 * @type {(page: Page, text: string) => Promise<void>} */
export async function goTo(page, text) {
  await page.fill("#search", text);
  await page.press("#search", "Enter");
}

/** The boxes and arrows in the canvas's pixels, once they have come to rest.
 * @param {Page} page */
export function drawing(page) {
  return page.evaluate(async () => {
    const [{ stage }, { pointOn }] = await Promise.all([import("viewer/main.js"), import("viewer/routing.js")]);
    do await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    while (stage.glide);
    const { camera, canvas, scene } = stage;
    const { scale } = camera;
    const pixel = (/** @type {{ x: number, y: number }} */ { x, y }) => ({
      x: (x - camera.x) * scale,
      y: (y - camera.y) * scale,
    });
    const boxes = (scene?.shown ?? []).map((box) => {
      return {
        label: box.label,
        isOpen: box.isOpen,
        ...pixel(box),
        width: box.width * scale,
        height: box.height * scale,
      };
    });
    const routes = [...(scene?.routes ?? []), ...((stage.selected && scene?.routesOf(stage.selected)) ?? [])];
    const arrows = routes.map(({ arrow: { from, to, dependencies }, start, turns, end }) => {
      const bends = turns.flatMap((turn) => [...Array(21).keys()].map((step) => pointOn(turn, step / 20)));
      return {
        name: `${from.label} → ${to.label}`,
        weight: dependencies.length,
        mark: dependencies[0]?.mark,
        points: [start, ...bends, end].map(pixel),
      };
    });
    return { boxes, arrows, scale, width: canvas.clientWidth, height: canvas.clientHeight };
  });
}

/** @typedef {Awaited<ReturnType<typeof drawing>>} Drawing */

/** @type {(drawing: Drawing, label: string) => Drawing["boxes"][number]} */
export const boxNamed = ({ boxes }, label) =>
  boxes.find((box) => box.label === label) ?? assert.fail(`no ${label} among ${boxes.map((box) => box.label)}`);

/** @type {(drawing: Drawing, area: Area) => boolean} */
export const isInSight = (canvas, { x, y, width, height }) =>
  x > -1 && y > -1 && x + width < canvas.width + 1 && y + height < canvas.height + 1;

/** @type {(page: Page, label: string) => Promise<void>} */
export async function clickBox(page, label) {
  const { x, y, width } = boxNamed(await drawing(page), label);
  await page.click("#canvas", { position: { x: x + width / 2, y: y + 5 } });
}

/** The texts that the next frame paints, with their sizes in pixels.
 * @param {Page} page */
export async function paintedTexts(page) {
  await drawing(page);
  return page.evaluate(async () => {
    const { stage } = await import("viewer/main.js");
    const { context } = stage.painter;
    /** @type {{ text: string, size: number }[]} */
    const texts = [];
    context.fillText = (text) => {
      texts.push({ text, size: Number(context.font.match(/(\d+)px/)?.[1]) * context.getTransform().a });
    };
    stage.paint();
    Reflect.deleteProperty(context, "fillText");
    return texts;
  });
}
