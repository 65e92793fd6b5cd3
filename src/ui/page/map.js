// The map: dependencies by folder or by concept, down to the lines that make each edge.

import { ask } from "./api.js";
import { drawDiagram, formOf } from "./diagram.js";
import { button, fill, h, mistakeBox, placeText, segmented } from "./dom.js";
import { inspect, stepsTo, trail } from "./inspector.js";
import { region } from "./region.js";
import { address, currentRoute, go, NOTHING_OPEN } from "./route.js";
import { linesByFile } from "./rows.js";
import { link } from "./source.js";

const RELATIONS = { dependencies: "All dependencies", imports: "Imports", runtime_imports: "Runtime imports" };

/** @param {Page.Route} route */
const scopeOf = ({ folder, concept, by, edges, tests }) => ({
  folder: folder ?? "",
  concept,
  byConcept: by === "concept",
  relation: edges ?? "dependencies",
  withTests: !!tests,
});

/** @param {Record<string, string | undefined>} where */
const visit = (where) => go({ ...NOTHING_OPEN, form: undefined, ...where });

/**
 * @param {() => string} projectName
 * @returns {Page.View}
 */
export function mapView(projectName) {
  const [stage, lines, facts, crumbs] = [region("stage"), region("edge-lines"), h("div"), h("nav", "trail")];
  const grouping = segmented("Group by", { folder: "Folders", concept: "Concepts" }, (by) =>
    visit({ by: by === "concept" ? by : undefined, folder: undefined, concept: undefined }),
  );
  const form = segmented("Form", { graph: "Graph", matrix: "Matrix" }, (wanted) => go({ form: wanted }));
  const options = Object.entries(RELATIONS).map(([value, text]) => h("option", { value }, text));
  /** @type {HTMLSelectElement} */
  const relation = h("select", { "aria-label": "Edges", onchange: () => go({ edges: relation.value }) }, options);
  /** @type {HTMLInputElement} */
  const tests = h("input", { type: "checkbox", onchange: () => go({ tests: tests.checked ? 1 : undefined }) });
  const toolbar = h("div", "toolbar", crumbs, h("label", "", tests, "Tests"), relation, grouping.element, form.element);

  /** @type {{map: Ark.Map, report?: Ark.Report, drawing: Page.Drawing, inspected?: string} | undefined} */
  let shown;

  /** @param {Page.Selection} selection */
  function choose(selection) {
    const [from, to] = selection.map((node) => shown?.map.diagram.nodes[node].id);
    go({ ...NOTHING_OPEN, from, to }, "replace");
  }

  /** @param {Ark.Node} node */
  function open({ id, kind }) {
    if (kind === "file") go({ file: id, line: undefined });
    else visit(kind === "folder" ? { folder: id } : { concept: id });
  }

  /** @param {Page.Route} route */
  function showSelection(route) {
    if (!shown || shown.inspected === JSON.stringify([route.from, route.to])) return;
    const { map, report, drawing } = shown;
    shown.inspected = JSON.stringify([route.from, route.to]);
    const selection = [route.from, route.to]
      .map((id) => map.diagram.nodes.findIndex((node) => node.id === id))
      .filter((node) => node >= 0);
    const nodes = selection.map((node) => map.diagram.nodes[node]);
    const opener =
      nodes.length === 1 &&
      button("button primary", () => open(nodes[0]), nodes[0].kind === "file" ? "Source" : "Open");
    fill(facts, inspect(selection, { map, report, link, choose, actions: [opener, queries(nodes, route)] }));
    drawing.select(selection);
  }

  /** @param {Page.Route} route */
  function showTrail({ by, concept, folder }) {
    const folders = shown?.map.trail ?? (folder ? ["", folder] : [""]);
    const steps = stepsTo(concept ? `@${concept}` : projectName(), folders, (to) =>
      visit({ folder: to === folders[0] ? undefined : to }),
    );
    if (concept) steps.unshift([projectName(), () => visit({ folder: undefined, concept: undefined })]);
    fill(crumbs, trail(steps));
    grouping.show(by ?? "folder");
  }

  return {
    element: h("div", "view", toolbar, stage.element),
    detail: h("div", "detail", facts, lines.element),
    update(route) {
      const { from, to } = route;
      const scope = scopeOf(route);
      [relation.value, tests.checked] = [scope.relation, scope.withTests];
      if (!shown) showTrail(route);
      stage.show(
        [scope, route.form],
        (signal) => Promise.all([ask("map", { scope }, signal), ask("check", {}, signal)]),
        ([map, { report }]) => {
          const drawing = drawDiagram(map.diagram, route.form, {
            choose,
            open: (node) => open(map.diagram.nodes[node]),
          });
          shown = { map, report, drawing };
          grouping.element.hidden = !report?.concepts.length && !scope.byConcept;
          form.show(formOf(map.diagram, route.form));
          showTrail(route);
          showSelection(currentRoute());
          return drawing.element;
        },
        (mistake) => {
          shown = undefined;
          fill(facts);
          showTrail(route);
          return mistakeBox(mistake, link);
        },
      );
      showSelection(route);
      if (from && to) {
        lines.show(
          [scope, from, to],
          (signal) => Promise.all([ask("edge", { scope, from, to }, signal), ask("check", {}, signal)]),
          ([answer, { report }]) =>
            linesByFile(answer, new Set(report?.rules.flatMap((rule) => rule.violations.map(placeText)))),
        );
      } else lines.clear();
      return to ? "wide" : "narrow";
    },
  };
}

/**
 * Links to the queries that go on from a node or an edge.
 * @type {(nodes: Ark.Node[], route: Page.Route) => Page.Child}
 */
function queries(nodes, { concept, edges = "dependencies", tests }) {
  const [first, second] = nodes.map(({ id, kind }) => {
    const files = kind === "concept" ? `files(@${id})` : JSON.stringify(id);
    return concept ? `(${files} & files(@${concept}))` : files;
  });
  const code = tests ? "" : " - test_files()";
  /** @type {(text: string, q: string) => HTMLElement} */
  const query = (text, q) => h("a", { class: "button", href: address("query", { q }) }, text);
  if (second) return query("Open as a query", `${edges}(${first}${code}, ${second}${code})`);
  return first && [query("Dependents", `dependents(${first}) - ${first}`), query("Tests", `tests(${first})`)];
}
