// Builds elements. A string is always text, never markup.

/** @typedef {string | Record<string, string | number | boolean | undefined | ((event: any) => unknown)>} Attributes */

/** Characters that would reorder the text around them. */
const DIRECTION_MARKS = /[\u202a-\u202e\u2066-\u2069]/g;

/** Outlines on a 16 by 16 grid. */
const ICONS = {
  folder: "M2 4a1 1 0 0 1 1-1h3l1.5 2H13a1 1 0 0 1 1 1v6a1 1 0 0 1-1 1H3a1 1 0 0 1-1-1z",
  file: "M4.5 2H9l3.5 3.5V13a1 1 0 0 1-1 1h-7a1 1 0 0 1-1-1V3a1 1 0 0 1 1-1zM9 2v3.5h3.5",
  concept: "M8 2l6 3-6 3-6-3zM2 8l6 3 6-3M2 11l6 3 6-3",
  package: "M8 2l5.5 3v6L8 14l-5.5-3V5zM2.5 5L8 8l5.5-3M8 8v6",
  symbol: "M5.5 4.5L2 8l3.5 3.5M10.5 4.5L14 8l-3.5 3.5",
  cycle: "M13 8a5 5 0 1 1-1.6-3.7M12 1.5v3H9",
  pass: "M3 8.5l3.2 3.2L13 4.5",
  cross: "M4 4l8 8M12 4l-8 8",
  warning: "M8 2.5l6 11H2zM8 7v3M8 11.8v.1",
  plus: "M8 3v10M3 8h10",
  minus: "M3 8h10",
  fit: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
  theme: "M8 2a6 6 0 1 0 6 6.5A4.7 4.7 0 0 1 8 2z",
  keys: "M1.5 4h13v8h-13zM4 6.5h.1M6.7 6.5h.1M9.3 6.5h.1M12 6.5h.1M5 9.5h6",
};

/**
 * @template {Element} E
 * @param {E} element
 * @param {Page.Child[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren();
  /** @param {Page.Child} child */
  const add = (child) => {
    if (Array.isArray(child)) child.forEach(add);
    else if (child instanceof Node) element.append(child);
    else if (child || child === 0) element.append(String(child).replace(DIRECTION_MARKS, spellOut));
  };
  add(children);
  return element;
}

/** @param {string} mark */
const spellOut = (mark) => `\\u${mark.charCodeAt(0).toString(16)}`;

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes A string is the class.
 */
