// A two-dimensional array as a table, for both pages.

import { html } from "./dom.js";

/**
 * @template Cell
 * @typedef {object} Panel
 * @property {string} name
 * @property {string[]} rows
 * @property {string[] | null} columns Null for a list.
 * @property {[number, number] | null} block The size of the rectangles that constraints tile it with.
 * @property {Cell[]} cells In row order.
 */

/**
 * @template Cell
 * @param {Panel<Cell>} panel
 * @param {(cell: Cell) => HTMLElement} draw
 * @returns {HTMLElement}
 */
export function gridOf({ rows, columns, block, cells }, draw) {
  const labels = columns ?? [];
  const [height, width] = block ?? [rows.length, labels.length];
  const head = html("tr", {}, [
    html("th"),
    ...labels.map((l) => html("th", { scope: "col" }, [l])),
  ]);
  const body = rows.map((label, row) => {
    const entries = cells
      .slice(row * labels.length, (row + 1) * labels.length)
      .map((cell, column) => {
        const entry = html("td", {}, [draw(cell)]);
        entry.classList.toggle("top", row % height === 0);
        entry.classList.toggle("left", column % width === 0);
        return entry;
      });
    return html("tr", {}, [html("th", { scope: "row" }, [label]), ...entries]);
  });
  const size = { "--rows": rows.length, "--columns": labels.length };
  return html("table", { class: "grid", ...size }, [
    html("thead", {}, [head]),
    html("tbody", {}, body),
  ]);
}
