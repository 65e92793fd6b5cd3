// Colours text by its tokens. Each named group of a pattern is a class.

import { h } from "./dom.js";

const STRING = String.raw`"(?:\\.|[^"\\\n])*"?`;

const KEYWORDS = `abstract and as async await break case catch class const continue def default defer elif else enum
  except export extends false False finally fn for from func function go if implements import in instanceof interface
  is lambda let namespace new nil None not null of or override package private protected public raise range readonly
  return self static struct super switch this throw trait true True try type typeof undefined use var while with yield`;

const QUERY = new RegExp(
  [
    "(?<comment>//.*)",
    `(?<string>${STRING})`,
    String.raw`(?<type>@[\w.-]+)`,
    String.raw`(?<keyword>\?-|:-|(?<![\w./-])(?:not|in|where|and|or|rel)(?![\w./-]))`,
    String.raw`(?<call>\b[a-z]\w*[+*]?(?=\())`,
    String.raw`(?<number>\b\d+\b)`,
  ].join("|"),
  "g",
);

/** @param {string} comment */
const code = (comment) =>
  new RegExp(
    [
      `(?<comment>${comment})`,
      String.raw`(?<string>"""[^]*?(?:"""|$)|${STRING}|'(?:\\.|[^'\\\n])*'?|\x60(?:\\.|[^\x60\\])*\x60?)`,
      String.raw`(?<keyword>(?<![.$])\b(?:${KEYWORDS.split(/\s+/).join("|")})\b)`,
      String.raw`(?<type>\b[A-Z]\w*)`,
      String.raw`(?<call>\b[a-z_]\w*(?=\())`,
      String.raw`(?<number>\b\d[\w.]*)`,
    ].join("|"),
    "g",
  );

const WITH_SLASHES = code(String.raw`//.*|/\*[^]*?(?:\*/|$)`);
const WITH_HASHES = code("#.*");

/**
 * The pieces of each line.
 * @param {string} text
 * @param {RegExp} pattern
 */
function colour(text, pattern) {
  /** @type {Page.Child[][]} */
  const lines = [[]];
  /** @type {(piece: string, kind?: string) => void} */
  const add = (piece, kind) => {
    for (const [index, part] of piece.split("\n").entries()) {
      if (index) lines.push([]);
      lines[lines.length - 1].push(kind ? h("span", `token-${kind}`, part) : part);
    }
  };
  let end = 0;
  for (const match of text.matchAll(pattern)) {
    add(text.slice(end, match.index));
    add(match[0], Object.entries(match.groups ?? {}).find(([, found]) => found)?.[0]);
    end = match.index + match[0].length;
  }
  add(text.slice(end));
  return lines;
}

/** @param {string} text */
export const colourQuery = (text) => colour(text, QUERY).map((line, index) => [index > 0 && "\n", line]);

/** @type {(text: string, file: string) => Page.Child[][]} */
export const colourCode = (text, file) =>
  colour(text, /\.(pyi?|ya?ml|toml|sh)$/.test(file) ? WITH_HASHES : WITH_SLASHES);
