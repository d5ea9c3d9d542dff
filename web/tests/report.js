// `check --format html`.

import assert from "node:assert/strict";
import { test } from "node:test";
import { awkwardProject, koinlint, kotlin, open, project, QUALIFIER } from "./product.js";
import { upTo } from "./projects.js";

/** @import { Page } from "playwright-core" */

/** 150 errors in one application, and an error and a warning in another. */
function faultyProject() {
  const classes = upTo(150).map((n) => `class Part${n}; class Tool${n}(val part: Part${n})\n`);
  const singles = upTo(150).map((n) => `single { Tool${n}(get()) }\n`);
  const start = (/** @type {string} */ body) => `fun main() { startKoin { modules(module {\n${body}}) } }`;
  const cycle = "single { Hen(get()) }\nsingle { Egg(get()) }\nsingle<Any> { 1 }\nsingle<Any> { 2 }\n";
  return project({
    "Shed.kt": `package shed\n${kotlin(classes.join("") + start(singles.join("")))}`,
    "Farm.kt": `package farm\n${kotlin(`class Hen(val egg: Egg); class Egg(val hen: Hen)\n${start(cycle)}`)}`,
  });
}

const report = koinlint(faultyProject(), "check", "--format", "html");
const shown = (/** @type {Page} */ page) => page.locator(".finding:visible").count();

test("the report counts and filters by severity, check and application, with no script", async () => {
  const { page } = await open(report, { javaScriptEnabled: false });
  const choices = (/** @type {string} */ title) => page.locator(`fieldset:has-text("${title}") label`);
  assert.deepEqual(await choices("Severity").allTextContents(), ["All 152", "error 151", "warning 1"]);
  assert.equal(await shown(page), 152);
  assert.ok(((await page.locator("main").boundingBox())?.height ?? Number.NaN) < 7000);

  await choices("Check").getByText("dependency-cycle").click();
  assert.equal(await shown(page), 1);
  await choices("Check").getByText("All").click();
  await choices("Application").getByText("Farm").click();
  assert.equal(await shown(page), 2);
  await choices("Severity").getByText("warning").click();
  assert.match(await page.innerText(".finding:visible"), /a second definition/);
});

test("a finding has a link that opens it, and leads to its check's page", async () => {
  const { page } = await open(report);
  const finding = page.locator(".finding:has-text('Part77')");
  await finding.locator("h2").click();
  await finding.getByText("Link to this finding").click();
  const address = page.url();
  await page.goto("about:blank");
  await page.goto(address);
  assert.match(await page.innerText(".finding[open] > div > pre"), /single \{ Tool77\(get\(\)\) \}/);

  await finding.getByText("missing-binding").click();
  assert.equal(await page.innerText(".manual[open] h1"), "missing-binding");
  assert.ok(await page.locator(".manual[open] pre").first().isVisible());
});

test("the report shows names and code as text", async () => {
  const { page, errors } = await open(koinlint(awkwardProject(), "check", "--format", "html"));
  assert.equal(await page.locator(".finding[open]").count(), 2);
  assert.ok((await page.locator(".finding h2").last().textContent())?.includes(QUALIFIER.replaceAll("`", "")));
  assert.deepEqual([await page.locator("#x, script").count(), errors], [0, []]);
});

test("a custom check's page stays text", async () => {
  const folder = project({
    "Main.kt": kotlin("class Clock\nfun main() { startKoin { modules(module { single { Clock() } }) } }"),
    ".koinlint/rules/no-singles.dl": `/// Singles are banned.
      @check(severity = "error", at = it, message = "a single")
      .decl banned(it: Definition)
      banned(it) :- definition(it, "single").`,
    ".koinlint/rules/no-singles.md": '# No singles\n\n<b id="x">Never</b> [a](javascript:alert(1)) ![b](b.png)',
  });
  const { page, errors } = await open(koinlint(folder, "check", "--format", "html"));
  assert.equal(await page.textContent(".manual p"), '<b id="x">Never</b> a b');
  assert.deepEqual([await page.locator("#x, img, .manual a").count(), errors], [0, []]);
});
