// A diagram as boxes and arrows, placed by the server, that can be moved and zoomed.

import { h, icon, iconButton, number, set, svg, withArrowKeys } from "./dom.js";

const MARGIN = 36;
const ARROW = 7;
const LARGEST_FIT = 1.35;

/**
 * The classes that colour an edge, here and in the matrix.
 * @param {Ark.Edge} edge
 */
export const edgeClasses = (edge) =>
  `${edge.violations.length ? "violation" : edge.isCycle ? "cycle" : ""} ${edge.tier}`;

/**
 * @param {Ark.Diagram} diagram
 * @param {Page.Handlers} handlers
 * @returns {Page.Drawing}
 */
export function graph(diagram, { choose, open }) {
  const { centres, size, shelf } = place(diagram);
  const routes = route(diagram, centres);
  /** @type {Page.Selection} */
  let selected = [];
  /** @type {(selection: Page.Selection) => Record<string, (event: Event) => unknown>} */
  const events = (selection) => ({
    onclick: () => choose(selection),
    onpointerenter: () => light(selection),
    onpointerleave: () => light(selected),
  });

  const edges = diagram.edges.map((edge, index) =>
    set(drawEdge(diagram, edge, routes[index]), events([edge.from, edge.to])),
  );
  const nodes = diagram.nodes.map((node, index) =>
    set(drawNode(node, centres[index]), {
      ...events([index]),
      ondblclick: () => open(index),
      onfocus: () => {
        light([index]);
        camera.reveal(centres[index]);
      },
      onblur: () => light(selected),
    }),
  );
  const caption = shelf && svg("text", { class: "caption", x: size[0] / 2, y: shelf }, "no edges in this view");
  const scene = svg(
    "g",
    "",
    edges,
    caption || null,
    diagram.order.map((index) => nodes[index]),
  );
  const canvas = withArrowKeys(svg("svg", { class: "canvas", role: "group", "aria-label": "Graph" }, scene));
  const camera = attachCamera(canvas, scene, size, () => choose([]));

  /** @param {Page.Selection} selection */
  function light([first, second]) {
    const near = new Set([first]);
    diagram.edges.forEach(({ from, to }, index) => {
      const isLit = second === undefined ? from === first || to === first : from === first && to === second;
      edges[index].classList.toggle("lit", isLit);
      if (isLit) near.add(from).add(to);
    });
    for (const [index, node] of nodes.entries()) node.classList.toggle("lit", near.has(index));
    canvas.classList.toggle("focused", first !== undefined);
  }

  const zoom = h(
    "div",
    "zoom",
    iconButton("plus", "Zoom in", () => camera.zoom(1.3)),
    iconButton("minus", "Zoom out", () => camera.zoom(1 / 1.3)),
    iconButton("fit", "Fit to the window", camera.fit),
  );
  return {
    element: h("div", "graph", canvas, zoom),
    select(selection) {
      selected = selection;
      for (const [index, node] of nodes.entries()) node.classList.toggle("selected", selection.includes(index));
      light(selection);
    },
  };
}

/**
 * Puts the nodes that have no edge in rows under the rest.
 * @param {Ark.Diagram} diagram
 */
function place({ nodes, size }) {
  const [drawnWidth, drawnHeight] = size ?? [0, 0];
  const loose = nodes.filter((node) => !node.centre);
  const total = loose.reduce((sum, node) => sum + node.size[0] + 12, 0);
  const width = Math.max(drawnWidth, Math.min(total, Math.max(640, Math.sqrt(total * 70))));
  const shelf = drawnHeight && loose.length && drawnHeight + 46;

  /** @type {{nodes: Ark.Node[], width: number}[]} */
  const rows = [];
  for (const node of loose) {
    if (!rows.length || rows[rows.length - 1].width + node.size[0] > width) rows.push({ nodes: [], width: 0 });
    rows[rows.length - 1].nodes.push(node);
    rows[rows.length - 1].width += node.size[0] + 12;
  }
  /** @type {Map<Ark.Node, Ark.Point>} */
  const shelved = new Map();
  let height = shelf || drawnHeight;
  const middle = (drawnWidth || width) / 2;
  for (const row of rows) {
    let x = middle - row.width / 2 + 6;
    for (const node of row.nodes) {
      shelved.set(node, [x + node.size[0] / 2, height + 12 + node.size[1] / 2]);
      x += node.size[0] + 12;
    }
    height += 12 + row.nodes[0].size[1];
  }
  const centres = nodes.map((node) => node.centre ?? /** @type {Ark.Point} */ (shelved.get(node)));
  return { centres, shelf, size: [2 * middle, height, width] };
}

