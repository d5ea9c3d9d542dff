// Runs the binary on projects made for a test, and opens what it writes in Chromium.

import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, afterEach } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export const FIXTURES = fileURLToPath(new URL("../../fixtures", import.meta.url));
export const SAMPLE = join(FIXTURES, "sample");
const BINARY = process.env.KOINLINT ?? fileURLToPath(new URL("../../target/debug/koinlint", import.meta.url));

/** What must stay text in every format. */
export const QUALIFIER = `</script><b id="x">'%0A::error::\n&amp; #35; \`$$x$$\` \\N {0} [a](1)`;
export const FILE = `a, b::c "d" <e>&%0A\n.kt`;

const scratch = mkdtempSync(join(tmpdir(), "koinlint-"));
const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
afterEach(() => Promise.all(browser.contexts().map((context) => context.close())));
after(async () => {
  await browser.close();
  rmSync(scratch, { recursive: true });
});

/** @param {Record<string, string>} files */
export function project(files) {
  const folder = mkdtempSync(join(scratch, "project-"));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return folder;
}

/** @param {string} code */
export function kotlin(code) {
  const imports = ["dsl.*", "core.qualifier.*", "core.context.*"].map((name) => `import org.koin.${name}\n`);
  return imports.join("") + code;
}

/** A cycle, an eager single, and a missing binding with an awkward qualifier in an awkward file. */
export function awkwardProject() {
  const literal = JSON.stringify(QUALIFIER).replaceAll("$", "\\$");
  const code = `
    class Hen(val egg: Egg); class Egg(val hen: Hen); class Feed; class Farm(val feed: Feed); class Clock
    val farm = module {
        single { Hen(get()) }
        single { Egg(get()) }
        single(createdAtStart = true) { Clock() }
        single { Farm(get(named(${literal}))) } // </script><!--
    }
    fun main() { startKoin { modules(farm) } }`;
  return project({ [FILE]: kotlin(code) });
}

/**
 * @param {string} folder
 * @param {string[]} words
 */
export function koinlint(folder, ...words) {
  const run = spawnSync(BINARY, words, { cwd: folder, encoding: "utf8", maxBuffer: 1 << 28 });
  if (run.status !== 0 && run.status !== 1) throw run.error ?? new Error(run.stderr);
  return run.stdout;
}

/** Opens a page from a file, offline. `errors` gathers what its scripts throw or log, and what it tries to fetch.
 * @param {string} html
 * @param {import("playwright-core").BrowserContextOptions} [options] */
export async function open(html, options) {
  const page = await browser.newPage({ viewport: { width: 1400, height: 800 }, offline: true, ...options });
  /** @type {string[]} */
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  page.on("requestfailed", (request) => errors.push(request.url()));
  await page.goto(saved(html));
  return { page, errors };
}

/** Gives the address of a file with this page.
 * @param {string} html */
export function saved(html) {
  return pathToFileURL(join(project({ "page.html": html }), "page.html")).href;
}
