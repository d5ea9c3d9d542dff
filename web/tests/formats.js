// Each format is read back by a program that users will give it to.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { test } from "node:test";
import Ajv from "ajv-draft-04";
import formats from "ajv-formats";
import { awkwardProject, FILE, koinlint, open, QUALIFIER, SAMPLE } from "./product.js";

const locate = createRequire(import.meta.url).resolve;
const awkward = awkwardProject();
/** A diagram's label has no room for a line break. */
const LABEL = `Feed @${QUALIFIER.replace("\n", "\ufffd")}`;
const DRAWINGS = [
  { folder: awkward, by: "definition", label: LABEL },
  { folder: SAMPLE, by: "module", label: "pricingModule" },
  { folder: SAMPLE, by: "project", label: ":checkout" },
];

test("Graphviz renders the DOT", () => {
  for (const { folder, by, label } of DRAWINGS) {
    const input = koinlint(folder, "graph", "--format", "dot", "--by", by);
    /** @type {{ objects: { _ldraw_: { text?: string }[] }[] }} */
    const drawing = JSON.parse(execFileSync("dot", ["-Tjson"], { input, encoding: "utf8" }));
    const texts = drawing.objects.flatMap((node) => node._ldraw_.map((stroke) => stroke.text));
    assert.ok(texts.includes(label), texts.join("\n"));
  }
});

test("Mermaid parses and renders the flowchart", async () => {
  const { page } = await open("<!doctype html><body>");
  await page.addScriptTag({ path: locate("mermaid/dist/mermaid.min.js") });
  for (const { folder, by, label } of DRAWINGS) {
    const chart = koinlint(folder, "graph", "--format", "mermaid", "--by", by);
    await page.evaluate(async (text) => {
      document.body.innerHTML = (await Reflect.get(window, "mermaid").render(`chart${text.length}`, text)).svg;
    }, chart);
    const texts = await page.locator(".nodeLabel").allTextContents();
    assert.ok(
      texts.some((text) => text.replaceAll("\u200b", "").startsWith(label)),
      texts.join("\n"),
    );
  }
});

test("the SARIF is valid against its schema", () => {
  const schema = readFileSync(locate("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json"), "utf8");
  const validator = new Ajv.default({ strict: false, unicodeRegExp: false });
  formats.default(validator);
  const validate = validator.compile(JSON.parse(schema));
  for (const folder of [awkward, SAMPLE]) {
    const log = JSON.parse(koinlint(folder, "check", "--format", "sarif"));
    const [result] = log.runs[0].results;
    assert.ok(validate(log), JSON.stringify(validate.errors));
    const path = decodeURIComponent(result.locations[0].physicalLocation.artifactLocation.uri);
    // In a Git checkout, a path starts at its root.
    const expected = folder === SAMPLE ? "checkout/src/main/kotlin/CheckoutModule.kt" : FILE;
    assert.equal(path.replace(/^fixtures\/sample\//, ""), expected);
    result.level = "fatal";
    assert.ok(!validate(log));
  }
});

test("an XML parser reads the Checkstyle report", async () => {
  const { page } = await open("<!doctype html>");
  const read = await page.evaluate(
    (text) => {
      const report = new DOMParser().parseFromString(text, "application/xml");
      const messages = [...report.querySelectorAll("file > error")].map((error) => error.getAttribute("message"));
      return {
        isBroken: Boolean(report.querySelector("parsererror")),
        file: report.querySelector("file")?.getAttribute("name"),
        messages,
      };
    },
    koinlint(awkward, "check", "--format", "checkstyle"),
  );
  assert.deepEqual([read.isBroken, read.file, read.messages.length], [false, FILE, 2]);
  assert.ok(read.messages[1]?.includes(QUALIFIER));
});
