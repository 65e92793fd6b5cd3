// A diagram as a matrix: a row uses the columns that it has a cell in. Only an edge on a cycle lies below the diagonal.

import { button, counted, h, icon, set, styled, withArrowKeys } from "./dom.js";
import { edgeClasses } from "./graph.js";

/**
 * @param {Ark.Diagram} diagram
 * @param {Page.Handlers} handlers
 * @returns {Page.Drawing}
 */
export function matrix({ nodes, edges, order }, { choose, open }) {
  /** @type {number[]} */
  const position = [];
  for (const [index, node] of order.entries()) position[node] = index;
  const side = Math.min(44, Math.max(20, Math.floor(540 / nodes.length)));
  const heaviest = edges.reduce((most, edge) => Math.max(most, edge.weight), 4);

  /** @type {(index: number, className: string, ...extras: Page.Child[]) => HTMLElement} */
  const heading = (index, className, ...extras) =>
    set(
      button(className, () => choose([index]), h("span", "name", nodes[index].label), extras),
      { title: nodes[index].id, tabindex: -1, ondblclick: () => open(index) },
    );
  const columns = order.map((index) => heading(index, "column"));
  const rows = order.map((index) => {
    const { kind, violations, onCycles } = nodes[index];
    const marks = [!!violations?.length && h("span", "dot violation"), !!onCycles && icon("cycle")];
    return heading(index, "row stop", marks, icon(kind));
  });
  const cells = edges.map((edge) => {
    const [row, column] = [position[edge.from], position[edge.to]];
    const label = `${nodes[edge.from].id} → ${nodes[edge.to].id}: ${counted(edge.weight, "edge")}`;
    const text = edge.weight < (side > 34 ? 10000 : side > 24 ? 1000 : 100) ? edge.weight : "••";
    const cell = button(
      `cell stop ${edgeClasses(edge)} ${row > column ? "back" : ""}`,
      () => choose([edge.from, edge.to]),
      text,
    );
    set(cell, { title: label, "aria-label": label, onfocus: () => aim(row, column) });
    return styled(cell, { row, column, heat: Math.log(edge.weight) / Math.log(heaviest) });
  });

  const cross = h("div", { class: "cross", hidden: true });
  const diagonal = order.map((_, row) => styled(h("div", "cell self"), { row, column: row }));
  const body = h("div", "cells", cross, diagonal, cells);
  /** @type {number[]} */
  let selected = [];
  /** @type {(row?: number, column?: number) => void} */
  const aim = (row, column = row) => {
    for (const [index, each] of rows.entries()) each.classList.toggle("lit", index === row);
    for (const [index, each] of columns.entries()) each.classList.toggle("lit", index === column);
    styled(cross, { row: row ?? 0, column: column ?? 0 }).hidden = row === undefined;
  };
  body.addEventListener("pointermove", ({ clientX, clientY }) => {
    const { left, top } = body.getBoundingClientRect();
    aim(Math.floor((clientY - top) / side), Math.floor((clientX - left) / side));
  });
  body.addEventListener("pointerleave", () => aim(...selected));

  const corner = h("div", "corner", "a row uses a column");
  const grid = h("div", "grid", corner, h("div", "columns", columns), h("div", "rows", rows), body);
  return {
    element: styled(withArrowKeys(h("div", { class: "matrix", role: "group", "aria-label": "Matrix" }, grid)), {
      side: `${side}px`,
      count: nodes.length,
    }),
    select(selection) {
      selected = selection.map((node) => position[node]);
      edges.forEach(({ from, to }, index) => {
        cells[index].classList.toggle("selected", from === selection[0] && to === selection[1]);
      });
      aim(...selected);
    },
  };
}
