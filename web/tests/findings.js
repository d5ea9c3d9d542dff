// The viewer has exactly the findings of `check`.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { test } from "node:test";
import { FIXTURES, koinlint, open, project, saved } from "./product.js";
import { twoApplications } from "./projects.js";
import { listed, view } from "./screen.js";

/** @import { Page } from "playwright-core" */
/** @import { Finding } from "../viewer/data.js" */

/** Each folder with a build script, and each other Kotlin file.
 * @type {(folder: string) => string[]} */
function fixturesIn(folder) {
  const entries = readdirSync(folder, { withFileTypes: true });
  if (entries.some(({ name }) => /^((settings|build)\.gradle(\.kts)?|pom\.xml)$/.test(name))) return [folder];
  return entries.flatMap((entry) => {
    if (entry.isDirectory()) return fixturesIn(join(folder, entry.name));
    return entry.name.endsWith(".kt") ? [join(folder, entry.name)] : [];
  });
}

/** A fixture as real files, with the flags that its comments ask for.
 * @param {string} path */
function laidOut(path) {
  if (!path.endsWith(".kt")) return { folder: path, flags: [] };
  const text = readFileSync(path, "utf8");
  const parts = [basename(path), ...text.split(/^\/\/ FILE: (.*)\r?\n/m)];
  const files = parts.flatMap((name, index) => (index % 2 ? [] : [[name.trim(), parts[index + 1]]]));
  const directives = [...text.matchAll(/^\/\/ (enable|disable|module): (.*)/gm)];
  const flags = directives.map(([, name, value]) => `--${name}=${value?.replaceAll(" ", "")}`);
  return { folder: project(Object.fromEntries(files)), flags };
}

/** Clicks each finding of the summary, and gives the text of what opens.
 * @param {Page} page */
function findingCards(page) {
  return page.evaluate(() => {
    const entries = () =>
      [...document.querySelectorAll("#panel details")]
        .filter((list) => list.firstChild?.textContent?.startsWith("Findings"))
        .flatMap((list) => [...list.querySelectorAll("button")]);
    return entries().map((entry) => {
      entry.click();
      return document.querySelector("article")?.textContent ?? "";
    });
  });
}

/** @param {Finding} finding */
function wordsOf({ severity, check, message, file, line, chain, notes, help, related }) {
  const places = related.flatMap((place) => [place.message, `${place.file}:${place.line}`]);
  const words = [
    `${severity} · ${check}${message}${file}:${line}`,
    chain?.names.join(" → "),
    help,
    ...notes,
    ...places,
  ];
  return words.map((text) => text?.replaceAll("`", "") ?? "");
}

test("the viewer shows the findings of check on every fixture", async (context) => {
  const { page, errors } = await open("<!doctype html>", { reducedMotion: "reduce" });
  const fixtures = fixturesIn(FIXTURES);
  let total = 0;
  for (const fixture of fixtures) {
    const [name, { folder, flags }] = [relative(FIXTURES, fixture), laidOut(fixture)];
    /** @type {Finding[]} */
    const findings = JSON.parse(koinlint(folder, "check", "--format=json", ...flags)).findings;
    try {
      await page.goto(saved(koinlint(folder, "graph", "--format=html", ...flags)));
    } catch (error) {
      if (findings.length || !String(error).includes("anything to draw")) throw error;
      continue;
    }
    const cards = await findingCards(page);
    assert.equal(cards.length, findings.length, name);
    for (const finding of findings) {
      const position = cards.findIndex((card) => wordsOf(finding).every((words) => card.includes(words)));
      assert.ok(position >= 0, `${name}: ${finding.message}`);
      cards.splice(position, 1);
    }
    assert.deepEqual(errors, [], name);
    total += findings.length;
  }
  assert.ok(fixtures.length > 100 && total > 100);
  context.diagnostic(`${total} findings on ${fixtures.length} fixtures`);
});

test("a finding of another application leads there, and has an address", async () => {
  const { page } = await view(twoApplications());
  assert.deepEqual(await listed(page, "Findings"), []);
  await page.click("text=Findings in other applications (1)");
  await page.click(".entry.error");
  await page.reload();
  assert.deepEqual([await page.inputValue("#application"), await listed(page, "Found in")], [":pear", ["Pear"]]);
  assert.equal(await page.innerText("article mark"), "get()");
});
