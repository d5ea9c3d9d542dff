// What the page shows is kept in its address, so that Back, reloading and a copied link all show the same.

/**
 * @typedef {object} View An empty text stands for none, or for the default.
 * @property {string} app The application's name.
 * @property {string} level How far boxes are folded.
 * @property {string[]} open The boxes that are open although the level folds them.
 * @property {string[]} folded The other way round.
 * @property {string} box The selected one.
 * @property {string} finding The selected one's fingerprint.
 * @property {string} search
 * @property {boolean} neighbours
 * @property {boolean} startup
 */

/** @returns {View} */
export function readView() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const text = (/** @type {string} */ name) => fields.get(name) ?? "";
  return {
    app: text("app"),
    level: text("level"),
    open: fields.getAll("open"),
    folded: fields.getAll("folded"),
    box: text("box"),
    finding: text("finding"),
    search: text("search"),
    neighbours: fields.has("neighbours"),
    startup: fields.has("startup"),
  };
}

/**
 * @param {View} view
 * @param {boolean} isStep Whether Back returns to the view before it.
 */
export function writeView(view, isStep) {
  const fields = new URLSearchParams();
  for (const [name, values] of Object.entries(view)) {
    for (const value of [values].flat()) if (value) fields.append(name, String(value));
  }
  const hash = fields.toString().replaceAll("%3A", ":");
  if (hash !== location.hash.slice(1)) history[isStep ? "pushState" : "replaceState"](null, "", `#${hash}`);
}
