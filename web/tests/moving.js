// The address, the camera and the keyboard.

import assert from "node:assert/strict";
import { test } from "node:test";
import { layeredProject, twoApplications } from "./projects.js";
import { boxNamed, clickBox, drawing, goTo, isInSight, listed, PHONE, status, view } from "./screen.js";

/** @import { Page } from "playwright-core" */

const layered = layeredProject();

/** @param {Page} page */
async function isAllInSight(page) {
  const drawn = await drawing(page);
  return drawn.boxes.every((box) => isInSight(drawn, box));
}

test("the picker and the graph agree after Back and Forward, also from another page", async () => {
  const { page } = await view(twoApplications());
  const shown = async () => {
    const labels = (await drawing(page)).boxes.map((box) => box.label);
    return [await page.inputValue("#application"), labels.find((label) => ["Apple", "Pear"].includes(label))];
  };
  await page.selectOption("#application", ":pear");
  await page.goBack();
  assert.deepEqual(await shown(), [":apple", "Apple"]);
  await page.goForward();
  assert.deepEqual(await shown(), [":pear", "Pear"]);
  await page.goto("about:blank");
  await page.goBack();
  assert.deepEqual(await shown(), [":pear", "Pear"]);
});

test("the address holds the application, the folding and the selection", async () => {
  const { page, errors } = await view(layered);
  await page.click("#projects");
  await clickBox(page, ":data:p1");
  await goTo(page, "Core2N1");
  const shown = async () => [await page.innerText("#panel"), (await drawing(page)).boxes];
  const [address, before] = [page.url(), await shown()];
  await page.reload();
  assert.deepEqual(await shown(), before);
  await page.goto("about:blank");
  await page.goto(address);
  assert.deepEqual(await shown(), before);

  await page.goto(address.replace("box=Core2N1", "box=Gone"));
  assert.equal(await status(page), "This page has no “Gone”.");
  assert.deepEqual(errors, []);
});

test("a click on the canvas keeps a walk, and Back retraces it", async () => {
  const { page } = await view(layered);
  await goTo(page, "Services0N0");
  await page.click("#neighbours");
  await clickBox(page, "Data0N0");
  const walked = await drawing(page);
  await page.click("#canvas", { position: { x: 3, y: 3 } });
  assert.deepEqual([await page.innerText("h2"), await drawing(page)], ["Data0N0", walked]);
  await page.goBack();
  assert.deepEqual([await page.innerText("h2"), await status(page)], ["Services0N0", "5 boxes, 4 arrows"]);
});

test("boxes glide when one opens, and folding brings the graph back in sight", async () => {
  const { page } = await view(layered);
  await page.click("#projects");
  const { x, y } = boxNamed(await drawing(page), ":wiring");
  // The clock stands still, so that a slow machine sees the same frames.
  const heights = await page.evaluateHandle(async () => {
    const { stage } = await import("viewer/main.js");
    const [seen, paintFrame, start] = [new Set(), stage.painter.paintFrame.bind(stage.painter), performance.now()];
    let frames = 0;
    performance.now = () => start + 40 * frames++;
    stage.painter.paintFrame = (area, isSelected) => {
      if (isSelected) seen.add(area.height);
      paintFrame(area, isSelected);
    };
    return seen;
  });
  await page.click("#canvas", { position: { x: x + 9, y: y + 9 } });
  await drawing(page);
  assert.ok((await heights.evaluate((seen) => seen.size)) > 3);

  await page.click("#overview");
  for (const label of ["Core2N3", "Core3N3", "Core4N3", "Core0N3"]) await goTo(page, label);
  for (const key of ["+", "+", "ArrowLeft"]) await page.press("#canvas", key);
  assert.ok(!(await isAllInSight(page)));
  await goTo(page, ":core");
  await clickBox(page, ":core");
  assert.ok(await isAllInSight(page));
});

test("resizing fits the graph again", async () => {
  const { page } = await view(layered);
  await page.setViewportSize({ width: 900, height: 640 });
  await page.waitForFunction(() => document.querySelector("canvas")?.width === 576);
  assert.ok(await isAllInSight(page));
});

test("the keyboard pans, zooms, fits and reaches the matches", async () => {
  const { page } = await view(layered);
  const start = await drawing(page);
  await page.keyboard.press("ArrowRight");
  assert.equal(Math.round(boxNamed(start, ":app").x - boxNamed(await drawing(page), ":app").x), 80);
  await page.keyboard.press("+");
  assert.ok((await drawing(page)).scale > start.scale * 1.3);
  await page.keyboard.press("0");
  assert.ok(await isAllInSight(page));

  await page.keyboard.type("/Data1N");
  const matches = await listed(page, "Matches");
  for (const key of ["ArrowDown", "ArrowDown", "ArrowDown", "ArrowUp", "Enter"]) await page.keyboard.press(key);
  assert.equal(await page.innerText("h2"), matches[1]);
});

test("a phone zooms by pinch and by button", async () => {
  const { page } = await view(layered, PHONE);
  const [{ scale }, session] = [await drawing(page), await page.context().newCDPSession(page)];
  const fingers = (/** @type {number} */ apart) => [-1, 1].map((side, id) => ({ x: 195 + side * apart, y: 300, id }));
  await session.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: fingers(40) });
  await session.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: fingers(80) });
  await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  const pinched = (await drawing(page)).scale;
  assert.equal((pinched / scale).toFixed(1), "2.0");
  await page.tap("[aria-label='Zoom out']");
  assert.ok((await drawing(page)).scale < pinched * 0.8);
});
