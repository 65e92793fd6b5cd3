// The frame of the page: its tabs, its side panel, its keys, and the watch for changed files.

import { ask, mistakeOf, takeToken } from "./api.js";
import { conceptsView } from "./concepts.js";
import { fill, h, iconButton, mistakeBox, number, set } from "./dom.js";
import { mapView } from "./map.js";
import { projectsView } from "./projects.js";
import { queryView } from "./query.js";
import { expire } from "./region.js";
import { address, currentRoute, go, NOTHING_OPEN } from "./route.js";
import { sourcePane } from "./source.js";

const POLL_MS = 1000;
const TITLES = { projects: "Projects", map: "Map", query: "Query", concepts: "Concepts" };
const KEYS = {
  "1 2 3 4": "Projects, Map, Query, Concepts",
  "/": "Edit the query",
  "↑ ↓ ← →": "Move among boxes, cells and rows",
  Enter: "Select; in the editor, run",
  "Shift+Enter": "Open a box; in the editor, a new line",
  Backspace: "Go up a folder",
  "Ctrl+Space": "Complete a name",
  Esc: "Close the source, then the selection",
  t: "Switch between light and dark",
  "?": "Show these keys",
};

const root = document.documentElement;
const status = h("span", { class: "status", role: "status" });
/** @type {HTMLDialogElement} */
const help = h(
  "dialog",
  { "aria-label": "Keys", onclick: () => help.close() },
  h("h2", "", "Keys"),
  h(
    "dl",
    "",
    Object.entries(KEYS).map(([keys, effect]) => [
      h(
        "dt",
        "",
        keys.split(" ").map((key) => h("kbd", "", key)),
      ),
      h("dd", "", effect),
    ]),
  ),
);

function switchTheme() {
  const isDark = root.dataset.theme
    ? root.dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = isDark ? "light" : "dark";
  localStorage.setItem("ark-theme", root.dataset.theme);
}

/** @param {Ark.Project[]} projects */
function start(projects) {
  const project = () => projects[Number(currentRoute().project)] ?? projects[0];
  /** @type {Record<string, Page.View>} */
  const views = {
    projects: projectsView(projects),
    map: mapView(() => project().name),
    query: queryView(),
    concepts: conceptsView(),
  };
  const tabs = Object.entries(TITLES).map(([page, title]) => h("a", { "data-page": page }, title));
  const onchange = () => location.assign(address(currentRoute().page, { project: picker.selectedIndex || undefined }));
  /** @type {HTMLSelectElement} */
  const picker = h(
    "select",
    { "aria-label": "Project", hidden: projects.length < 2, onchange },
    projects.map(({ name }) => h("option", "", name)),
  );
  const [source, panel, main] = [sourcePane(), h("aside"), h("main")];
  /** Where each tab of each project was left. */
  const visited = new Map();

  function render() {
    const route = currentRoute();
    if (!Object.hasOwn(views, route.page)) return location.replace(address(projects.length > 1 ? "projects" : "map"));
    const view = views[route.page];
    visited.set(`${route.project} ${route.page}`, location.hash);
    for (const tab of tabs) {
      const page = tab.dataset.page ?? "";
      set(tab, {
        href: visited.get(`${route.project} ${page}`) ?? address(page),
        "aria-current": page === route.page ? "page" : undefined,
      });
      if (page === route.page) document.title = `${project().name}: ${tab.textContent} · ark`;
    }
    picker.selectedIndex = projects.indexOf(project());
    if (!main.contains(view.element)) fill(main, view.element, fill(panel, view.detail, source.element));
    const width = view.update(route);
    source.update(route);
    if (view.detail) view.detail.hidden = !width;
    set(panel, { class: `side ${route.file ? "wide" : width}`, hidden: !width && !route.file });
  }

  addEventListener("hashchange", render);
  addEventListener("keydown", (event) => onKey(event, tabs));
  const logo = h("span", "logo", h("img", { src: "icon.svg", alt: "" }), "ark");
  const buttons = [
    iconButton("keys", "Keys", () => help.showModal()),
    iconButton("theme", "Switch theme", switchTheme),
  ];
  fill(document.body, h("header", "top", logo, picker, h("nav", "", tabs), status, buttons), main, help);
  render();
  watch(projects, render);
}

/** @type {(event: KeyboardEvent, tabs: HTMLElement[]) => void} */
function onKey(event, tabs) {
  const { key, target } = event;
  const isTyping = target instanceof HTMLTextAreaElement || target instanceof HTMLSelectElement;
  if (isTyping || help.open || event.ctrlKey || event.metaKey || event.altKey) return;
  if (key === "/") {
    const edit = () => document.querySelector("textarea")?.focus();
    if (currentRoute().page === "query") edit();
    else addEventListener("hashchange", edit, { once: true });
    tabs[2].click();
  } else if (key === "Escape") go(currentRoute().file ? { file: undefined, line: undefined } : NOTHING_OPEN, "replace");
  else if (key === "Backspace")
    [...document.querySelectorAll("button")].findLast((each) => each.closest(".trail"))?.click();
  else if (key === "t") switchTheme();
  else if (key === "?") help.showModal();
  else if (/^[1-4]$/.test(key)) tabs[Number(key) - 1].click();
  else return;
  event.preventDefault();
}

/**
 * Asks, while the page is seen, whether a file of the projects on show has changed.
 * @type {(projects: Ark.Project[], render: () => void) => Promise<void>}
 */
async function watch(projects, render) {
  const pause = (ms = POLL_MS) => new Promise((resolve) => setTimeout(resolve, ms));
  /** @type {(tone: string, text: string) => void} */
  const say = (tone, text) => void (status.textContent === text || fill(status, h("span", `dot ${tone}`), text));
  /** @type {(number | undefined)[]} */
  const revisions = [];
  for (; ; await pause()) {
    if (document.hidden) continue;
    const route = currentRoute();
    try {
      for (const project of route.page === "projects" ? projects.keys() : [Number(route.project) || 0]) {
        const asked = ask("revision", { project });
        while ((await Promise.race([asked, pause(300)])) === undefined) {
          const { progress } = (await ask("projects"))[project];
          say("cycle", progress ? `Indexing ${number(progress[0])} of ${number(progress[1])} files` : "Indexing");
        }
        // The first revision is news too: a file may have changed since the page first asked.
        if (revisions[project] === (await asked)) continue;
        revisions[project] = await asked;
        expire();
        render();
      }
      say("pass", "Live");
    } catch (error) {
      revisions.length = 0;
      say("violation", mistakeOf(error).message);
    }
  }
}

takeToken();
addEventListener("hashchange", () => takeToken() && location.reload());
set(root, { "data-theme": localStorage.getItem("ark-theme") ?? undefined });
ask("projects", { project: 0 }).then(start, (error) => fill(document.body, mistakeBox(mistakeOf(error))));
