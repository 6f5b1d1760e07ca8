// Schedules, packings, tours, and the objective over time.

import { svg } from "../shared/dom.js";
import { LETTER, WIDTH, axisAcross, axisUp, box, chart, indexIn, label, scaleOf } from "./chart.js";

/** @import { Packing, Sample, Schedule, Task, Tour } from "./data.js" */

const ROW = 30;
/** Where time starts, so that charts above one another line up. */
const LEFT = 120;

/**
 * @param {{name: string, tasks: Task[]}[]} rows
 * @returns {SVGElement}
 */
export function gantt(rows) {
  const tasks = rows.flatMap((row) => row.tasks);
  const groups = new Map(
    [...new Set(tasks.map((task) => task.group))].map((group, at) => [group, at]),
  );
  const left = Math.min(
    rows.reduce((most, row) => Math.max(most, row.name.length * LETTER + 16), LEFT),
    300,
  );
  const time = scaleOf(
    tasks.flatMap(({ start, duration }) => [start, start + duration]),
    left,
    WIDTH - 20,
  );
  const bars = rows.flatMap((row, at) => [
    label(left - 8, (at + 0.5) * ROW, row.name, "end"),
    ...row.tasks.map(({ name, group, start, duration }) => {
      const place = {
        x: time(start),
        y: at * ROW + 3,
        width: time(start + duration) - time(start),
        height: ROW - 6,
      };
      return box(
        place,
        groups.get(group) ?? 0,
        indexIn(name),
        `${name}: from ${start} to ${start + duration}`,
      );
    }),
  ]);
  return chart("gantt", rows.length * ROW + 26, [
    ...axisAcross(time, 0, rows.length * ROW),
    ...bars,
  ]);
}

/**
 * How much of a resource is in use at each time, against its capacity.
 * @param {Schedule} schedule
 * @returns {SVGElement}
 */
export function usage({ tasks, capacity }) {
  const changes = tasks.flatMap(({ start, duration, demand }) => [
    [start, demand],
    [start + duration, -demand],
  ]);
  changes.sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  const time = scaleOf(
    changes.map(([when]) => when),
    LEFT,
    WIDTH - 20,
  );
  const load = scaleOf([0, capacity ?? 1], 130, 20);
  let used = 0;
  const outline = changes.map(([when, change]) => `H${time(when)}V${load((used += change))}`);
  const top = load(capacity ?? 1);
  return chart("usage", 156, [
    ...axisAcross(time, top, 130),
    ...axisUp(load, LEFT, WIDTH - 20),
    svg("path", { d: `M${LEFT} 130${outline.join("")}Z`, class: "area" }),
    svg("path", { d: `M${LEFT} ${top}H${WIDTH - 20}`, class: "bound" }),
    label(WIDTH - 20, top - 10, `capacity ${capacity}`, "end"),
  ]);
}

/**
 * @param {Packing} packing
 * @returns {SVGElement}
 */
export function packed({ rectangles }) {
  const [xs, ys] = [0, 1].map((k) =>
    rectangles.flatMap(({ corner, size }) => [corner[k], corner[k] + size[k]]),
  );
  const [across, up] = [xs, ys].map(
    (ends) => ends.reduce((a, b) => Math.max(a, b)) - ends.reduce((a, b) => Math.min(a, b)),
  );
  const unit = Math.min((WIDTH - 80) / (across || 1), 520 / (up || 1));
  const [right, bottom] = [60 + (across || 1) * unit, 10 + (up || 1) * unit];
  const [x, y] = [scaleOf(xs, 60, right), scaleOf(ys, bottom, 10)];
  const boxes = rectangles.map(({ name, corner, size }, at) => {
    const place = {
      x: x(corner[0]),
      y: y(corner[1] + size[1]),
      width: size[0] * unit,
      height: size[1] * unit,
    };
    return box(place, at, indexIn(name), `${name}: ${size.join(" × ")} at (${corner.join(", ")})`);
  });
  return chart("packing", bottom + 26, [
    ...axisAcross(x, 10, bottom),
    ...axisUp(y, 60, right),
    ...boxes,
  ]);
}

/**
 * The stops round a circle, in the order visited. Those off the tour stand in a row below.
 * @param {Tour} tour
 * @returns {SVGElement}
 */
