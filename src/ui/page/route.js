// The address holds all that the page shows, as `#/query?q=cycles()`. A browser sends none of it to the server.

/** @typedef {Record<string, string | number | undefined>} Parameters */

/** @returns {Page.Route} */
export function currentRoute() {
  const [, page = "", parameters = ""] = /^#\/(\w*)\??(.*)$/.exec(location.hash) ?? [];
  return { ...Object.fromEntries(new URLSearchParams(parameters)), page };
}

/**
 * The address of a page of the current project.
 * @param {string} page
 * @param {Parameters} parameters
 */
export function address(page, parameters = {}) {
  const given = Object.entries({ project: currentRoute().project, ...parameters });
  const kept = given.filter(([name, value]) => name !== "page" && value !== undefined && value !== "");
  const text = kept.map(([name, value]) => `${name}=${encodeURIComponent(String(value).toWellFormed())}`).join("&");
  return `#/${page}${text && `?${text.replaceAll("%2F", "/")}`}`;
}

/**
 * Changes some parameters.
 * @param {Parameters} changes
 * @param {"assign" | "replace"} history Whether Back should undo it.
 */
export function go(changes, history = "assign") {
  const route = currentRoute();
  location[history](address(route.page, { ...route, ...changes }));
}

/** The changes that close the side panel. */
export const NOTHING_OPEN = { from: undefined, to: undefined, row: undefined, file: undefined, line: undefined };
