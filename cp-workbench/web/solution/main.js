// The solution page: a card for each figure and each array.

import { byId, grouped, html, pageData, setTitle, switchTheme } from "../shared/dom.js";
import { gridOf } from "../shared/grid.js";
import { hue, indexIn } from "./chart.js";
import { gantt, packed, progressed, toured, usage } from "./figures.js";

/** @import { Answer } from "./data.js" */
/** @import { Panel } from "../shared/grid.js" */

const answer = /** @type {Answer} */ (pageData());

/**
 * @param {string} heading
 * @param {Element} figure
 */
function addCard(heading, figure) {
  const className = figure instanceof SVGElement ? "card chart" : "card";
  byId("figures").append(
    html("section", { class: className }, [html("h3", {}, [heading]), figure]),
  );
}

/**
 * @param {Panel<string>} panel
 * @returns {HTMLElement} Names get a colour each, and truth values a filled or an empty square.
 */
function tableOf(panel) {
  const names = [
    ...new Set(panel.cells.filter((value) => !/^(-?\d+|true|false)$/.test(value))),
  ].sort();
  /** @type {(value: string) => HTMLElement} */
  const cell = (value) => {
    if (value === "true" || value === "false") {
      return html("div", { class: `entry ${value}`, title: value }, [value === "true" ? "✓" : "·"]);
    }
    const colour = names.length <= 12 ? names.indexOf(value) : -1;
    return html("div", colour < 0 ? { class: "entry" } : { class: "entry named", ...hue(colour) }, [
      value,
    ]);
  };
  if (panel.columns) return gridOf(panel, cell);
  const entries = panel.cells.map((value, at) =>
    html("div", {}, [html("dt", {}, [panel.rows[at]]), html("dd", {}, [cell(value)])]),
  );
  return html("dl", {}, entries);
}

const machines = answer.schedules.filter((schedule) => schedule.capacity === null);
const resources = answer.schedules.filter((schedule) => schedule.capacity !== null);
if (machines.length) addCard("Schedule", gantt(machines));
if (resources.length) {
  const tasks = new Map(resources.flatMap(({ tasks }) => tasks.map((task) => [task.name, task])));
  const inOrder = [...tasks.values()].sort((a, b) => a.start - b.start);
  addCard("Tasks", gantt(inOrder.map((task) => ({ name: indexIn(task.name), tasks: [task] }))));
}
for (const resource of resources) addCard(resource.name, usage(resource));
for (const packing of answer.packings) addCard(packing.name, packed(packing));
for (const tour of answer.tours) addCard(tour.name, toured(tour));
for (const panel of answer.panels) addCard(panel.name, tableOf(panel));
if (answer.undrawn)
  addCard(
    "",
    html("p", { class: "note" }, [`${grouped(answer.undrawn)} more values are not drawn.`]),
  );
if (answer.progress.length) addCard("Objective and bound", progressed(answer.progress));

setTitle(answer.title);
byId("summary").textContent = answer.summary;
byId("theme").addEventListener("click", switchTheme);