export function set(element, attributes) {
  for (const [name, value] of Object.entries(typeof attributes === "string" ? { class: attributes } : attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    else if (name.startsWith("aria-") && value !== undefined) element.setAttribute(name, String(value));
    else if (value || value === 0) element.setAttribute(name, value === true ? "" : String(value));
    else element.removeAttribute(name);
  }
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} attributes
 * @param {Page.Child[]} children
 */
export function h(tag, attributes = "", ...children) {
  return fill(set(document.createElement(tag), attributes), children);
}

/**
 * @template {keyof SVGElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} attributes
 * @param {Page.Child[]} children
 */
export function svg(tag, attributes, ...children) {
  return fill(set(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes), children);
}

/**
 * The policy forbids a `style` attribute, but not this.
 * @template {HTMLElement} E
 * @param {E} element
 * @param {Record<string, string | number>} variables
 */
export function styled(element, variables) {
  for (const [name, value] of Object.entries(variables)) element.style.setProperty(`--${name}`, String(value));
  return element;
}

/** @param {string} name An icon, or the kind of a symbol. */
export function icon(name) {
  const known = Object.hasOwn(ICONS, name) ? /** @type {keyof typeof ICONS} */ (name) : "symbol";
  const attributes = { class: `icon icon-${known}`, viewBox: "0 0 16 16", width: 16, height: 16, "aria-hidden": true };
  return svg("svg", attributes, svg("path", { d: ICONS[known] }));
}

/** @type {(className: string, onclick: (event: MouseEvent) => unknown, ...children: Page.Child[]) => HTMLButtonElement} */
export const button = (className, onclick, ...children) =>
  h("button", { type: "button", class: className, onclick }, children);

/** @type {(name: string, label: string, onclick: () => unknown) => HTMLButtonElement} */
export const iconButton = (name, label, onclick) =>
  set(button("icon-button", onclick, icon(name)), { title: label, "aria-label": label });

/** @param {number} count */
export const number = (count) => count.toLocaleString("en");

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @type {(tone: string, ...children: Page.Child[]) => HTMLElement} */
export const badge = (tone, ...children) => h("span", `badge ${tone}`, children);

/** @param {Ark.Tier} tier */
export const tierBadge = (tier) => badge(`tier ${tier}`, tier);

/** @param {Ark.Place} place */
export const placeText = ({ file, line }) => (line ? `${file}:${line}` : file);

/** @param {string} text With `code` between backticks, as ark's messages have it. */
export const prose = (text) => text.split("`").map((part, index) => (index % 2 ? h("code", "", part) : part));

/** @type {(title: string, ...advice: Page.Child[]) => HTMLElement} */
export const emptyState = (title, ...advice) => h("div", "empty", h("h2", "", title), h("p", "", advice));

/** @type {(mistake: Ark.Mistake, link?: Page.Link) => HTMLElement} */
export const mistakeBox = ({ message, help, place }, link) =>
  h(
    "div",
    { class: "mistake", role: "alert" },
    h("strong", "", prose(message)),
    help && h("p", "", prose(help)),
    place && link && h("p", "", link(place)),
  );

/**
 * One of a few choices.
 * @param {string} label
 * @param {Record<string, string>} options Each value, with its text.
 * @param {(value: string) => void} choose
 */
export function segmented(label, options, choose) {
  const buttons = Object.entries(options).map(([value, text]) =>
    set(
      button("", () => choose(value), text),
      { value },
    ),
  );
  return {
    element: h("div", { class: "segmented", role: "group", "aria-label": label }, buttons),
    /** @param {string} value */
    show(value) {
      for (const each of buttons) set(each, { "aria-pressed": each.value === value });
    },
  };
}

/** @type {Record<string, Ark.Point | undefined>} */
const DIRECTIONS = { ArrowUp: [0, -1], ArrowDown: [0, 1], ArrowLeft: [-1, 0], ArrowRight: [1, 0] };

/**
 * Makes the container's `.stop` elements one stop for Tab. An arrow key goes to the nearest one that way, and Enter clicks it.
 * @template {Element} E
 * @param {E} container
 */
export function withArrowKeys(container) {
  const stops = /** @type {HTMLElement[]} */ ([...container.querySelectorAll(".stop")]);
  for (const stop of stops) stop.tabIndex = stop === stops[0] ? 0 : -1;
  /** @param {Element} element */
  const centre = (element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return [x + width / 2, y + height / 2];
  };
  /** @param {KeyboardEvent & {target: HTMLElement}} event */
  const onkeydown = (event) => {
    const [from, direction] = [event.target, DIRECTIONS[event.key]];
    if (!stops.includes(from) || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === "Enter" || event.key === " ") {
      event.preventDefault();
      from.dispatchEvent(new MouseEvent(event.shiftKey ? "dblclick" : "click", { bubbles: true }));
    } else if (direction) {
      event.preventDefault();
      const [x, y] = centre(from);
      let [nearest, least] = [from, Infinity];
      for (const stop of stops) {
        const [stopX, stopY] = centre(stop);
        const ahead = (stopX - x) * direction[0] + (stopY - y) * direction[1];
        const cost = ahead + 3 * Math.abs((stopX - x) * direction[1] + (stopY - y) * direction[0]);
        if (ahead > 1 && cost < least) [nearest, least] = [stop, cost];
      }
      [from.tabIndex, nearest.tabIndex] = [-1, 0];
      nearest.focus();
    }
  };
  return set(container, { onkeydown });
}
