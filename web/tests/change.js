// `diff --format html`.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { koinlint, kotlin, open, project } from "./product.js";
import { drawing, listed, paintedTexts } from "./screen.js";

const CLASSES = `interface Store; class Disk : Store; class Cloud : Store; class Clock; class Fax; class Mail; class Pin
  class Cart(val store: Store); class Till(val sender: Any); class Lock(val pin: Pin)`;

/** @param {string[]} modules The bodies of the modules that the application loads. */
function shop(...modules) {
  const list = modules.map((body) => `module {\n${body.replaceAll("; ", "\n")}\n}`);
  return kotlin(`${CLASSES}\nfun main() { startKoin { modules(${list}) } }`);
}

/** The page for an edit of a committed file.
 * @type {(before: string, after: string) => ReturnType<typeof open>} */
function viewChange(before, after) {
  const folder = project({ "Shop.kt": before });
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
  for (const words of [["init"], ["add", "."], [...identity, "commit", "-m", "Start"]]) {
    execFileSync("git", words, { cwd: folder, stdio: "ignore" });
  }
  writeFileSync(join(folder, "Shop.kt"), after);
  return open(koinlint(folder, "diff", "HEAD", "--format", "html"));
}

const LASTING = "single { Clock() }; single<Store> { Disk() }; single { Cart(get()) }";

test("the viewer shows what came, went and was rerouted", async () => {
  const { page, errors } = await viewChange(
    shop(`${LASTING}; single { Fax() }; single { Till(get<Fax>()) }`),
    shop(
      `${LASTING}; single { Mail() }; single { Till(get<Mail>()) }; single { Lock(get()) }`,
      "single<Store> { Cloud() }",
    ),
  );
  const { arrows, boxes } = await drawing(page);
  assert.deepEqual(arrows.map(({ name, mark }) => `${name}: ${mark}`).sort(), [
    "Cart → Disk: removed",
    "Cart → Store: rerouted",
    "Lock → Pin: added",
    "Till → Fax: removed",
    "Till → Mail: added",
  ]);
  assert.ok(!boxes.some(({ label }) => label === "Clock"));
  const texts = (await paintedTexts(page)).map(({ text }) => text);
  const captions = ["Mail", "Fax", "Till", "Store"].map((label) => texts[texts.indexOf(label) + 1]);
  assert.deepEqual(captions, ["single · added", "single · removed", "single · changed", "single · rerouted"]);
  assert.match((await listed(page, "New findings"))[0] ?? "", /Pin/);

  await page.click(".entry.removed");
  assert.deepEqual([await page.innerText("h2"), await page.locator("pre").count()], ["Fax", 0]);
  await page.selectOption("#application", { index: 1 });
  assert.ok((await drawing(page)).boxes.some(({ label }) => label === "Clock"));
  assert.deepEqual((await listed(page, "Changes")).sort(), ["Disk", "Fax", "Lock", "Mail", "Store", "Till"]);
  assert.deepEqual(errors, []);
});

test("moved lines give a page that says that nothing changed", async () => {
  const { page, errors } = await viewChange(shop(LASTING), `\n\n${shop(LASTING)}`);
  assert.match(await page.innerText("#panel"), /No change to the Koin graph/);
  assert.deepEqual([(await drawing(page)).boxes, errors], [[], []]);
});
