// The rows of an answer: as a table, or as lines of source under their files.

import { button, h, icon, number, placeText, set, tierBadge, withArrowKeys } from "./dom.js";
import { colourCode } from "./highlight.js";
import { go } from "./route.js";

/** @param {Ark.Cell} cell */
export function cellView({ text, kind, place }) {
  if (kind === "integer" || kind === "text") return h("span", "value", text);
  const isNamed = kind === "file" || kind === "package";
  return h(
    "span",
    { class: "thing", title: place ? placeText(place) : text },
    isNamed ? icon(kind) : h("span", "kind", kind),
    text,
  );
}

/** @param {Ark.Row} row */
const quoted = ({ source, place }) => source && place && h("span", "quote", colourCode(source, place.file));

/**
 * Each column's title, the name that sorts by it, and its content.
 * @param {Ark.Answer} answer
 * @returns {[string, string, (row: Ark.Row) => Page.Child][]}
 */
function columnsOf({ shape, columns, rows }) {
  /** @type {[string, string, (row: Ark.Row) => Page.Child][]} */
  const cells = columns.map((name, index) => [
    name,
    name === "member" && shape === "set" ? "name" : name,
    (row) => cellView(row.cells[index]),
  ]);
  /** @param {Ark.Row} row A file is its own place. */
  const hasLine = (row) => row.place && (shape === "edges" || row.cells[0].kind !== "file");
  /** @param {Ark.Row} row */
  const where = (row) =>
    hasLine(row) && row.place && h("div", "where", h("span", "place", placeText(row.place)), quoted(row));
  /** @param {Ark.Row} row */
  const ends = (row) => [cellView(row.cells[3]), h("div", "thing", h("span", "muted", "→"), cellView(row.cells[4]))];
  /** @type {typeof cells} */
  const shown = shape === "edges" ? [["edge", "from", ends], ...cells.slice(5)] : cells;
  if (shape !== "table" && rows.some(hasLine)) shown.push(["where", "file", where]);
  return [...shown, ["tier", "tier", (row) => tierBadge(row.tier)]];
}

/**
 * @param {Ark.Answer} answer
 * @param {string | undefined} sorted
 * @param {{sort(key: string): void, choose(row: number): void}} handlers
 */
export function table(answer, sorted, { sort, choose }) {
  const columns = columnsOf(answer);
  const headings = columns.map(([title, key]) => {
    const order = sorted === key ? "ascending" : sorted === `-${key}` ? "descending" : undefined;
    return h(
      "th",
      { "aria-sort": order },
      button("", () => sort(sorted === key ? `-${key}` : key), title),
    );
  });
  const rows = answer.rows.map((row, index) =>
    h(
      "tr",
      { class: "stop", onclick: () => choose(index) },
      columns.map(([title, , content]) => h("td", title === "where" ? "wide" : "", content(row))),
    ),
  );
  return h("table", "rows", h("thead", "", h("tr", "", headings)), withArrowKeys(h("tbody", "", rows)));
}

/** @type {(answer: Ark.Answer, offending: Set<string>) => Page.Child} */
export function linesByFile({ rows, total }, offending) {
  const lines = rows.map((row, index) => {
    const { place, tier, cells } = row;
    if (!place) return null;
    const line = button(
      `line stop ${offending.has(placeText(place)) ? "violation" : ""}`,
      () => go({ file: place.file, line: place.line }, "replace"),
      h("span", "number", place.line),
      quoted(row),
      tier !== "exact" && tierBadge(tier),
    );
    const isFirst = rows[index - 1]?.place?.file !== place.file;
    return [isFirst && h("h4", "", icon("file"), place.file), set(line, { title: `uses ${cells[4].text}` })];
  });
  const count = rows.length < total ? `first ${number(rows.length)} of ${number(total)}` : number(total);
  return [h("h3", "", "Lines", h("span", "count", count)), withArrowKeys(h("div", "lines", lines))];
}
