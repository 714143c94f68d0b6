// Source code, lightly coloured.
import { html } from "./dom.js";

const KEYWORDS = `auto bool break case char class const constexpr continue default do double else
  enum false float for if inline int long namespace nullptr return short size_t sizeof static
  struct switch template true typename unsigned using void volatile while`.split(/\s+/).join("|");

const TOKEN = new RegExp(
  [
    String.raw`(?<comment>//.*|/\*[^]*?\*/)`,
    String.raw`(?<literal>"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])+'|\b\d[\w.']*)`,
    String.raw`(?<cuda>\b(?:__\w+|threadIdx|blockIdx|blockDim|gridDim)\b)`,
    String.raw`(?<keyword>\b(?:${KEYWORDS})\b|#\w+)`,
  ].join("|"),
  "g",
);

/** A `code` element for each line of a file. @param {string} source */
export function colouredLines(source) {
  const text = source.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n").replace(/\n$/, "");
  const lines = [html("code")];
  const add = (/** @type {string} */ part, kind = "") => {
    for (const [index, piece] of part.split("\n").entries()) {
      if (index > 0) lines.push(html("code"));
      if (piece) {
        lines[lines.length - 1].append(kind ? html("span", { class: kind }, piece) : piece);
      }
    }
  };
  let done = 0;
  for (const token of text.matchAll(TOKEN)) {
    add(text.slice(done, token.index));
    add(token[0], Object.entries(token.groups ?? {}).find(([, found]) => found)?.[0]);
    done = token.index + token[0].length;
  }
  add(text.slice(done));
  return lines;
}
