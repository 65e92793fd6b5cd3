// The source pane, and the links that open it.

import { ask } from "./api.js";
import { button, h, icon, iconButton, placeText } from "./dom.js";
import { colourCode } from "./highlight.js";
import { region } from "./region.js";
import { go } from "./route.js";

/** @type {Page.Link} */
export const link = (place, text) =>
  button(
    "link place",
    (event) => {
      event.stopPropagation();
      go({ file: place.file, line: place.line || undefined });
    },
    text ?? placeText(place),
  );

export function sourcePane() {
  const pane = region("source");
  return {
    element: pane.element,
    /** @param {Page.Route} route */
    update({ file, line: text }) {
      if (!file) return pane.clear();
      const line = Number.parseInt(text ?? "", 10) || 0;
      pane.show(
        [file, line],
        (signal) => ask("source", { file, line }, signal),
        (source, isNew) =>
          draw(source, { file, line }, isNew ? undefined : pane.element.querySelector(".code")?.scrollTop),
      );
    },
  };
}

/** @type {(source: Ark.Source, place: Ark.Place, scrolled?: number) => Page.Child} */
function draw({ first, lines, hasMore }, { file, line }, scrolled) {
  const rows = colourCode(lines.join("\n"), file).map((pieces, index) =>
    h("div", { class: first + index === line ? "line current" : "line", "data-line": first + index }, pieces),
  );
  /** @type {(to: number, text: string) => HTMLElement} */
  const more = (to, text) => button("link more", () => go({ line: to }), text);
  const [before, after] = [
    first > 1 && more(first - 1, "Earlier lines"),
    hasMore && more(first + lines.length, "Later lines"),
  ];
  const code = h(
    "div",
    { class: "code", tabindex: 0, role: "group", "aria-label": "Source" },
    h("div", "", before, rows, after),
  );
  requestAnimationFrame(() => {
    code.scrollTop = scrolled ?? (rows[line - first]?.offsetTop ?? 0) - code.clientHeight / 3;
  });
  const close = iconButton("cross", "Close the source", () => go({ file: undefined, line: undefined }));
  return [h("header", "", icon("file"), h("span", "name", placeText({ file, line })), close), code];
}