/**
 * Each edge's points. It leaves and meets its nodes squarely, at a port of its own on the side that faces the other end.
 * @param {Ark.Diagram} diagram
 * @param {Ark.Point[]} centres
 */
function route({ nodes, edges, isSideways }, centres) {
  const [along, across] = isSideways ? [0, 1] : [1, 0];
  /** @type {Map<number, number>} How far each layer's boxes reach from its middle. */
  const reach = new Map();
  nodes.forEach(({ size }, node) => {
    reach.set(centres[node][along], Math.max(reach.get(centres[node][along]) ?? 0, size[along] / 2));
  });
  /** @type {(point: Ark.Point, distance: number) => Ark.Point} */
  const moved = ([x, y], distance) => (isSideways ? [x + distance, y] : [x, y + distance]);
  // Of the layout's points, only those in a layer are kept: an edge runs straight through there, and bends between layers.
  const routes = edges.map(({ from, to, path }) => {
    const direction = Math.sign(centres[to][along] - centres[from][along]);
    const inLayers = path?.slice(1, -1).filter((point) => reach.has(point[along])) ?? [];
    return inLayers.flatMap((point) =>
      [-1, 1].map((side) => moved(point, side * direction * (reach.get(point[along]) ?? 0))),
    );
  });
  /** @type {Map<string, {node: number, side: number, ends: {points: Ark.Point[], isStart: boolean, toward: number}[]}>} */
  const sides = new Map();
  edges.forEach(({ from, to, path }, index) => {
    for (const [node, other] of [
      [from, to],
      [to, from],
    ]) {
      const [points, isStart] = [routes[index], node === from];
      const side = Math.sign(centres[other][along] - centres[node][along]) || 1;
      const key = `${node} ${side} ${!path}`;
      const entry = sides.get(key) ?? { node, side, ends: [] };
      entry.ends.push({ points, isStart, toward: (points.at(isStart ? 0 : -1) ?? centres[other])[across] });
      sides.set(key, entry);
    }
  });
  for (const { node, side, ends } of sides.values()) {
    const gap = Math.min(16, (nodes[node].size[across] - 12) / ends.length);
    ends.sort((left, right) => left.toward - right.toward);
    ends.forEach(({ points, isStart }, port) => {
      const start = /** @type {Ark.Point} */ ([...centres[node]]);
      start[across] += (port - (ends.length - 1) / 2) * gap;
      const [box, layer] = [nodes[node].size[along] / 2, reach.get(start[along]) ?? 0];
      if (isStart) points.unshift(moved(start, side * box), moved(start, side * layer));
      else points.push(moved(start, side * (layer + ARROW + 3)), moved(start, side * (box + ARROW)));
    });
  }
  return routes;
}

/**
 * @param {Ark.Diagram} diagram
 * @param {Ark.Edge} edge
 * @param {Ark.Point[]} points
 */
function drawEdge({ nodes, isSideways }, edge, points) {
  const curves = points.slice(1).map(([x, y], index) => {
    const [lastX, lastY] = points[index];
    const [midX, midY] = [(x + lastX) / 2, (y + lastY) / 2];
    return isSideways ? `C${midX},${lastY} ${midX},${y} ${x},${y}` : `C${lastX},${midY} ${x},${midY} ${x},${y}`;
  });
  const d = `M${points[0]}${curves.join("")}`;
  const [[beforeX, beforeY], [x, y]] = points.slice(-2);
  const [dx, dy] = [Math.sign(x - beforeX), Math.sign(y - beforeY)];
  const head = `M${x + dx * ARROW},${y + dy * ARROW}L${x + dy * 4},${y + dx * 4}L${x - dy * 4},${y - dx * 4}z`;
  const [labelX, labelY] = [0, 1].map(
    (axis) => (points[points.length / 2 - 1][axis] + points[points.length / 2][axis]) / 2,
  );
  return svg(
    "g",
    `edge ${edgeClasses(edge)} ${edge.path ? "" : "implied"}`,
    svg("title", "", `${nodes[edge.from].id} → ${nodes[edge.to].id}`),
    svg("path", { class: "target", d }),
    svg("path", { class: "line", d, "stroke-width": 1.2 + Math.min(2.2, Math.log10(edge.weight)) }),
    svg("path", { class: "head", d: head }),
    edge.weight > 1 && edge.path && svg("text", { x: labelX, y: labelY }, number(edge.weight)),
  );
}

