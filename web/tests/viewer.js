import assert from "node:assert/strict";
import { test } from "node:test";
import { awkwardProject, FILE, kotlin, project, QUALIFIER, SAMPLE } from "./product.js";
import { layeredProject, twoApplications, upTo } from "./projects.js";
import { clickBox, drawing, goTo, listed, status, view } from "./screen.js";

/** @import { Page } from "playwright-core" */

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

  await clickBox(page, "CartPresenter");
  assert.equal(await page.innerText("h2"), "CartPresenter");
  assert.deepEqual(await listed(page, "Needs"), ["Basket", "Checkout"]);
  assert.deepEqual(await listed(page, "Needed by"), ["CartScreen"]);
  assert.match(await page.innerText("pre"), /factoryOf\(::CartPresenter\)/);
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
  await clickBox(page, "pricingModule");
  assert.equal(await status(page), "4 boxes, 2 arrows");
  await clickBox(page, "pricingModule");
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

test("each application has its own graph, and the picker marks those with errors", async () => {
  const { page } = await view(twoApplications());
  assert.deepEqual(await page.locator("option").allTextContents(), [":apple", "✖ 1 error · :pear"]);
  await page.fill("#search", "Pear");
  assert.deepEqual(await listed(page, "Matches"), []);
  await page.selectOption("#application", ":pear");
  assert.ok((await listed(page, "Matches")).includes("Pear"));
});

test("a class that injects is one box, and nested classes are told apart", async () => {
  const { page } = await view(layeredProject());
  await page.fill("#search", "SearchScreen");
  assert.deepEqual(await listed(page, "Matches"), ["SearchScreen"]);
  await goTo(page, "SearchScreen");
  assert.equal((await listed(page, "Needs")).length, 13);
  await page.fill("#search", "Factory");
  assert.deepEqual((await listed(page, "Matches")).sort(), ["Chat.Factory", "Mail.Factory"]);
});

test("a search finds implementation classes and file names", async () => {
  const { page } = await view(layeredProject());
  await page.fill("#search", "SqlJournal");
  assert.deepEqual(await listed(page, "Matches"), ["Journal"]);
  await page.fill("#search", "Screens.kt");
  assert.ok((await listed(page, "Matches")).includes("SearchScreen"));
});

test("a project's and a module's panels list their needs and consumers", async () => {
  const { page } = await view(SAMPLE);
  await goTo(page, ":checkout");
  assert.deepEqual(await listed(page, "Needed by"), [":app"]);
  await goTo(page, "checkoutModule");
  assert.deepEqual(await listed(page, "Needed by"), ["Call sites"]);
  const layered = (await view(layeredProject())).page;
  await goTo(layered, "services0Module");
  assert.deepEqual((await listed(layered, "Needs")).sort(), ["From the framework", "core0Module", "data0Module"]);
  assert.match(await layered.innerText("#panel"), /4 dependencies on Data0N0, Data0N1/);
});

test("5,000 definitions open on an overview, and can all be shown", async (context) => {
  const needs = (/** @type {number} */ id) => [id - 1, id - 7, id >> 1].filter((other) => other >= 0 && other < id);
  const file = (/** @type {number} */ number) => {
    const ids = upTo(25).map((offset) => number * 25 + offset);
    const classes = ids.map((id) => `class C${id}(${needs(id).map((other, at) => `p${at}: C${other}`)})\n`);
    const singles = ids.map((id) => `single { C${id}(${needs(id).map(() => "get()")}) }\n`);
    return [`M${number}.kt`, kotlin(`${classes.join("")}val m${number} = module {\n${singles.join("")}}`)];
  };
  const main = kotlin(`fun main() { startKoin { modules(${upTo(200).map((number) => `m${number}`)}) } }`);
  const { page, errors } = await view(project({ ...Object.fromEntries(upTo(200).map(file)), "Main.kt": main }));
  assert.ok(Number.parseInt(await status(page), 10) <= 40);
  await page.click("text=Definitions");
  assert.match(await status(page), /^5,000 boxes/);
  await page.click("text=Fit");
  await drawing(page);
  context.diagnostic(`zooming in takes ${(await millisecondsPerFrame(page)).toFixed(1)} ms of processor time a frame`);
  await page.fill("#search", "C4");
  assert.equal((await listed(page, "Matches")).length, 1111);
  await goTo(page, "C4321");
  assert.deepEqual((await listed(page, "Needs")).sort(), ["C2160", "C4314", "C4320"]);
  assert.deepEqual(errors, []);
});
