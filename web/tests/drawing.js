// What the viewer draws.

import assert from "node:assert/strict";
import { test } from "node:test";
import { awkwardProject } from "./product.js";
import { layeredProject } from "./projects.js";
import { boxNamed, drawing, goTo, isInSight, PHONE, paintedTexts, status, view } from "./screen.js";

/** @import { Drawing } from "./screen.js" */

const layered = layeredProject();

/** @param {Drawing} drawn */
function arrowsBehindBoxes({ arrows, boxes }) {
  assert.ok(arrows.length > 0);
  const closed = boxes.filter((box) => !box.isOpen);
  return arrows.flatMap(({ name, points }) => {
    const crossed = closed.filter(({ x, y, width, height }) =>
      points.some((a, index) => {
        const b = points[index + 1] ?? a;
        const meetsAcross = Math.max(a.x, b.x) > x + 0.1 && Math.min(a.x, b.x) < x + width - 0.1;
        return meetsAcross && Math.max(a.y, b.y) > y + 0.1 && Math.min(a.y, b.y) < y + height - 0.1;
      }),
    );
    return crossed.map((box) => `${name} runs behind ${box.label}`);
  });
}

test("the overview has the application on top, the build's layers below it, and the framework apart", async () => {
  const { page } = await view(layered);
  const drawn = await drawing(page);
  const order = [":app", ":services", ":data", ":core", "From the framework"];
  assert.deepEqual(
    order.toSorted((a, b) => boxNamed(drawn, a).y - boxNamed(drawn, b).y),
    order,
  );
  assert.ok(boxNamed(drawn, ":wiring").y < boxNamed(drawn, ":core").y);

  const weights = Object.fromEntries(drawn.arrows.map(({ name, weight }) => [name, weight]));
  assert.deepEqual(weights, {
    ":app → :services": 5,
    ":app → :data": 8,
    ":services → :data": 20,
    ":services → :core": 20,
    ":data → :core": 20,
    ":core → :wiring": 20,
  });
  const numbers = (await paintedTexts(page)).map(({ text }) => text).filter((text) => /^\d+$/.test(text));
  assert.deepEqual(numbers, ["20", "20", "20", "20", "8", "5"]);
  assert.match(await status(page), /Not drawn: 60 dependencies on the framework\./);
});

for (const [name, options] of Object.entries({ wide: undefined, narrow: PHONE })) {
  test(`no arrow runs behind a box in a ${name} window`, async () => {
    const { page } = await view(layered, options);
    for (const level of ["#overview", "#projects", "#modules", "#definitions"]) {
      await page.click(level);
      assert.deepEqual(arrowsBehindBoxes(await drawing(page)), [], level);
    }
    await goTo(page, "Context");
    assert.deepEqual(arrowsBehindBoxes(await drawing(page)), []);
    await page.click("#neighbours");
    for (const label of ["SearchScreen", "Journal", "Data1N1"]) {
      await goTo(page, label);
      assert.deepEqual(arrowsBehindBoxes(await drawing(page)), [], label);
    }
    const cyclic = await view(awkwardProject(), options);
    assert.deepEqual(arrowsBehindBoxes(await drawing(cyclic.page)), []);
  });

  test(`the overview's labels can be read in a ${name} window`, async () => {
    const { page } = await view(layered, options);
    const labels = (await paintedTexts(page)).filter(({ text }) => /^[+−] /.test(text));
    assert.ok(labels.length >= 5 && labels.every(({ size }) => size >= 11.99), JSON.stringify(labels));
    const drawn = await drawing(page);
    assert.ok(isInSight(drawn, boxNamed(drawn, ":app")));
  });
}

test("on a phone the panel has the whole width, and shows whole lines of code", async () => {
  const { page } = await view(layered, PHONE);
  await goTo(page, "Journal");
  assert.equal((await page.locator("#panel").boundingBox())?.width, 390);
  assert.match(await page.innerText("pre"), /single \{ Chat\.Factory\(\) \}/);
  for (const selector of ["pre", "html", "#modes"]) {
    assert.ok(await page.locator(selector).evaluate((it) => it.scrollWidth <= it.clientWidth), selector);
  }
});
