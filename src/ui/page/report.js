// The file that `ark check --format html` writes. All its data is in the document.

import { drawDiagram, formOf } from "./diagram.js";
import { button, fill, h, placeText, segmented } from "./dom.js";
import { findings } from "./findings.js";
import { inspect, stepsTo, trail } from "./inspector.js";

/** @type {{name: string, report: Ark.Report, folders: Ark.Map[], concepts: Ark.Map}} */
const { name, report, folders, concepts } = JSON.parse(document.getElementById("data")?.textContent ?? "");

/** @type {Page.Link} */
const link = (place, text) => h("span", "place", text ?? placeText(place));

let shown = folders[0];
const [crumbs, stage, side] = [h("nav", "trail"), h("div", "stage"), h("aside", "side")];
const grouping = segmented("Group by", { folder: "Folders", concept: "Concepts" }, (by) =>
  show(by === "concept" ? concepts : folders[0]),
);
const form = segmented("Form", { graph: "Graph", matrix: "Matrix" }, (wanted) => show(shown, wanted));

/** @type {(map: Ark.Map, wanted?: string) => void} */
function show(map, wanted) {
  shown = map;
  /** @param {string} folder */
  const mapOf = (folder) => folders.find((each) => each.trail.at(-1) === folder);
  /** @param {number} node */
  const open = (node) => {
    const inner = mapOf(map.diagram.nodes[node].id);
    if (inner) show(inner);
  };
  /** @param {Page.Selection} selection */
  const choose = (selection) => {
    const canOpen = selection.length === 1 && mapOf(map.diagram.nodes[selection[0]].id);
    const actions = canOpen && button("button primary", () => open(selection[0]), "Open");
    fill(side, inspect(selection, { map, report, link, choose, actions }));
    drawing.select(selection);
  };
  const drawing = drawDiagram(map.diagram, wanted, { choose, open });
  fill(crumbs, trail(stepsTo(name, map.trail, (folder) => show(mapOf(folder) ?? folders[0]))));
  fill(stage, drawing.element);
  grouping.show(map === concepts ? "concept" : "folder");
  form.show(formOf(map.diagram, wanted));
  choose([]);
}

document.title = `${name}: ark check`;
const toolbar = h("div", "toolbar", crumbs, concepts.diagram.nodes.length > 0 && grouping.element, form.element);
const [verdict, ...cards] = /** @type {Page.Child[]} */ (findings(report, link));
const map = h("section", "report-map", h("div", "view", toolbar, stage), side);
document.body.append(h("main", "report", h("h1", "", name), verdict, map, cards));
show(shown);
