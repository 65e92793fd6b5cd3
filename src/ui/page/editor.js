// The query editor: a plain textarea over a coloured copy of its text, with completion and the place of a mistake.

import { suggest, wordOf } from "./completion.js";
import { fill, h, mistakeBox, prose, set, styled } from "./dom.js";
import { colourQuery } from "./highlight.js";
import { link } from "./source.js";

const PAUSE_MS = 350;

/** @param {(text: string, isFinal: boolean) => void} run Called after a pause in typing, and on Enter. */
export function editor(run) {
  const [coloured, underlined, ruler] = ["", "overlay", "overlay"].map((name) =>
    h("pre", { class: name, "aria-hidden": true }),
  );
  const menu = h("div", { class: "menu", id: "suggestions", role: "listbox", hidden: true });
  const message = h("div");
  const input = h("textarea", {
    role: "combobox",
    "aria-label": "Query",
    "aria-controls": "suggestions",
    "aria-expanded": false,
    autocapitalize: "off",
    autocomplete: "off",
    spellcheck: "false",
    placeholder: "callers(UserService.save) - test_files()",
    oninput: edited,
    onkeydown,
    onblur: () => offer([]),
    onclick: () => offer([]),
  });
  /** @type {Page.Suggestion[]} */
  let suggestions = [];
  let [active, timer, request] = [0, 0, new AbortController()];
  const beforeCaret = () => input.value.slice(0, input.selectionStart);

  function paint() {
    fill(coloured, colourQuery(input.value), "\n");
    fill(underlined);
  }

  /** @param {boolean} isFinal */
  function submit(isFinal) {
    clearTimeout(timer);
    timer = 0;
    run(input.value, isFinal);
  }

  function edited() {
    paint();
    clearTimeout(timer);
    timer = setTimeout(submit, PAUSE_MS, false);
    if (wordOf(beforeCaret())) complete();
    else offer([]);
  }

  async function complete() {
    request.abort();
    request = new AbortController();
    const [{ signal }, word] = [request, wordOf(beforeCaret())];
    // The query's own answer says why the server cannot be asked.
    const found = await suggest(word, signal).catch(() => []);
    if (!signal.aborted) offer(found.some(({ text, isCall }) => text === word && !isCall) ? [] : found);
  }

  /** @type {(found: Page.Suggestion[], chosen?: number) => void} */
  function offer(found, chosen = 0) {
    request.abort();
    [suggestions, active, menu.hidden] = [found, chosen, !found.length];
    set(input, {
      "aria-expanded": !menu.hidden,
      "aria-activedescendant": menu.hidden ? undefined : `suggestion-${active}`,
    });
    const options = found.map(({ text, kind }, index) => {
      /** @param {Event} event */
      const onpointerdown = (event) => {
        event.preventDefault();
        accept(found[index]);
      };
      const attributes = {
        id: `suggestion-${index}`,
        role: "option",
        "aria-selected": index === active,
        onpointerdown,
      };
      return h("div", attributes, h("span", "name", text), h("span", "kind", kind));
    });
    const [doc, before, anchor] = [found[active]?.doc, beforeCaret(), h("span", "", " ")];
    fill(ruler, before.slice(0, before.length - wordOf(before).length), anchor);
    styled(fill(menu, options, doc && h("p", "", prose(doc))), {
      x: `${anchor.offsetLeft}px`,
      y: `${anchor.offsetTop}px`,
    });
  }

  /** @param {Page.Suggestion} suggestion */
  function accept({ text, isCall, kind }) {
    const caret = input.selectionStart;
    const needsBrackets = isCall && !/^[+*]?\(/.test(input.value.slice(caret));
    input.setSelectionRange(caret - wordOf(beforeCaret()).length, caret);
    // Unlike setting the value, this can be undone.
    document.execCommand("insertText", false, text + (needsBrackets ? "()" : kind === "keyword" ? " " : ""));
    if (needsBrackets) input.setSelectionRange(input.selectionStart - 1, input.selectionStart - 1);
    if (kind !== "folder") offer([]);
  }

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    const { key, shiftKey, ctrlKey, isComposing } = event;
    const count = suggestions.length;
    if (isComposing) return;
    if (key === " " && ctrlKey) complete();
    else if (count && (key === "ArrowDown" || key === "ArrowUp"))
      offer(suggestions, (active + (key === "ArrowUp" ? count - 1 : 1)) % count);
    else if (count && (key === "Enter" || key === "Tab") && !shiftKey) accept(suggestions[active]);
    else if (key === "Escape") count ? offer([]) : input.blur();
    else if (key === "Enter" && !shiftKey) {
      offer([]);
      submit(true);
    } else {
      if (["ArrowLeft", "ArrowRight", "Home", "End"].includes(key)) offer([]);
      return;
    }
    event.preventDefault();
  }

  paint();
  return {
    element: h("div", "editor", h("div", "layers", coloured, underlined, ruler, input, menu), message),
    /** @param {string} text Ignored while newer text waits to be run. */
    show(text) {
      if (timer || input.value === text) return;
      input.value = text;
      paint();
    },
    /** @param {Ark.Mistake} [mistake] */
    mark(mistake) {
      fill(message, mistake && mistakeBox(mistake, link));
      set(input, { "aria-invalid": !!mistake });
      const [start, end] = mistake?.range ?? [];
      const wrong = input.value.slice(start, end) || " ";
      fill(underlined, start !== undefined && !timer && [input.value.slice(0, start), h("mark", "", wrong)]);
    },
  };
}
