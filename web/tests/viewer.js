import assert from "node:assert/strict";
import { test } from "node:test";
import { awkwardProject, FILE, koinlint, kotlin, open, project, QUALIFIER, SAMPLE } from "./product.js";

/** @import { Page } from "playwright-core" */

const view = (/** @type {string} */ folder) => open(koinlint(folder, "graph", "--format", "html"));
const status = (/** @type {Page} */ page) => page.innerText("#status");

/** Puts the best match into the middle of the canvas.
 * @param {Page} page
 * @param {string} text */
async function goTo(page, text) {
  await page.fill("#search", text);
  await page.press("#search", "Enter");
}

/** @param {Page} page
 * @param {string} title */
function listed(page, title) {
  return page.locator(`section:has(h3:has-text("${title} (")) .name`).allTextContents();
}

/** The main thread's processor time, from the whole graph down to single boxes.
 * @param {Page} page */
async function millisecondsPerFrame(page) {
  const [frames, session] = [60, await page.context().newCDPSession(page)];
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  const spent = async () =>
    (await session.send("Performance.getMetrics")).metrics.find((it) => it.name === "TaskDuration")?.value ??
    Number.NaN;
  const before = await spent();
  await page.evaluate(async (count) => {
    for (let frame = 0; frame < count; frame++) {
      const turn = new WheelEvent("wheel", { deltaY: -35, clientX: 500, clientY: 400 });
      document.getElementById("canvas")?.dispatchEvent(turn);
      await new Promise(requestAnimationFrame);
    }
  }, frames);
  return (((await spent()) - before) * 1000) / frames;
}

test("a search finds a definition, and a click shows its providers, consumers and source", async () => {
  const { page, errors } = await view(SAMPLE);
  await page.fill("#search", "cart");
  assert.deepEqual(await listed(page, "Matches"), ["CartScreen", "CartPresenter"]);
  await goTo(page, "CartPresenter");
  await page.keyboard.press("Escape");
  assert.equal(await page.innerText("h2"), ":app");

  await page.click("#canvas");
  assert.equal(await page.innerText("h2"), "CartPresenter");
  assert.deepEqual(await listed(page, "Needs"), ["Basket", "Checkout"]);
  assert.deepEqual(await listed(page, "Needed by"), ["CartScreen"]);
  assert.match(await page.innerText("mark"), /factoryOf\(::CartPresenter\)/);
  await page.click(".entry.error");
  assert.match(await page.innerText(".finding"), /nothing provides Prices/);
  await page.click("#neighbours");
  assert.equal(await status(page), "3 boxes, 2 arrows");
  assert.deepEqual(errors, []);
});

test("the buttons and a click fold and unfold", async () => {
  const { page } = await view(SAMPLE);
  assert.equal(await status(page), "7 boxes, 5 arrows");
  await page.click("text=Modules");
  assert.equal(await status(page), "3 boxes, 1 arrow");
  await goTo(page, "pricingModule");
  await page.click("#canvas");
  assert.equal(await status(page), "4 boxes, 2 arrows");
  // The box opened downwards, so its heading is now just above the middle.
  const area = await page.locator("#canvas").boundingBox();
  await page.click("#canvas", { position: { x: (area?.width ?? 0) / 2, y: (area?.height ?? 0) / 2 - 12 } });
  assert.equal(await status(page), "3 boxes, 1 arrow");
});

test("cycles and eager singles are told, and awkward names stay text", async () => {
  const { page, errors } = await view(awkwardProject());
  await page.click("#startup");
  assert.deepEqual(await listed(page, "Built at start-up"), ["Clock"]);
  await goTo(page, "Hen");
  assert.match(await page.innerText("#panel"), /on a cycle/);
  await goTo(page, "Farm");
  assert.equal(await page.textContent(".place"), `${FILE}:10`);
  await page.click(".entry.error");
  assert.equal(await page.textContent("#panel code"), `Feed @${QUALIFIER}`);
  assert.deepEqual([await page.locator("#x").count(), errors], [0, []]);
});

test("each application has its own graph", async () => {
  const start = (/** @type {string} */ name) =>
    kotlin(`class ${name}\nfun main() { startKoin { modules(module { single { ${name}() } }) } }`);
  const { page } = await view(
    project({ "a/A.kt": `package a\n${start("Apple")}`, "b/B.kt": `package b\n${start("Pear")}` }),
  );
  await page.fill("#search", "Pear");
  assert.deepEqual(await listed(page, "Matches"), []);
  await page.selectOption("#application", { index: 1 });
  assert.deepEqual(await listed(page, "Matches"), ["Pear"]);
});

test("5,000 definitions open on an overview, and can all be shown", async (context) => {
  const upTo = (/** @type {number} */ count) => [...Array(count).keys()];
  const needs = (/** @type {number} */ id) => [id - 1, id - 7, id >> 1].filter((other) => other >= 0 && other < id);
  const file = (/** @type {number} */ number) => {
    const ids = upTo(25).map((offset) => number * 25 + offset);
    const classes = ids.map((id) => `class C${id}(${needs(id).map((other, at) => `p${at}: C${other}`)})\n`);
    const singles = ids.map((id) => `single { C${id}(${needs(id).map(() => "get()")}) }\n`);
    return [`M${number}.kt`, kotlin(`${classes.join("")}val m${number} = module {\n${singles.join("")}}`)];
  };
  const main = kotlin(`fun main() { startKoin { modules(${upTo(200).map((number) => `m${number}`)}) } }`);
  const { page, errors } = await view(project({ ...Object.fromEntries(upTo(200).map(file)), "Main.kt": main }));
  assert.ok(Number.parseInt(await status(page), 10) <= 36);
  await page.click("text=Definitions");
  assert.match(await status(page), /^5,000 boxes/);
  context.diagnostic(`zooming in takes ${(await millisecondsPerFrame(page)).toFixed(1)} ms of processor time a frame`);
  await goTo(page, "C4321");
  assert.deepEqual((await listed(page, "Needs")).sort(), ["C2160", "C4314", "C4320"]);
  assert.deepEqual(errors, []);
});
