// Building elements. Text only ever goes in as text, so no name from a model can become markup.

/** @typedef {Record<string, string | number>} Attributes */
/** @typedef {Node | string} Child */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 * @returns {E}
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    // The page's security policy forbids style attributes, but not setting properties.
    if (
      name.startsWith("--") &&
      (element instanceof HTMLElement || element instanceof SVGElement)
    ) {
      element.style.setProperty(name, String(value));
    } else {
      element.setAttribute(name, String(value));
    }
  }
  for (const child of children) element.append(child);
  return element;
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 * @returns {HTMLElement}
 */
export function html(tag, attributes = {}, children = []) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 * @returns {SVGElement}
 */
export function svg(tag, attributes = {}, children = []) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @param {string} id
 * @returns {HTMLElement}
 */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no #${id}`);
  return element;
}

/** @returns {unknown} What cpkit wrote into the page. */
export function pageData() {
  return JSON.parse(byId("data").textContent ?? "");
}

/** @param {string} title */
export function setTitle(title) {
  document.title = title;
  byId("title").textContent = title;
}

export function switchTheme() {
  const root = document.documentElement;
  const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  root.dataset.theme = (root.dataset.theme ?? preferred) === "dark" ? "light" : "dark";
}

/**
 * @param {number} count
 * @returns {string}
 */
export function grouped(count) {
  return count.toLocaleString("en");
}
