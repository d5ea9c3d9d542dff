// Each control changes the view in the address, and `render` shows that view.

import { readView, writeView } from "viewer/address.js";
import { counted } from "viewer/elements.js";
import { fold, withOnlyChildren } from "viewer/folding.js";
import { moveByKey, Pointers } from "viewer/gestures.js";
import { Graph } from "viewer/graph.js";
import { Panel } from "viewer/panel.js";
import { Scene } from "viewer/scene.js";
import { find } from "viewer/search.js";
import { Stage } from "viewer/stage.js";

/** @import { View } from "viewer/address.js" */
/** @import { Box } from "viewer/graph.js" */
/** @import { Application, Data, Finding } from "./data.js" */

const NO_SELECTION = { box: "", finding: "", search: "" };
const NO_CLICKS = { open: [], folded: [] };

const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const search = /** @type {HTMLInputElement} */ (byId("search"));
const picker = /** @type {HTMLSelectElement} */ (byId("application"));
const levels = /** @type {HTMLButtonElement[]} */ ([...document.querySelectorAll("nav button")]);
/** @type {Data} */
const data = JSON.parse(byId("data").textContent ?? "");
export const stage = new Stage(/** @type {HTMLCanvasElement} */ (byId("canvas")));
const panel = new Panel(byId("panel"), data, { box: goToBox, finding: goToFinding });
/** @type {Map<Application, Graph>} */
const graphs = new Map();

let view = readView();
/** What the scene was made from. */
let sceneRecipe = "";

/** @param {string} name */
function graphNamed(name) {
  const application = /** @type {Application} */ (
    data.applications.find((it) => it.name === name) ?? data.applications[0]
  );
  let graph = graphs.get(application);
  if (!graph) {
    graph = new Graph(application, data.findings);
    for (const box of graph.boxes) box.closedWidth = stage.painter.closedWidth(box);
    graphs.set(application, graph);
  }
  return graph;
}

function render() {
  const graph = graphNamed(view.app);
  const selected = graph.byId.get(view.box);
  const finding = data.findings.find(({ fingerprint }) => fingerprint === view.finding);
  const query = view.search.trim();
  const atStart = view.startup ? graph.boxes.filter((box) => box.node?.built_at_start) : undefined;
  const matches = query ? find(graph, query) : atStart;

  const scene = arrange(graph, selected);
  Object.assign(stage, {
    selected,
    hovered: undefined,
    lit: matches && new Set(matches.flatMap((it) => it.ancestry())),
  });
  stage.repaint();
  if (matches && (query || !(selected || finding))) panel.showList(query ? "Matches" : "Built at start-up", matches);
  else if (finding) panel.showFinding(finding, graph.findings.get(finding) ?? []);
  else if (selected) panel.showBox(selected);
  else if (data.change && graph === graphNamed("")) panel.showChange(data.change, graph);
  else panel.showSummary(graph);

  const absent = [view.app !== graph.name && view.app, !selected && view.box, !finding && view.finding].find(Boolean);
  byId("status").textContent = absent ? `This page has no “${absent}”.` : scene.describe();
  picker.value = graph.name;
  search.value = view.search;
  byId("neighbours").ariaPressed = String(view.neighbours);
  byId("startup").ariaPressed = String(view.startup);
  for (const button of levels) button.ariaPressed = String(button.value === view.level);
}

/**
 * @param {Graph} graph
 * @param {Box | undefined} selected
 */
function arrange(graph, selected) {
  const { room } = stage.camera;
  const walked = view.neighbours && selected?.node ? selected : undefined;
  const recipe = () => JSON.stringify([graph.name, room, walked?.id ?? [view.level, view.open, view.folded]]);
  if (stage.scene && recipe() === sceneRecipe && (!selected || stage.scene.shown.includes(selected)))
    return stage.scene;

  fold(graph, view.level, room);
  for (const box of graph.boxes.filter((box) => !box.node && box.parent)) {
    box.isOpen = view.open.includes(box.id) || (box.isOpen && !view.folded.includes(box.id));
  }
  // The boxes around the selected one open, and stay so when the selection moves on.
  const hiding = walked ? [] : (selected?.parent?.ancestry().filter((box) => !box.isOpen) ?? []);
  for (const box of hiding) box.isOpen = true;
  view = { ...view, ...setOpen(hiding, true) };
  sceneRecipe = recipe();
  stage.scene = walked ? Scene.around(walked, room) : Scene.of(graph, room);
  return stage.scene;
}

