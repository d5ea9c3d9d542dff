// Gradle builds that are large enough to have a shape.

import { kotlin, project } from "./product.js";

export const upTo = (/** @type {number} */ count) => [...Array(count).keys()];

/** @param {Record<string, { uses: string[], files: Record<string, string> }>} projects By their paths. */
function build(projects) {
  const files = Object.entries(projects).flatMap(([path, { uses, files }]) => {
    const folder = path.slice(1).replaceAll(":", "/");
    const dependencies = uses.map((other) => `    implementation(project("${other}"))\n`).join("");
    const plugins = `plugins { kotlin("jvm")${"Main.kt" in files ? "; application" : ""} }`;
    const sources = Object.entries(files).map(([name, code]) => [`${folder}/src/main/kotlin/${name}`, kotlin(code)]);
    return [[`${folder}/build.gradle.kts`, `${plugins}\ndependencies {\n${dependencies}}\n`], ...sources];
  });
  const includes = Object.keys(projects).map((path) => `include("${path}")\n`);
  return project({ ...Object.fromEntries(files), "settings.gradle.kts": includes.join("") });
}

/** `:apple` is sound, and `:pear` lacks a binding. */
export function twoApplications() {
  const application = (/** @type {string} */ name, /** @type {string} */ more) => {
    const definitions = `single { ${name}(get()) }; ${more}`;
    const code = `class Seed; class ${name}(val seed: Seed)\nfun main() { startKoin { modules(module { ${definitions} }) } }`;
    return { uses: [], files: { "Main.kt": code } };
  };
  return build({ ":apple": application("Apple", "single { Seed() }"), ":pear": application("Pear", "") });
}

/** `:app` on `:services`, on `:data`, on `:core`, with five projects in each of those folders. Every class there needs
 * the `Context` that `:app` passes to Koin, and `:core` needs more from `:wiring`, which is built on top of it. */
export function layeredProject() {
  const layers = ["Services", "Data", "Core"];
  const libraries = layers.flatMap((layer, depth) =>
    upTo(5).map((number) => library(layer, number, layers.slice(depth + 1))),
  );
  const paths = libraries.map(([path]) => path);
  const modules = paths.map((path) => `${path.replace(/:(\w+):p/, "$1")}Module`);
  const wanted = [...upTo(5).map((n) => `Services${n}N0`), ...upTo(8).map((n) => `Data${n % 5}N${n >> 1}`)];
  const screens = `import org.koin.core.component.*
    class SearchScreen : KoinComponent {\n${wanted.map((type, n) => `val p${n}: ${type} by inject()\n`).join("")}}`;
  const main = `import org.koin.android.ext.koin.androidContext
    fun main() { startKoin { androidContext(android.app.Application()); modules(${modules}, wiring) } }`;
  const wiring = `class SqlJournal : Journal; class Mail { class Factory }; class Chat { class Factory }
    val wiring = module { single<Journal> { SqlJournal() }; single { Mail.Factory() }; single { Chat.Factory() } }`;
  return build({
    ...Object.fromEntries(libraries),
    ":core:api": { uses: [], files: { "Journal.kt": "interface Journal" } },
    ":wiring": { uses: [...paths, ":core:api"], files: { "Wiring.kt": wiring } },
    ":app": { uses: [...paths, ":wiring"], files: { "Main.kt": main, "Screens.kt": screens } },
  });
}

/**
 * @param {string} layer
 * @param {number} number
 * @param {string[]} below
 * @returns {[string, { uses: string[], files: Record<string, string> }]}
 */
function library(layer, number, below) {
  const path = (/** @type {string} */ name) => `:${name.toLowerCase()}:p${number}`;
  const classes = upTo(4).map((index) => {
    const own = below.length ? below.map((name) => `${name}${number}N${index}`) : ["Journal"];
    return { name: `${layer}${number}N${index}`, needs: [...own, "android.content.Context"] };
  });
  const declarations = classes.map(({ name, needs }) => `class ${name}(${needs.map((type, n) => `p${n}: ${type}`)})\n`);
  const singles = classes.map(({ name, needs }) => `single { ${name}(${needs.map(() => "get()")}) }\n`);
  const code = `${declarations.join("")}val ${layer.toLowerCase()}${number}Module = module {\n${singles.join("")}}`;
  return [path(layer), { uses: [...below.map(path), ":core:api"], files: { "Module.kt": code } }];
}
