// A part of the page that shows the answer to one question, and follows the files as they change.

import { mistakeOf } from "./api.js";
import { fill, h, mistakeBox, set } from "./dom.js";
import { currentRoute } from "./route.js";

let revision = 0;

/** Makes every region ask again when it is next shown. */
export function expire() {
  revision += 1;
}

/** @param {string} className */
export function region(className) {
  const element = h("div", `region ${className}`);
  /** @type {{asked?: string, revision?: number, drawn?: string, request?: AbortController, isLoading?: boolean}} */
  const last = {};

  /**
   * Asks only if the question or the files have changed, and draws only if the answer has, so that focus and zoom stay.
   * @template T
   * @param {unknown} question
   * @param {(signal: AbortSignal) => Promise<T>} load
   * @param {(answer: T, isNewQuestion: boolean) => Page.Child} draw
   * @param {(mistake: Ark.Mistake) => Page.Child} fail Gives what to show in place of the answer, or nothing to leave it.
   */
  async function show(question, load, draw, fail = mistakeBox) {
    const asked = JSON.stringify([currentRoute().project, question]);
    // An answer on its way is waited for, or files that keep changing would starve a slow one.
    if (asked === last.asked && (revision === last.revision || last.isLoading)) return;
    const [request, isNewQuestion] = [new AbortController(), asked !== last.asked];
    last.request?.abort();
    Object.assign(last, { asked, revision, request, isLoading: true });
    set(element, { "aria-busy": isNewQuestion });
    try {
      const answer = await load(request.signal);
      const drawn = asked + JSON.stringify(answer);
      if (request.signal.aborted || drawn === last.drawn) return;
      const [scrolled, hadFocus] = [element.scrollTop, element.contains(document.activeElement)];
      fill(element, draw(answer, isNewQuestion)).scrollTop = isNewQuestion ? 0 : scrolled;
      if (hadFocus) /** @type {HTMLElement | null} */ (element.querySelector(".stop"))?.focus({ preventScroll: true });
      last.drawn = drawn;
    } catch (error) {
      if (request.signal.aborted) return;
      const content = fail(mistakeOf(error));
      if (content) fill(element, content);
      last.drawn = undefined;
    } finally {
      if (!request.signal.aborted) {
        last.isLoading = false;
        set(element, { "aria-busy": false });
        if (revision !== last.revision) show(question, load, draw, fail);
      }
    }
  }

  function clear() {
    last.request?.abort();
    last.asked = last.drawn = undefined;
    fill(set(element, { "aria-busy": false }));
  }
  return { element, show, clear };
}