/** @param {Partial<View>} changes */
function change(changes, isStep = true) {
  view = { ...view, ...changes };
  stage.beginGlide();
  render();
  writeView(view, isStep);
}

/**
 * @param {Box[]} boxes
 * @param {boolean} isOpen
 */
function setOpen(boxes, isOpen) {
  const ids = boxes.map((box) => box.id);
  const others = (/** @type {string[]} */ list) => list.filter((id) => !ids.includes(id));
  const [open, folded] = [others(view.open), others(view.folded)];
  (isOpen ? open : folded).push(...ids);
  return { open, folded };
}

/** @param {Box} box */
function goToBox(box) {
  change({ ...NO_SELECTION, box: box.id });
  stage.focus();
}

/** @param {Finding} finding */
function goToFinding(finding) {
  const position = data.findings.indexOf(finding);
  const home = data.applications.find((application) => position in application.findings);
  const isElsewhere = home && !graphNamed(view.app).findings.has(finding);
  const [host] = graphNamed(isElsewhere ? home.name : view.app).findings.get(finding) ?? [];
  const place = isElsewhere ? { app: home.name, ...NO_CLICKS } : {};
  change({ ...NO_SELECTION, ...place, box: host?.id ?? "", finding: finding.fingerprint });
  stage.focus();
}

/** @param {Box | undefined} box */
function click(box) {
  const isWalking = view.neighbours && stage.selected?.node;
  if (box?.node && view.neighbours) return goToBox(box);
  if (!box) return isWalking || change(NO_SELECTION);
  if (box.node) return change({ ...NO_SELECTION, box: box.id });
  change({ ...NO_SELECTION, box: box.id, ...setOpen(box.isOpen ? [box] : withOnlyChildren(box), !box.isOpen) });
  stage.follow(box);
}

/** Gives whether the key has a meaning where the focus is.
 * @param {KeyboardEvent} event */
function press({ key, target }) {
  const inPanel = target instanceof Node && panel.element.contains(target);
  if (key === "Escape") {
    const before = stage.scene;
    change(NO_SELECTION);
    if (stage.scene !== before) stage.focus();
  } else if (key === "ArrowDown" && (inPanel || target === search)) panel.moveFocus(1);
  else if (key === "ArrowUp" && inPanel) panel.moveFocus(-1) || search.focus();
  else if (target === search || target === picker) return false;
  else if (key === "/") search.select();
  else return moveByKey(stage, key);
  return true;
}

/** @type {(id: string, type: string, changes: () => Partial<View>) => void} */
function onControl(id, type, changes) {
  byId(id).addEventListener(type, () => {
    change(changes());
    stage.focus();
  });
}

/** @param {Application} application */
function pickerOption({ name, findings }) {
  const errors = data.findings.filter(({ severity }, position) => severity === "error" && position in findings).length;
  return new Option(errors ? `✖ ${counted(errors, "error")} · ${name}` : name, name);
}

new Pointers(stage, click);
onControl("application", "change", () => ({ app: picker.value, ...NO_CLICKS, box: "", finding: "" }));
onControl("neighbours", "click", () => ({ neighbours: !view.neighbours }));
onControl("startup", "click", () => ({ startup: !view.startup, ...NO_SELECTION }));
for (const { id, value } of levels) onControl(id, "click", () => ({ level: value, ...NO_CLICKS, ...NO_SELECTION }));
for (const button of byId("zoom").querySelectorAll("button")) {
  button.addEventListener("click", () => moveByKey(stage, button.value));
}
search.addEventListener("input", () => change({ search: search.value }, !view.search));
search.addEventListener("keydown", ({ key }) => {
  const [best] = key === "Enter" && view.search.trim() ? find(graphNamed(view.app), view.search.trim()) : [];
  if (best) goToBox(best);
});
document.addEventListener("keydown", (event) => {
  if (!event.ctrlKey && !event.metaKey && !event.altKey && press(event)) event.preventDefault();
});
addEventListener("popstate", () => {
  view = readView();
  stage.beginGlide();
  render();
  stage.focus();
});
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
  stage.painter.colors.clear();
  stage.repaint();
});
new ResizeObserver(() => {
  render();
  stage.focus();
}).observe(stage.canvas);

document.title = `${data.title} · koinlint`;
byId("title").textContent = data.title;
picker.append(...data.applications.map(pickerOption));
picker.hidden = data.applications.length < 2;
render();
stage.focus();
