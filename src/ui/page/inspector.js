// What stands around a map: the trail of folders above it, and the facts about whatever is selected.

import { badge, button, counted, h, icon, iconButton, number, tierBadge, withArrowKeys } from "./dom.js";
import { violationList } from "./findings.js";

/**
 * @typedef {object} Context
 * @property {Ark.Map} map
 * @property {Ark.Report | undefined} report
 * @property {Page.Link} link
 * @property {(selection: Page.Selection) => void} choose
 * @property {Page.Child} actions What can be done with the selection.
 */

/**
 * @param {[string, () => void][]} steps The text of each, and what going there does.
 */
export const trail = (steps) =>
  steps.map(([text, visit], index) => [
    index > 0 && h("span", "slash", "›"),
    index < steps.length - 1 ? button("link", visit, text) : h("strong", "", text),
  ]);

/**
 * A step for each folder of a map's trail, named by what it adds to the one before.
 * @type {(top: string, folders: string[], visit: (folder: string) => void) => [string, () => void][]}
 */
export const stepsTo = (top, folders, visit) =>
  folders.map((folder, index) => [
    (index ? folder.slice(folders[index - 1].length) : `${top}/${folder}`).replace(/\/$/, ""),
    () => visit(folder),
  ]);

/**
 * @param {Page.Selection} selection
 * @param {Context} context
 */
export function inspect([first, second], context) {
  const edge = context.map.diagram.edges.find(({ from, to }) => from === first && to === second);
  const content = edge ? edgeFacts(edge, context) : first === undefined ? overview(context) : nodeFacts(first, context);
  const close = first !== undefined && iconButton("cross", "Clear the selection", () => context.choose([]));
  return h("div", "inspector", close, content);
}

/** @param {Context} context */
function overview(context) {
  const { nodes, edges, order } = context.map.diagram;
  const backward = edges.filter((edge) => edge.isCycle && order.indexOf(edge.from) > order.indexOf(edge.to));
  const largest = [...nodes.entries()].sort(([, left], [, right]) => (right.lines ?? 0) - (left.lines ?? 0));
  const { leftOut } = context.map;
  return [
    h("h2", "", "Overview"),
    h("p", "muted", "Click a box or an edge to inspect it. Double-click a box to open it."),
    leftOut > 0 &&
      h("p", "note", `Only the largest ${number(nodes.length)} are drawn; ${number(leftOut)} are left out.`),
    violations([...new Set(nodes.flatMap((node) => node.violations ?? []))], context),
    edgeList("Edges that close a cycle", backward, (edge) => ends(edge, nodes), context),
    list(
      "Size in lines",
      largest.map(([index, node]) => item([icon(node.kind), node.label], node.lines ?? 0, [index], context)),
    ),
  ];
}

/** @type {(index: number, context: Context) => Page.Child} */
function nodeFacts(index, context) {
  const { nodes, edges } = context.map.diagram;
  const { id, kind, files = 0, lines = 0, onCycles = 0, violations: numbers = [] } = nodes[index];
  const [uses, users] = [edges.filter((edge) => edge.from === index), edges.filter((edge) => edge.to === index)];
  return [
    h("h2", "path", icon(kind), id),
    h("p", "muted", kind !== "file" && `${counted(files, "file")}, `, counted(lines, "line")),
    onCycles > 0 &&
      h("p", "", badge("cycle", kind === "file" ? "" : `${counted(onCycles, "file")} `, "on an import cycle")),
    h("div", "actions", context.actions),
    violations(numbers, context),
    edgeList("Uses", uses, (edge) => nodes[edge.to].label, context),
    edgeList("Used by", users, (edge) => nodes[edge.from].label, context),
  ];
}

/** @type {(edge: Ark.Edge, context: Context) => Page.Child} */
function edgeFacts(edge, context) {
  return [
    h("h2", "path", ends(edge, context.map.diagram.nodes)),
    h(
      "p",
      "facts",
      h("span", "muted", `${counted(edge.weight, "pair")} of files`),
      tierBadge(edge.tier),
      edge.isCycle && badge("cycle", "on a cycle"),
    ),
    h("div", "actions", context.actions),
    violations(edge.violations, context),
  ];
}

/** @type {(edge: Ark.Edge, nodes: Ark.Node[]) => string} */
const ends = ({ from, to }, nodes) => `${nodes[from].label} → ${nodes[to].label}`;

/** @type {(numbers: number[], context: Context) => Page.Child} */
function violations(numbers, { report, link }) {
  const all = report?.rules.flatMap((rule) => rule.violations.map((violation) => ({ rule, violation }))) ?? [];
  const wanted = numbers.sort((left, right) => left - right).flatMap((index) => all[index] ?? []);
  return wanted.length > 0 && [heading("Violations", wanted.length), violationList(wanted, link, 4)];
}

/** @type {(title: string, edges: Ark.Edge[], name: (edge: Ark.Edge) => string, context: Context) => Page.Child} */
function edgeList(title, edges, name, context) {
  const items = edges
    .sort((left, right) => right.weight - left.weight)
    .map((edge) => {
      const dot = h("span", `dot ${edge.violations.length ? "violation" : edge.isCycle ? "cycle" : ""}`);
      return item([dot, name(edge)], edge.weight, [edge.from, edge.to], context);
    });
  return list(title, items, items.length);
}

/** @type {(label: [Element, string], figure: number, selection: Page.Selection, context: Context) => HTMLElement} */
const item = ([mark, text], figure, selection, { choose }) =>
  button(
    "item stop",
    () => choose(selection),
    mark,
    h("span", { class: "name", title: text }, text),
    h("span", "figure", number(figure)),
  );

/** @type {(title: string, items: HTMLElement[], count?: number) => Page.Child} */
const list = (title, items, count) =>
  items.length > 0 && [heading(title, count), withArrowKeys(h("div", "items", items))];

/** @type {(title: string, count?: number) => HTMLElement} */
const heading = (title, count) => h("h3", "", title, !!count && h("span", "count", number(count)));
