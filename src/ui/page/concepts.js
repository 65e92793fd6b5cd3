// The vocabulary: the check's findings, and each concept's members, drift and violations.

import { ask } from "./api.js";
import { counted, emptyState, h, icon, mistakeBox, number, prose, set, tierBadge, withArrowKeys } from "./dom.js";
import { drift, findings, paged, STATUSES, statusBadge, violationList } from "./findings.js";
import { region } from "./region.js";
import { address, currentRoute } from "./route.js";
import { link } from "./source.js";

/** @returns {Page.View} */
export function conceptsView() {
  const [index, content] = [region("index"), region("reading")];
  const markCurrent = () => {
    for (const entry of index.element.querySelectorAll("a")) {
      set(entry, { "aria-current": entry.dataset.id === currentRoute().concept || undefined });
    }
  };
  return {
    element: h("div", "view concepts", index.element, content.element),
    update({ concept: id }) {
      index.show(
        "",
        (signal) => ask("check", {}, signal),
        ({ report }) => {
          queueMicrotask(markCurrent);
          return report && contents(report);
        },
      );
      markCurrent();
      content.show(
        id,
        (signal) => Promise.all([ask("check", {}, signal), id ? ask("concept", { id }, signal) : undefined]),
        ([{ report, mistake }, concept]) => {
          if (report) return h("article", "", concept ? conceptPage(concept, report) : findings(report, link));
          if (mistake) return mistakeBox(mistake, link);
          return emptyState(
            "No vocabulary yet",
            prose("`ark init` writes `.ark/vocab.yaml`, which names a project's concepts and rules."),
          );
        },
        (mistake) => mistakeBox(mistake, link),
      );
      return undefined;
    },
  };
}

/** @param {Ark.Report} report */
function contents({ passed, rules, concepts }) {
  /** @type {(id: string | undefined, tone: string, text: string, figure: number) => HTMLElement} */
  const entry = (id, tone, text, figure) =>
    h(
      "a",
      { class: "item stop", href: address("concepts", { concept: id }), "data-id": id },
      h("span", `dot ${tone}`),
      h("span", "name", text),
      h("span", "figure", number(figure)),
    );
  const entries = concepts.map(({ id, status, member_count }) => entry(id, STATUSES[status][0], id, member_count));
  const heading = entries.length > 0 && h("h3", "", "Concepts");
  return withArrowKeys(
    h(
      "nav",
      { "aria-label": "Vocabulary" },
      entry(undefined, passed ? "pass" : "violation", "Rules", rules.length),
      heading,
      entries,
    ),
  );
}

/** @type {(concept: Ark.Concept, report: Ark.Report) => Page.Child} */
function conceptPage(concept, { vocabulary, rules }) {
  const { id, title, description, note, line, tracks, members = [] } = concept;
  const files = new Set(members.map((member) => member.file));
  const breaches = rules.flatMap((rule) =>
    rule.violations.filter(({ file }) => files.has(file)).map((violation) => ({ rule, violation })),
  );
  const stages = [...Map.groupBy(members, (member) => member.stage)].map(([stage, all]) => [
    h("h3", "", stage ?? "Members", h("span", "count", number(all.length))),
    h("div", "card members", paged(all, 100, memberRow)),
  ]);
  return [
    h("header", "", h("h1", "", title), statusBadge(concept)),
    [description, note].map((text) => text && h("p", "", prose(text))),
    h(
      "p",
      "muted",
      `${counted(members.length, "member")}, `,
      tracks !== "off" && `tracked by ${tracks}, `,
      "defined at ",
      link({ file: vocabulary, line }),
    ),
    h(
      "div",
      "actions",
      h("a", { class: "button", href: address("map", { by: "concept", concept: id }) }, "Map its files"),
      h("a", { class: "button", href: address("query", { q: `users(@${id}) - @${id}` }) }, "Who uses it"),
    ),
    concept.drift.length > 0 && h("h3", "", "Drift", h("span", "count", number(concept.drift.length))),
    drift(concept, link),
    breaches.length > 0 && [
      h("h3", "", "Violations in its files", h("span", "count", number(breaches.length))),
      violationList(breaches, link, 20),
    ],
    stages,
  ];
}

/** @param {Ark.Member} member */
function memberRow({ file, line, kind, name, tier }) {
  const isWhole = kind === "file" || kind === "package";
  return h(
    "div",
    "member",
    isWhole ? icon(kind) : h("span", "kind", kind),
    file ? link({ file, line: isWhole ? 0 : line }, name) : h("span", "place", name),
    tier !== "exact" && tierBadge(tier),
    !isWhole && h("span", "place name", `${file}:${line}`),
  );
}
