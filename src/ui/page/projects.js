// A card for each project: its size, its languages, how much of it is resolved, and whether its check passes.

import { ask } from "./api.js";
import { counted, h, icon, number, prose, styled } from "./dom.js";
import { verdict } from "./findings.js";
import { region } from "./region.js";
import { address } from "./route.js";

/**
 * @param {Ark.Project[]} projects
 * @returns {Page.View}
 */
export function projectsView(projects) {
  const bodies = projects.map(() => region("figures"));
  const cards = projects.map(({ name, root }, number) => {
    /** @type {(page: string, text: string, className?: string) => HTMLElement} */
    const to = (page, text, className = "button") =>
      h("a", { class: className, href: address(page, { project: number || undefined }) }, text);
    const actions = h(
      "div",
      "actions",
      to("map", "Map", "button primary"),
      to("query", "Query"),
      to("concepts", "Concepts"),
    );
    return h(
      "section",
      "card project",
      h("h2", "", to("map", name, "title")),
      h("p", "place", root),
      bodies[number].element,
      actions,
    );
  });
  return {
    element: h("div", "view", h("div", "projects", cards)),
    update() {
      for (const [project, body] of bodies.entries()) {
        /** @param {AbortSignal} signal One at a time, since a browser opens few connections. */
        const load = async (signal) => ({
          summary: await ask("summary", { project }, signal),
          check: await ask("check", { project }, signal),
        });
        body.show("", load, figures);
      }
      return undefined;
    },
  };
}

/** @param {{summary: Ark.Summary, check: Ark.Check}} facts */
function figures({ summary: { languages, symbols, sites, problems }, check: { report, mistake } }) {
  const [files, lines] = [sum(languages.map((each) => each.files)), sum(languages.map((each) => each.lines))];
  const uses = sum(Object.values(sites));
  const sizes = Object.entries({ files, lines, symbols }).map(([name, count]) =>
    h("div", "", h("strong", "", number(count)), name),
  );
  const words = mistake ? `The vocabulary has a mistake: ${mistake.message}` : "No vocabulary; `ark init` writes one";
  return [
    h("div", "sizes", sizes),
    h("h3", "", "Languages"),
    bar(languages.toSorted((left, right) => right.lines - left.lines).map(({ name, lines }) => [name, lines])),
    h(
      "h3",
      "",
      "Names resolved",
      uses > 0 && h("span", "count", `${percent(uses - sites.unresolved, uses)} of ${number(uses)}`),
    ),
    bar(Object.entries(sites)),
    problems > 0 &&
      h("p", "muted", prose(`${counted(problems, "problem")} in reading files; \`ark index\` lists them.`)),
    report
      ? verdict(report)
      : h("div", `verdict ${mistake ? "violation" : ""}`, icon("warning"), h("span", "", prose(words))),
  ];
}

/** @param {number[]} counts */
const sum = (counts) => counts.reduce((total, count) => total + count, 0);

/** @type {(part: number, whole: number) => string} Rounded down, so that 100% means all. */
const percent = (part, whole) => `${Math.floor((1000 * part) / whole) / 10 || "<0.1"}%`;

/** @param {[string, number][]} all */
function bar(all) {
  const parts = all.filter(([, count]) => count > 0);
  const whole = sum(parts.map(([, count]) => count));
  const shares = parts.map(([name, count]) => styled(h("span", `share-${name}`), { share: count }));
  const keys = parts.map(([name, count]) =>
    h("span", "key", h("span", `dot share-${name}`), name, h("span", "muted", percent(count, whole))),
  );
  return [h("div", "bar", shares), h("div", "keys", keys)];
}
