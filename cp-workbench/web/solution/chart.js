// What the charts share: scales, axes, colours and labelled boxes.

import { svg } from "../shared/dom.js";

/** Every chart is drawn this wide, and then scaled to the page. */
export const WIDTH = 1000;
/** About the width of one character of a label. */
export const LETTER = 8;

/** @typedef {((value: number) => number) & {ticks: number[]}} Scale */

/**
 * @param {number[]} values What must fit.
 * @param {number} from Where the least goes.
 * @param {number} to Where the greatest goes.
 * @param {number} finest The least step between ticks.
 * @returns {Scale}
 */
export function scaleOf(values, from, to, finest = 1) {
  const low = values.reduce((a, b) => Math.min(a, b));
  const span = values.reduce((a, b) => Math.max(a, b)) - low || finest;
  const rough = Math.max((span * (to < from ? 28 : 60)) / Math.abs(to - from), finest);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.ceil(low / step);
  const length = Math.floor((low + span) / step) - first + 1;
  const ticks = Array.from({ length }, (_, at) => Number(((first + at) * step).toPrecision(15)));
  return Object.assign(
    (/** @type {number} */ value) => from + ((value - low) / span) * (to - from),
    { ticks },
  );
}

/**
 * @param {number} x
 * @param {number} y
 * @param {string} text
 * @param {string} className
 * @returns {SVGElement}
 */
export function label(x, y, text, className) {
  return svg("text", { x, y, class: className }, [text]);
}

/**
 * @param {Scale} scale
 * @param {number} top
 * @param {number} bottom
 * @returns {SVGElement[]}
 */
export function axisAcross(scale, top, bottom) {
  return scale.ticks.flatMap((tick) => [
    svg("line", { x1: scale(tick), x2: scale(tick), y1: top, y2: bottom, class: "tick" }),
    label(scale(tick), bottom + 14, String(tick), "soft middle"),
  ]);
}

/**
 * @param {Scale} scale
 * @param {number} left
 * @param {number} right
 * @returns {SVGElement[]}
 */
export function axisUp(scale, left, right) {
  return scale.ticks.flatMap((tick) => [
    svg("line", { x1: left, x2: right, y1: scale(tick), y2: scale(tick), class: "tick" }),
    label(left - 8, scale(tick), String(tick), "soft end"),
  ]);
}

/**
 * @param {number} index
 * @returns {Record<string, number>} A hue as far as can be from those of the indices before.
 */
export function hue(index) {
  return { "--hue": (250 + index * 137.5) % 360 };
}

/**
 * @param {string} name
 * @returns {string} `2,3` for `start[2,3]`.
 */
export function indexIn(name) {
  return /^\w+\[([^[\]]*)\]$/.exec(name)?.[1] ?? name;
}

/**
 * A coloured box, with its text inside if that fits.
 * @param {{x: number, y: number, width: number, height: number}} place
 * @param {number} colour
 * @param {string} text
 * @param {string} tip
 * @returns {SVGElement}
 */
export function box(place, colour, text, tip) {
  const { x, y, width, height } = place;
  const fits = text.length * LETTER <= width + 2 && height >= 14;
  return svg("g", hue(colour), [
    svg("title", {}, [tip]),
    svg("rect", { ...place, width: Math.max(width, 1), rx: 2, class: "box" }),
    label(x + width / 2, y + height / 2, fits ? text : "", "middle"),
  ]);
}

/**
 * @param {string} kind
 * @param {number} height
 * @param {SVGElement[]} parts
 * @param {number} width
 * @returns {SVGElement}
 */
export function chart(kind, height, parts, width = WIDTH) {
  return svg("svg", { viewBox: `0 0 ${width} ${height}`, class: kind }, parts);
}