/** @type {(node: Ark.Node, centre: Ark.Point) => SVGGElement} */
function drawNode({ id, label, kind, size: [width, height], violations, onCycles }, [x, y]) {
  /** @type {(tone: string, inset: number, content: Page.Child) => SVGGElement} */
  const mark = (tone, inset, content) =>
    svg("g", { class: `mark ${tone}`, transform: `translate(${width - inset} 0)` }, svg("circle", { r: 8.5 }), content);
  const broken = violations?.length ?? 0;
  return svg(
    "g",
    {
      class: "node stop",
      role: "button",
      "aria-label": id,
      transform: `translate(${x - width / 2} ${y - height / 2})`,
    },
    svg("title", "", id),
    svg("rect", { width, height, rx: 7 }),
    set(icon(kind), { x: 10, y: height / 2 - 8 }),
    svg("text", { x: 32, y: height / 2 }, label),
    !!onCycles && mark("cycle", broken ? 21 : 2, set(icon("cycle"), { x: -5.5, y: -5.5, width: 11, height: 11 })),
    broken > 0 && mark("violation", 2, svg("text", "", broken > 99 ? "!" : broken)),
  );
}

/**
 * Keeps the scene fitted to the canvas, until it is dragged or zoomed.
 * @param {SVGSVGElement} canvas
 * @param {SVGGElement} scene
 * @param {number[]} size Twice the scene's middle, its height, and its width.
 * @param {() => void} clickBackground
 */
function attachCamera(canvas, scene, [span, height, width], clickBackground) {
  let [x, y, scale, isMoved, dragged] = [0, 0, 1, false, 0];
  /** @type {(dx: number, dy: number, byUser?: boolean) => void} */
  const move = (dx, dy, byUser = true) => {
    [x, y, isMoved] = [x + dx, y + dy, byUser];
    set(scene, { transform: `translate(${x} ${y}) scale(${scale})` });
  };
  const fit = () => {
    const { clientWidth, clientHeight } = canvas;
    scale = Math.max(
      0.05,
      Math.min(LARGEST_FIT, (clientWidth - 2 * MARGIN) / width, (clientHeight - 2 * MARGIN) / height),
    );
    move((clientWidth - span * scale) / 2 - x, (clientHeight - height * scale) / 2 - y, false);
  };
  /** @type {(factor: number, aboutX?: number, aboutY?: number) => void} */
  const zoom = (factor, aboutX = canvas.clientWidth / 2, aboutY = canvas.clientHeight / 2) => {
    const change = Math.min(3, Math.max(0.05, scale * factor)) / scale;
    scale *= change;
    move((aboutX - x) * (1 - change), (aboutY - y) * (1 - change));
  };
  /** @param {Ark.Point} point */
  const reveal = (point) => {
    const [left, top] = [x + point[0] * scale, y + point[1] * scale];
    const isOutside = left < 0 || top < 0 || left > canvas.clientWidth || top > canvas.clientHeight;
    if (isOutside) move(canvas.clientWidth / 2 - left, canvas.clientHeight / 2 - top);
  };

  new ResizeObserver(() => isMoved || fit()).observe(canvas);
  canvas.addEventListener("pointerdown", () => {
    dragged = 0;
  });
  canvas.addEventListener("pointermove", (event) => {
    dragged += event.buttons === 1 ? Math.hypot(event.movementX, event.movementY) : 0;
    if (event.buttons !== 1 || dragged < 4) return;
    // With the pointer captured, the click that ends the drag goes to the canvas and not to a node.
    canvas.setPointerCapture(event.pointerId);
    move(event.movementX, event.movementY);
  });
  canvas.addEventListener("click", (event) => event.target === canvas && dragged < 4 && clickBackground());
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    const { left, top } = canvas.getBoundingClientRect();
    zoom(Math.exp(-event.deltaY * (event.ctrlKey ? 0.01 : 0.002)), event.clientX - left, event.clientY - top);
  });
  return { fit, zoom, reveal };
}
