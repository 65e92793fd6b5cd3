// The query page: an editor, its answer as a table or a graph, and the proof of a row.

import { ask } from "./api.js";
import { drawDiagram } from "./diagram.js";
import { button, emptyState, fill, h, iconButton, number, prose, segmented, set } from "./dom.js";
import { editor } from "./editor.js";
import { colourQuery } from "./highlight.js";
import { proof } from "./proof.js";
import { region } from "./region.js";
import { address, currentRoute, go, NOTHING_OPEN } from "./route.js";
import { table } from "./rows.js";

const [FEW_ROWS, MOST_ROWS] = [200, 5000];

/** Each of these means something in any project. */
const EXAMPLES = {
  "Import cycles": "cycles()",
  "Code that nothing uses": "unused() - test_files()",
  "Long functions": "(function * | method *) where lines > 60",
  "Who uses each outside package": 'imports(not test_files(), package "*")',
  "Tests to run for uncommitted changes": "tests(changed())",
  "Files that many depend on": "?- file(File), Users = count(F : dependents(File, F)), Users > 3.",
};

/** @returns {Page.View} */
export function queryView() {
  const [results, reasons, totals] = [
    region("stage results"),
    region("reasons"),
    h("span", { class: "totals", role: "status" }),
  ];
  const input = editor((q, isFinal) => {
    if (q !== (currentRoute().q ?? ""))
      go({ ...NOTHING_OPEN, q, sort: undefined, limit: undefined }, isFinal ? "assign" : "replace");
    else input.mark(mistake);
  });
  const tiers = segmented("Weakest tier", { exact: "Exact", inferred: "Inferred", candidate: "Candidate" }, (tier) =>
    go({ ...NOTHING_OPEN, tier }),
  );
  const forms = segmented("Form", { table: "Table", graph: "Graph" }, (form) => go({ ...NOTHING_OPEN, form }));
  const toolbar = h("div", "toolbar", totals, h("span", "muted", "Down to"), tiers.element, forms.element);
  /** @type {HTMLInputElement} */
  const everyRule = h("input", {
    type: "checkbox",
    onchange: () => go({ rules: everyRule.checked ? 1 : undefined }, "replace"),
  });
  const close = iconButton("cross", "Close the proof", () => go(NOTHING_OPEN));

  /** @type {Ark.Mistake | undefined} */
  let mistake;
  /**
   * While a query has a mistake, the last answer stays, faded.
   * @param {Ark.Mistake} [found]
   */
  function mark(found) {
    mistake = found;
    input.mark(found);
    results.element.inert = !!found;
    if (found) fill(totals);
    return null;
  }

  function markRow() {
    const { row } = currentRoute();
    for (const [index, each] of results.element.querySelectorAll("tbody tr").entries()) {
      set(each, { "aria-current": String(index) === row || undefined });
    }
  }

  /** @type {(answer: Ark.Answer, question: Ark.Question) => Page.Child} */
  function drawTable(answer, { sort, limit = FEW_ROWS }) {
    const { rows, total } = answer;
    mark();
    fill(totals, answer.totals);
    queueMicrotask(markRow);
    /** @param {number} row */
    const choose = (row) => go({ row, file: rows[row].place?.file, line: rows[row].place?.line }, "replace");
    const more =
      limit < MOST_ROWS
        ? button("button", () => go({ limit: Math.min(limit * 5, MOST_ROWS) }, "replace"), "Show more")
        : prose(`\`ark query\` prints all ${number(total)} rows.`);
    return [
      notes(answer),
      total
        ? table(answer, sort, { choose, sort: (key) => go({ ...NOTHING_OPEN, sort: key }) })
        : emptyState("No rows"),
      rows.length < total && h("p", "footer", more),
    ];
  }

  /** @param {Ark.Replies["graph"]} answer */
  function drawGraph(answer) {
    mark();
    const { diagram } = answer;
    fill(totals, answer.totals);
    /** @param {Page.Selection} selection */
    const choose = (selection) => {
      const place = diagram.nodes[selection[0]]?.place;
      drawing.select(selection);
      go({ file: place?.file, line: place?.line }, "replace");
    };
    const drawing = drawDiagram(diagram, "graph", { choose, open: (node) => choose([node]) });
    return [notes(answer), diagram.nodes.length ? h("div", "stage", drawing.element) : emptyState("No rows")];
  }

  return {
    element: h("div", "view", input.element, toolbar, results.element),
    detail: h(
      "div",
      "detail",
      h("header", "", h("h2", "", "Why this row holds"), h("label", "", everyRule, "Every rule"), close),
      reasons.element,
    ),
    update({ q: text = "", tier = "inferred", form = "table", sort, limit, row, rules }) {
      const question = { text, tier, sort, limit: Number(limit) || undefined };
      input.show(text);
      tiers.show(tier);
      forms.show(form);
      toolbar.hidden = !text.trim();
      if (toolbar.hidden)
        results.show(
          "",
          (signal) => ask("relations", {}, signal),
          (relations) => [mark(), guide(relations)],
          mark,
        );
      else if (form === "graph")
        results.show([form, text, tier], (signal) => ask("graph", { question }, signal), drawGraph, mark);
      else
        results.show(
          question,
          (signal) => ask("query", { question }, signal),
          (answer) => drawTable(answer, question),
          mark,
        );
      everyRule.checked = !!rules;
      markRow();
      if (row === undefined) return undefined;
      reasons.show(
        [text, tier, sort, row, rules],
        (signal) => ask("proof", { question, row: Number(row) }, signal),
        (found) => proof(found, !!rules),
      );
      return "wide";
    },
  };
}

/** @param {Pick<Ark.Answer, "notes">} answer */
const notes = (answer) => answer.notes.map(({ message }) => h("p", "note", prose(message)));

/** @param {Ark.Relation[]} relations */
function guide(relations) {
  const examples = Object.entries(EXAMPLES).map(([title, q]) =>
    h("a", { class: "card", href: address("query", { q }) }, h("strong", "", title), h("pre", "", colourQuery(q))),
  );
  const entries = relations.map(({ usage, doc }) => [h("dt", "", colourQuery(usage)), h("dd", "", prose(doc))]);
  return h(
    "div",
    "guide",
    h("h3", "", "Try"),
    h("div", "examples", examples),
    h("h3", "", "Relations"),
    h("dl", "", entries),
  );
}
