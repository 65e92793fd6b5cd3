// What the word before the caret could become.

import { ask } from "./api.js";

const KEYWORDS = `not in where and or package external exported static abstract async private protected public function
  method constructor class interface trait struct enum type const variable property namespace`.split(/\s+/);

const MOST = 12;

/** @param {string} before The text up to the caret. */
export const wordOf = (before) => /[\p{L}\p{N}_$#@./:\\-]*$/u.exec(before.slice(-200))?.[0] ?? "";

/**
 * @param {string} word
 * @param {AbortSignal} signal
 * @returns {Promise<Page.Suggestion[]>}
 */
export async function suggest(word, signal) {
  if (word.startsWith("@")) {
    const concepts = (await ask("check", {}, signal)).report?.concepts ?? [];
    const all = concepts.map(({ id, title, description }) => ({
      text: `@${id}`,
      kind: "concept",
      doc: description ?? title,
    }));
    return all.filter(({ text }) => text.includes(word.slice(1))).slice(0, MOST);
  }
  const [relations, names] = await Promise.all([
    ask("relations", {}, signal),
    word.length > 1 ? ask("names", { word }, signal) : [],
  ]);
  const calls = relations.map(({ name, usage, doc }) => ({
    text: name,
    kind: "relation",
    doc: `\`${usage}\` ${doc}`,
    isCall: true,
  }));
  const keywords = KEYWORDS.map((text) => ({ text, kind: "keyword" }));
  return [...[...calls, ...keywords].filter(({ text }) => text.startsWith(word)), ...names].slice(0, MOST);
}
