// The search tree, on a canvas: only what is in view is drawn, so its size does not matter.

/** @import { Trace } from "./data.js" */
/** @import { Timeline, TreeNode } from "./timeline.js" */

/** The least and the most room between leaves and between levels, in ems. */
const SPACING = { across: [1.1, 6], down: [1.9, 3.4] };
const MARGIN = 1.4;

export class TreeView {
  /** Whether the whole tree is squeezed into view. */
  isWhole = false;
  #step = 0;
  #zoom = 1;
  #em = 16;
  /** Where the first leaf's column and the root's row are, and the room between them, in pixels. */
  #view = { left: 0, top: 0, across: 1, down: 1 };

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Trace} trace
   * @param {Timeline} timeline
   * @param {(step: number) => void} go
   */
  constructor(canvas, trace, timeline, go) {
    this.canvas = canvas;
    this.trace = trace;
    this.timeline = timeline;
    this.height = timeline.nodes.reduce((deepest, node) => Math.max(deepest, node.depth), 0);
    new ResizeObserver(() => this.show(this.#step)).observe(canvas);
    let dragged = 0;
    canvas.addEventListener("pointerdown", () => (dragged = 0));
    canvas.addEventListener("pointermove", ({ buttons, movementX, movementY }) => {
      if (buttons !== 1) return;
      dragged += Math.hypot(movementX, movementY);
      this.#view.left += movementX;
      this.#view.top += movementY;
      this.#draw();
    });
    canvas.addEventListener("click", ({ offsetX, offsetY }) => {
      const node = dragged < 5 ? this.#nodeNear(offsetX, offsetY) : undefined;
      if (node) go(node.end === "choice" ? node.first : node.last);
    });
    canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.#zoom = Math.min(Math.max(this.#zoom * (event.deltaY < 0 ? 1.25 : 0.8), 0.01), 4);
      this.show(this.#step);
    });
  }

  /** @param {number} step */
  show(step) {
    this.#step = step;
    this.#em = parseFloat(getComputedStyle(this.canvas).fontSize);
    const { x, depth } = this.timeline.nodes[this.timeline.nodeOf[step]];
    const { clientWidth, clientHeight } = this.canvas;
    const [left, across] = this.#aim(
      clientWidth,
      this.timeline.leaves - 1,
      SPACING.across,
      this.#view.left,
      x,
    );
    const [top, down] = this.#aim(clientHeight, this.height, SPACING.down, this.#view.top, depth);
    this.#view = { left, top, across, down };
    this.#draw();
  }

  /**
   * Along one axis: fits the tree in if it can, and else moves only if the current node would be lost.
   * @param {number} size The canvas's, in pixels.
   * @param {number} extent The tree's, in leaves or levels.
   * @param {number[]} spacing
   * @param {number} origin
   * @param {number} current
   * @returns {[number, number]} The new origin and spacing.
   */
  #aim(size, extent, [least, most], origin, current) {
    const margin = MARGIN * this.#em;
    const fitting = Math.min((size - 2 * margin) / Math.max(extent, 1), most * this.#em);
    const gap = this.isWhole
      ? fitting
      : Math.max(fitting, Math.max(fitting, least * this.#em) * this.#zoom);
    if (gap * extent <= size - 2 * margin + 1) return [(size - gap * extent) / 2, gap];
    const place = origin + current * gap;
    const wanted = place > size * 0.15 && place < size * 0.85 ? origin : size / 2 - current * gap;
    return [Math.max(Math.min(wanted, margin), size - margin - extent * gap), gap];
  }

  /**
   * @param {TreeNode} node
   * @returns {[number, number]}
   */
  #point({ x, depth }) {
    const { left, top, across, down } = this.#view;
    return [left + x * across, top + depth * down];
  }

  /**
   * @param {number} x
   * @param {number} y
   * @returns {TreeNode | undefined}
   */
  #nodeNear(x, y) {
    let nearest;
    let least = 1.2 * this.#em;
    for (const node of this.timeline.nodes) {
      const [nodeX, nodeY] = this.#point(node);
      const distance = Math.hypot(nodeX - x, nodeY - y);
      if (distance < least) [nearest, least] = [node, distance];
    }
    return nearest;
  }

  /**
   * @param {string} name
   * @returns {string} One of the theme's colours, as a canvas understands it.
   */
  #colour(name) {
    this.canvas.style.color = `var(--${name})`;
    return getComputedStyle(this.canvas).color;
  }

  #draw() {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const pen = this.canvas.getContext("2d");
    if (!pen) return;
    this.canvas.width = width * devicePixelRatio;
    this.canvas.height = height * devicePixelRatio;
    pen.scale(devicePixelRatio, devicePixelRatio);

    const { nodes, nodeOf } = this.timeline;
    const radius = Math.min(0.42 * this.#em, this.#view.across / 2.6, this.#view.down / 2.6);
    const inView = this.#inView(width, height);
    const path = [];
    for (let at = nodeOf[this.#step]; at >= 0; at = nodes[at].parent) path.push(nodes[at]);
    const [past, future] = [
      inView.filter((n) => n.first <= this.#step),
      inView.filter((n) => n.first > this.#step),
    ];
    this.#edges(pen, future, "rule", 1);
    this.#edges(pen, past, "soft", 1);
    this.#edges(pen, path, "accent", 3);
    if (radius >= 1.5) {
      const isPast = (/** @type {TreeNode} */ node) => node.last <= this.#step;
      this.#shapes(
        pen,
        inView.filter((node) => !isPast(node)),
        radius,
        "faint",
        "card",
      );
      this.#shapes(
        pen,
        past.filter((node) => node.end === "choice"),
        radius,
        "soft",
        "card",
      );
      this.#shapes(
        pen,
        past.filter((node) => node.end === "failure" && isPast(node)),
        radius,
        "bad",
        "bad",
      );
      this.#shapes(
        pen,
        path.filter((node) => node.end === "choice"),
        radius,
        "accent",
        "accent",
      );
    }
    const solved = past.filter((node) => node.end === "solution" && node.last <= this.#step);
    this.#shapes(pen, solved, Math.max(radius, 3), "good", "good");
    pen.beginPath();
    pen.arc(...this.#point(path[0]), Math.max(radius, 2) + 0.33 * this.#em, 0, 2 * Math.PI);
    Object.assign(pen, { strokeStyle: this.#colour("ink"), lineWidth: 2 });
    pen.stroke();
    this.#labels(pen, this.#view.down >= 1.1 * this.#em ? path : path.slice(0, 1), width, height);
  }

  /**
   * @param {number} width
   * @param {number} height
   * @returns {TreeNode[]} The nodes whose edges cross the canvas, and one for each pixel at most.
   */
  #inView(width, height) {
    const { nodes } = this.timeline;
    const taken = new Set();
    return nodes.filter((node) => {
      const [[x, y], [fromX, fromY]] = [this.#point(node), this.#point(nodes[node.parent] ?? node)];
      if (Math.max(x, fromX) < -20 || Math.min(x, fromX) > width + 20 || y < -20 || fromY > height)
        return false;
      const pixel = Math.round(x) * 8192 + Math.round(y);
      return node.end === "solution" || (!taken.has(pixel) && taken.add(pixel));
    });
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {TreeNode[]} nodes
   * @param {string} colour
   * @param {number} lineWidth
   */
  #edges(pen, nodes, colour, lineWidth) {
    pen.beginPath();
    for (const node of nodes) {
      pen.moveTo(...this.#point(node));
      pen.lineTo(...this.#point(this.timeline.nodes[node.parent] ?? node));
    }
    Object.assign(pen, { strokeStyle: this.#colour(colour), lineWidth });
    pen.stroke();
  }

  /**
   * A circle for a choice, a square for a failure and a diamond for a solution.
   * @param {CanvasRenderingContext2D} pen
   * @param {TreeNode[]} nodes
   * @param {number} radius
   * @param {string} outline
   * @param {string} inside
   */
  #shapes(pen, nodes, radius, outline, inside) {
    Object.assign(pen, {
      strokeStyle: this.#colour(outline),
      fillStyle: this.#colour(inside),
      lineWidth: 1.5,
    });
    for (const node of nodes) {
      const [x, y] = this.#point(node);
      const [side, tip] = [0.85 * radius, 1.4 * radius];
      pen.beginPath();
      if (node.end === "choice") pen.arc(x, y, radius, 0, 2 * Math.PI);
      if (node.end === "failure") pen.rect(x - side, y - side, 2 * side, 2 * side);
      if (node.end === "solution") {
        for (const [dx, dy] of [
          [0, -tip],
          [tip, 0],
          [0, tip],
          [-tip, 0],
        ])
          pen.lineTo(x + dx, y + dy);
        pen.closePath();
      }
      pen.fill();
      pen.stroke();
    }
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {TreeNode[]} path
   * @param {number} width
   * @param {number} height
   */
  #labels(pen, path, width, height) {
    const [ink, card, em] = [this.#colour("ink"), this.#colour("card"), this.#em];
    pen.font = `${0.78 * em}px ${getComputedStyle(this.canvas).fontFamily}`;
    pen.textBaseline = "middle";
    for (const node of path) {
      const { label } = this.trace.steps[node.first];
      if (label === undefined) continue;
      const [[x, y], [fromX, fromY]] = [
        this.#point(node),
        this.#point(this.timeline.nodes[node.parent]),
      ];
      if ((y + fromY) / 2 < em / 2 || fromY > height) continue;
      const text = this.trace.texts[label];
      const length = pen.measureText(text).width;
      // On the outer side of the edge, where it hides the least.
      const middle = x + Math.max(Math.min((fromX - x) / 2, 2 * em), -2 * em);
      const leftwards = middle - length - 0.9 * em;
      const rightwards = Math.min(middle + 0.9 * em, width - length - 4);
      const left = x < fromX && leftwards > 0 ? leftwards : rightwards;
      const level = (y + fromY) / 2 - 0.1 * em;
      Object.assign(pen, { fillStyle: card, globalAlpha: 0.85 });
      pen.fillRect(left - 2, level - 0.5 * em, length + 4, em);
      Object.assign(pen, { fillStyle: ink, globalAlpha: 1 });
      pen.fillText(text, left, level);
    }
  }
}