export function toured({ stops }) {
  /** @type {number[]} */
  const order = [];
  const first = Math.max(
    stops.findIndex((stop, at) => stop.next !== at),
    stops.length === 1 ? 0 : -1,
  );
  for (let at = first; at >= 0 && (at !== first || order.length === 0); at = stops[at].next)
    order.push(at);
  const radius = Math.min(Math.max(order.length * 6, 130), 330);
  const centre = radius + (order.length <= 20 ? 50 : 100);
  const turn = 360 / order.length;
  const parts = order.map((stop, place) => {
    const angle = place * turn - 90;
    const isLeft = angle > 90;
    const name = label(isLeft ? -14 : 14, 0, indexIn(stops[stop].name), isLeft ? "end" : "start");
    // Many names fan out like spokes; a few can stay level.
    name.setAttribute("transform", `translate(${radius} 0) rotate(${isLeft ? 180 : 0})`);
    if (order.length <= 20) {
      const side = Math.cos((angle * Math.PI) / 180);
      name.setAttribute("transform", `translate(${radius + 20} 0) rotate(${-angle})`);
      name.setAttribute("class", side > 0.2 ? "start" : side < -0.2 ? "end" : "middle");
      name.setAttribute("x", "0");
    }
    return svg("g", { transform: `translate(${WIDTH / 2} ${centre}) rotate(${angle})` }, [
      svg("path", {
        d: `M${radius - 5} -5l5 10l5 -10z`,
        transform: `rotate(${turn / 2})`,
        class: "arrow",
      }),
      svg("circle", {
        cx: radius,
        r: place === 0 ? 8 : 6,
        class: place === 0 ? "stop first" : "stop",
      }),
      name,
    ]);
  });
  const skipped = stops
    .filter((stop, at) => stop.next === at && at !== first)
    .map((stop) => indexIn(stop.name));
  const rest = skipped.length
    ? `Not visited: ${skipped.slice(0, 12).join(", ")}${skipped.length > 12 ? ", …" : ""}`
    : "";
  const ring = svg("circle", {
    cx: WIDTH / 2,
    cy: centre,
    r: order.length ? radius : 0,
    class: "line",
  });
  return chart("tour", 2 * centre, [
    ring,
    ...parts,
    label(WIDTH / 2, 2 * centre - 12, rest, "soft middle"),
  ]);
}

/**
 * @param {Sample[]} samples
 * @returns {SVGElement}
 */
export function progressed(samples) {
  const last = samples[samples.length - 1];
  const [unit, factor] = last[0] < 1 ? ["milliseconds", 1000] : ["seconds", 1];
  const values = samples
    .flatMap(([, best, bound]) => [best, bound])
    .filter((value) => value !== null);
  const right = WIDTH - 150;
  const time = scaleOf([0, last[0] * factor], 80, right, 0.001);
  const level = scaleOf(values, 250, 20);
  /** @type {(column: 1 | 2) => [number, number][]} */
  const points = (column) =>
    samples.flatMap((sample) =>
      sample[column] === null ? [] : [[time(sample[0] * factor), level(sample[column])]],
    );
  /** @type {(column: 1 | 2, name: string, className: string, shift: number) => SVGElement[]} */
  const series = (column, name, className, shift) => {
    const path = points(column).map(([x, y], at) => (at === 0 ? `M${x} ${y}` : `H${x}V${y}`));
    const value = last[column];
    if (value === null) return [];
    return [
      svg("path", { d: path.join(""), class: className }),
      label(right + 12, level(value) + shift, `${name} ${value}`, "start"),
    ];
  };
  const falls = (points(1)[0]?.[1] ?? 0) <= (points(2)[0]?.[1] ?? 0);
  const found = points(1).filter(([, y], at, all) => at === 0 || y !== all[at - 1][1]);
  return chart("progress", 300, [
    ...axisAcross(time, 20, 250),
    ...axisUp(level, 80, right),
    label((80 + right) / 2, 288, unit, "soft middle"),
    ...series(2, "bound", "bound", falls ? 8 : -8),
    ...series(1, "best", "line", falls ? -8 : 8),
    ...found.map(([cx, cy]) => svg("circle", { cx, cy, r: 4, class: "stop first" })),
  ]);
}
