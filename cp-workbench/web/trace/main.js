// The trace page: one current step, the views that show it, and the controls that move it.

import { byId, grouped, pageData, setTitle, switchTheme } from "../shared/dom.js";
import { DomainView } from "./domains.js";
import { SourceView } from "./source.js";
import { Timeline } from "./timeline.js";
import { TreeView } from "./tree.js";

/** @import { Kind, Trace } from "./data.js" */

const trace = /** @type {Trace} */ (pageData());
const timeline = new Timeline(trace);
const lastStep = trace.steps.length - 1;
const slider = /** @type {HTMLInputElement} */ (byId("slider"));
const nodeField = /** @type {HTMLInputElement} */ (byId("node"));
const speed = /** @type {HTMLSelectElement} */ (byId("speed"));
const help = /** @type {HTMLDialogElement} */ (byId("help"));
const domainView = new DomainView(byId("domains"), trace, timeline);
const sourceView = new SourceView(byId("source"), trace.source);
const treeView = new TreeView(
  /** @type {HTMLCanvasElement} */ (byId("tree")),
  trace,
  timeline,
  jump,
);

let current = 0;
/** The timer that takes the next step, while playing. */
let playing = 0;

/** @param {number} wanted */
function show(wanted) {
  current = Math.max(0, Math.min(wanted, lastStep));
  const step = trace.steps[current];
  const constraint = step.constraint === undefined ? undefined : trace.constraints[step.constraint];
  byId("step").dataset.kind = step.kind;
  byId("kind").textContent = step.kind;
  byId("actor").textContent = constraint ? `${constraint.name}: ` : "";
  byId("words").textContent = trace.texts[step.text];
  byId("sentence").style.setProperty("--length", String(byId("sentence").textContent?.length));
  byId("rule").textContent = step.rule === undefined ? "" : trace.rules[step.rule];
  byId("place").textContent = `step ${grouped(current)} of ${grouped(lastStep)}`;
  slider.value = String(current);
  nodeField.value = String(timeline.nodeOf[current]);
  domainView.show(current);
  sourceView.show(constraint?.lines);
  treeView.show(current);
}

/** @param {boolean} on */
function play(on) {
  clearTimeout(playing);
  playing = 0;
  if (on && current < lastStep) {
    const perSecond = Number(speed.value);
    const stride = Math.ceil(perSecond / 25);
    playing = window.setTimeout(
      () => {
        show(current + stride);
        play(true);
      },
      (1000 * stride) / perSecond,
    );
  }
  byId("play").textContent = playing ? "Pause" : "Play";
  // A screen reader could not keep up.
  byId("step").ariaLive = playing ? "off" : "polite";
}

/** @param {number} step */
function jump(step) {
  show(step);
  play(false);
}

/**
 * @param {number} direction
 * @param {Kind | "node"} wanted
 * @returns {() => void}
 */
function seeking(direction, wanted) {
  return () => jump(timeline.seek(current, direction, wanted));
}

/** @param {number} by */
function changeSpeed(by) {
  speed.selectedIndex = Math.max(0, Math.min(speed.selectedIndex + by, speed.length - 1));
}

/** @type {Record<string, {keys: string[], act: () => void}>} By the id of the button, if there is one. */
const COMMANDS = {
  first: { keys: ["Home"], act: () => jump(0) },
  last: { keys: ["End"], act: () => jump(lastStep) },
  // A presenter's remote control sends the page keys.
  back: { keys: ["ArrowLeft", "PageUp"], act: () => jump(current - 1) },
  forward: { keys: ["ArrowRight", "PageDown"], act: () => jump(current + 1) },
  play: { keys: [" "], act: () => play(!playing) },
  faster: { keys: ["+", "="], act: () => changeSpeed(1) },
  slower: { keys: ["-"], act: () => changeSpeed(-1) },
  "next-node": { keys: ["n"], act: seeking(1, "node") },
  "previous-node": { keys: ["N"], act: seeking(-1, "node") },
  "next-failure": { keys: ["f"], act: seeking(1, "failure") },
  "previous-failure": { keys: ["F"], act: seeking(-1, "failure") },
  "next-solution": { keys: ["s"], act: seeking(1, "solution") },
  "previous-solution": { keys: ["S"], act: seeking(-1, "solution") },
  parent: {
    keys: ["u"],
    act: () => jump(timeline.nodes[timeline.nodes[timeline.nodeOf[current]].parent]?.first ?? 0),
  },
  "go-to-node": { keys: ["g"], act: () => nodeField.select() },
  whole: {
    keys: ["w"],
    act: () => {
      treeView.isWhole = !treeView.isWhole;
      byId("whole").ariaPressed = String(treeView.isWhole);
      treeView.show(current);
    },
  },
  theme: {
    keys: ["t"],
    act: () => {
      switchTheme();
      treeView.show(current);
    },
  },
  keys: { keys: ["?"], act: () => help.showModal() },
};

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || help.open || event.target === nodeField)
    return;
  if (event.key === " " && event.target instanceof HTMLButtonElement) return;
  const command = Object.values(COMMANDS).find(({ keys }) => keys.includes(event.key));
  if (!command) return;
  event.preventDefault();
  command.act();
}

for (const [id, { act }] of Object.entries(COMMANDS)) {
  const button = document.getElementById(id);
  button?.addEventListener("click", act);
  // A click leaves the focus alone, so that Space still plays.
  button?.addEventListener("mousedown", (event) => event.preventDefault());
}
document.addEventListener("keydown", onKey);
slider.addEventListener("input", () => jump(slider.valueAsNumber));
nodeField.addEventListener("change", () =>
  jump(timeline.nodes[nodeField.valueAsNumber]?.first ?? current),
);
nodeField.addEventListener(
  "keyup",
  ({ key }) => ["Enter", "Escape"].includes(key) && nodeField.blur(),
);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => treeView.show(current));

setTitle(trace.title);
byId("summary").textContent = trace.summary;
byId("file").textContent = trace.file;
slider.max = String(lastStep);
nodeField.max = String(timeline.nodes.length - 1);
jump(0);
