// Why a row holds: the rules that gave it, down to stored facts; and under a use of a name, how that was resolved.

import { ask } from "./api.js";
import { button, h, prose, tierBadge } from "./dom.js";
import { colourCode, colourQuery } from "./highlight.js";
import { region } from "./region.js";
import { link } from "./source.js";

/**
 * Nests steps by their depth.
 * @template {{depth: number}} S
 * @param {S[]} steps
 * @param {(step: S) => Page.Child} draw
 */
function tree(steps, draw) {
  /** @type {{depth: number, list: HTMLElement}[]} */
  const open = [{ depth: -1, list: h("ul", "proof") }];
  for (const step of steps) {
    while (open[open.length - 1].depth >= step.depth) open.pop();
    const list = h("ul");
    open[open.length - 1].list.append(h("li", "", h("div", "step", draw(step)), list));
    open.push({ depth: step.depth, list });
  }
  return open[0].list;
}

/** @param {Ark.Cell} cell */
const value = ({ text, place, kind }) => (place ? link(place, text) : kind === "text" ? JSON.stringify(text) : text);

/** @type {(place: Ark.Place | null, source: string | null) => Page.Child} */
const quotation = (place, source) =>
  place && source && h("div", "where", link(place), h("span", "quote", colourCode(source.trim(), place.file)));

/** @param {string} part */
const isDatalog = (part) => /[?:]-/.test(part);

/**
 * In brief, a proof has the query's own parts, the public relations, and each line of source once.
 * @type {(reasons: Ark.Reason[], isFull: boolean) => HTMLElement}
 */
export function proof(reasons, isFull) {
  const seen = new Set();
  /** @type {(key: unknown) => boolean} */
  const isNew = (key) => !seen.has(JSON.stringify(key)) && !!seen.add(JSON.stringify(key));
  const steps = reasons.map((reason) => {
    const { depth, relation, doc, rule, cells, tier, place, source, isPublic } = reason;
    // A relation with no description is a part of the query, and is known by its text.
    const part = doc === null ? rule : null;
    const isStated = isFull || (isPublic && relation !== "file") || (part !== null && (isDatalog(part) || isNew(part)));
    const content = [
      isStated && h("div", "claim", h("span", "", claim(reason, part)), tier !== "exact" && tierBadge(tier)),
      isFull && part === null && rule !== null && h("pre", "", colourQuery(rule)),
      place && isNew(place) && [quotation(place, source), cells[0].isSite && resolution(place)],
    ];
    return { depth, content };
  });
  return tree(
    steps.filter(({ content }) => content.some(Boolean)),
    ({ content }) => content,
  );
}

/** @type {(reason: Ark.Reason, part: string | null) => Page.Child} */
function claim({ relation, doc, cells }, part) {
  const values = cells.map((cell, index) => [index > 0 && ", ", value(cell)]);
  if (part === null) return [h("span", { class: "token-call", title: doc ?? "" }, relation), "(", values, ")"];
  // An edge's ends follow its member and its place.
  const isEdge = cells[2]?.kind === "integer" && cells[3]?.kind === "integer" && cells.length > 5 && !isDatalog(part);
  return [
    h("code", "", colourQuery(part)),
    h("span", "muted", " gives "),
    isEdge ? [value(cells[4]), " → ", value(cells[5])] : values,
  ];
}

/** @param {Ark.Place} site */
function resolution(site) {
  const answer = region("why");
  const explain = () => {
    asker.remove();
    answer.show(
      site,
      (signal) => ask("why", site, signal),
      (all) => all.map(explanation),
    );
  };
  const asker = button("link", explain, "How was this name resolved?");
  return [asker, answer.element];
}

/** @param {Ark.Why} why */
const explanation = ({ meanings, deadEnd }) => [
  meanings.map(({ steps }) => tree(steps, whyStep)),
  tree(deadEnd, whyStep),
];

/** @param {Ark.WhyStep} step */
const whyStep = ({ tier, rule, statement, place, source }) => [
  h(
    "div",
    "claim words",
    h("span", "", prose(statement), " ", rule && h("span", "kind", rule)),
    tier && tier !== "exact" && tierBadge(tier),
  ),
  quotation(place, source),
];
