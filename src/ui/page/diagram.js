// A diagram in the form that suits it, with its legend.

import { counted, emptyState, h, icon, number } from "./dom.js";
import { graph } from "./graph.js";
import { matrix } from "./matrix.js";

/**
 * The form to draw: the one asked for if it can be, and otherwise a graph unless that would be a hairball.
 * @param {Ark.Diagram} diagram
 * @param {string} [wanted]
 */
export function formOf({ nodes, edges, size }, wanted) {
  if (!size) return "matrix";
  const drawn = edges.filter((edge) => edge.path).length;
  const isHairball = drawn > Math.min(90, Math.max(30, 2 * nodes.length)) || size[0] > 1700 || size[1] > 1200;
  return wanted === "graph" || (wanted !== "matrix" && !isHairball) ? "graph" : "matrix";
}

/**
 * @param {Ark.Diagram} diagram
 * @param {string | undefined} wanted
 * @param {Page.Handlers} handlers
 * @returns {Page.Drawing}
 */
export function drawDiagram(diagram, wanted, handlers) {
  const { nodes, edges, size } = diagram;
  if (!nodes.length) return { element: emptyState("Nothing to draw", "No source file is in this view."), select() {} };
  const isGraph = formOf(diagram, wanted) === "graph";
  const { element, select } = (isGraph ? graph : matrix)(diagram, handlers);

  /** @type {(tone: string, text: string, applies: (edge: Ark.Edge) => unknown) => Page.Child} */
  const key = (tone, text, applies) => edges.some(applies) && h("span", "key", h("span", `swatch ${tone}`), text);
  const implied = isGraph ? edges.filter((edge) => !edge.path).length : 0;
  const legend = h(
    "div",
    `legend ${isGraph ? "lines" : "squares"}`,
    key("uses", "uses", () => true),
    key("inferred", "inferred only", (edge) => edge.tier === "inferred"),
    key("candidate", "by name only", (edge) => edge.tier === "candidate"),
    key("cycle", "on a cycle", (edge) => edge.isCycle),
    key("violation", "breaks a rule", (edge) => edge.violations.length),
    nodes.some((node) => node.onCycles) && h("span", "key", icon("cycle"), "has a file on a cycle"),
    h("span", "spacer"),
    implied > 0 && `${number(implied)} of ${counted(edges.length, "edge")} are shortcuts: point at a box to see them`,
    !size && `${counted(edges.length, "edge")} are too many for a graph`,
  );
  return { element: h("div", "diagram", element, legend), select };
}
