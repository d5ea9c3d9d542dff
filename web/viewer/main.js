// What the controls, the pointer and the keys do.

import { Camera } from "viewer/camera.js";
import { Painter } from "viewer/paint.js";
import { Panel } from "viewer/panel.js";
import { counted, Scene } from "viewer/scene.js";

/** @import { Box } from "viewer/scene.js" */
/** @import { Application, Data } from "./data.js" */

/** A pointer that moves less than this, in pixels, clicks and does not drag. */
const CLICK_SLOP = 4;

const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const isPressed = (/** @type {string} */ id) => byId(id).ariaPressed === "true";
const canvas = /** @type {HTMLCanvasElement} */ (byId("canvas"));
const search = /** @type {HTMLInputElement} */ (byId("search"));
const picker = /** @type {HTMLSelectElement} */ (byId("application"));
const levels = [...document.querySelectorAll("nav button")];
/** @type {Data} */
const data = JSON.parse(byId("data").textContent ?? "");
const [camera, painter] = [new Camera(canvas), new Painter(canvas)];
const panel = new Panel(byId("panel"), data.sources, goTo);

let scene = pickedScene();
/** @type {Box | undefined} */ let selected;
/** @type {Box | undefined} */ let hovered;
/** @type {Box[] | undefined} What the search or the start-up button picks out. */ let matches;
/** @type {Set<Box> | undefined} Those, and the boxes around them. */ let lit;
/** @type {{ x: number, y: number, distance: number } | undefined} */ let drag;
let isPaintDue = false;

function pickedScene() {
  const application = /** @type {Application} */ (data.applications[Math.max(0, picker.selectedIndex)]);
  return new Scene(application, (box) => painter.closedWidth(box));
}

function repaint() {
  if (isPaintDue) return;
  isPaintDue = true;
  requestAnimationFrame(() => {
    isPaintDue = false;
    const isLit = lit && ((/** @type {Box} */ box) => Boolean(lit?.has(box)));
    painter.paint(scene, camera, { focus: hovered ?? selected, selected, isLit });
  });
}

function refresh() {
  const startup = isPressed("startup") ? scene.boxes.filter((box) => box.node?.built_at_start) : undefined;
  matches = search.value.trim() ? find(search.value.trim().toLowerCase()) : startup;
  lit = matches && new Set(matches.flatMap((box) => [box, ...box.ancestors()]));
  if (selected) panel.showBox(scene, selected);
  else if (matches) panel.showList(search.value.trim() ? "Matches" : "Built at start-up", matches);
  else panel.showSummary(scene);
  const boxes = counted(scene.shown.filter((box) => !box.isOpen).length, "box");
  const hint = scene.background === scene.arrows ? "" : ". The main ones are drawn: point at a box for all of its own";
  byId("status").textContent = `${boxes}, ${counted(scene.arrows.length, "arrow")}${hint}`;
  repaint();
}

/** The nearest match comes first.
 * @param {string} text */
function find(text) {
  const has = (/** @type {string} */ name) => name.toLowerCase().includes(text);
  const rank = (/** @type {Box} */ box) =>
    (has(box.label) ? box.label.length : 1000) + Number(box.kind === "call site") / 2;
  const found = scene.boxes.filter((box) => has(box.label) || box.node?.keys.some(has));
  return found.sort((a, b) => rank(a) - rank(b));
}

/** @param {string} level */
function fold(level) {
  scene.fold(level);
  [selected, hovered] = [undefined, undefined];
  markLevel(level);
  camera.fit(scene.root);
  refresh();
}

/** @param {string} [level] */
function markLevel(level) {
  for (const button of levels) button.ariaPressed = String(button.getAttribute("data-level") === level);
}

/** @param {Box} box */
function goTo(box) {
  const isolates = box.node && isPressed("neighbours");
  scene.reveal(box);
  if (isolates) scene.isolate(box);
  [selected, hovered] = [box, undefined];
  markLevel();
  if (isolates) camera.fit(scene.frame);
  else camera.fit(box, Math.max(camera.scale, 0.9));
  refresh();
}

/** A box that opens or closes stays where it was, unless it no longer fits.
 * @param {Box | undefined} box */
function click(box) {
  if (box?.node && isPressed("neighbours")) return goTo(box);
  if (scene.frame !== scene.root) {
    scene.arrange();
    camera.fit(scene.root);
  }
  [selected, hovered] = [box, undefined];
  if (box?.group) {
    const [x, y] = [box.x + box.width / 2, box.y];
    box.isOpen = !box.isOpen;
    scene.arrange();
    camera.x += box.x + box.width / 2 - x;
    camera.y += box.y - y;
    if (!camera.holds(box)) camera.fit(box, camera.scale);
    markLevel();
  }
  refresh();
}

/** @param {PointerEvent} event */
function move(event) {
  if (drag) {
    const [across, down] = [event.clientX - drag.x, event.clientY - drag.y];
    drag = { x: event.clientX, y: event.clientY, distance: drag.distance + Math.hypot(across, down) };
    camera.x -= across / camera.scale;
    camera.y -= down / camera.scale;
    return repaint();
  }
  const box = scene.boxAt(camera.pointAt(event));
  if (box === hovered) return;
  hovered = box;
  canvas.title = box?.label ?? "";
  canvas.style.cursor = box ? "pointer" : "grab";
  repaint();
}

canvas.addEventListener("pointermove", move);
canvas.addEventListener("pointerdown", (event) => {
  drag = { x: event.clientX, y: event.clientY, distance: 0 };
  canvas.setPointerCapture(event.pointerId);
});
canvas.addEventListener("pointerup", (event) => {
  if (drag && drag.distance < CLICK_SLOP) click(scene.boxAt(camera.pointAt(event)));
  drag = undefined;
});
canvas.addEventListener("pointerleave", () => {
  [hovered, drag] = [undefined, undefined];
  repaint();
});
canvas.addEventListener("wheel", (event) => {
  event.preventDefault();
  camera.zoom(event);
  repaint();
});
search.addEventListener("input", () => click(undefined));
search.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && matches?.[0]) goTo(matches[0]);
});
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") {
    search.value = "";
    click(undefined);
  } else if (event.key === "/" && event.target !== search) {
    event.preventDefault();
    search.select();
  }
});
picker.addEventListener("change", () => {
  scene = pickedScene();
  fold("overview");
});
byId("startup").addEventListener("click", () => {
  byId("startup").ariaPressed = String(!isPressed("startup"));
  search.value = "";
  click(undefined);
});
byId("neighbours").addEventListener("click", () => {
  byId("neighbours").ariaPressed = String(!isPressed("neighbours"));
  if (selected) goTo(selected);
});
byId("fit").addEventListener("click", () => {
  camera.fit(scene.frame);
  repaint();
});
for (const button of levels) button.addEventListener("click", () => fold(button.getAttribute("data-level") ?? ""));
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
  painter.colors = painter.readColors();
  repaint();
});
new ResizeObserver(repaint).observe(canvas);

document.title = `${data.title} · koinlint`;
byId("title").textContent = data.title;
picker.append(...data.applications.map(({ name }) => new Option(name)));
picker.hidden = data.applications.length < 2;
fold("overview");
