import { combining, latex2unicode } from "unicode2latex";

/** The combining mark of each accent command. The library's table lacks `\b`. */
const ACCENTS: Record<string, string> = { ...combining.tounicode, b: "\u0331" };
const SYMBOLS: Record<string, string | { text?: string; math?: string } | undefined> = latex2unicode;

/** Commands that print as their own names. */
const LOGOS_AND_OPERATORS = /^(?:(?:La|Bib)?TeX|log)$/;

const ACCENTED =
  /\\(?:([`'^~=."])|([urHvdckb])(?![a-zA-Z])) ?(?:\{\s?(\\[ij]|\p{L}\p{M}*|\{\p{L}\p{M}*\})\s?\}|\{\}|(\\[ij](?![a-zA-Z]) ?|\p{L}\p{M}*))/gu;
const MAX_STACKED_ACCENTS = 3;

const TOKEN = /\\(?:href\{[^{}]*\}|noopsort\{[^{}]*\})|\\url\{([^{}]*)\}|\\([a-zA-Z]+) ?|\\(.)|[{}$~]|---?|``|''/g;
const LIGATURES: Record<string, string> = { "~": " ", "--": "–", "---": "—", "``": "“", "''": "”" };

/** A field's LaTeX as the text that it prints. An unknown command is dropped, and its argument is kept. */
export function fromLatex(written: string): string {
  const isDollarPlain = written.replaceAll("\\$", "").split("$").length % 2 === 0;
  const flat = written
    .replace(/\s+/g, " ")
    .replace(/(?<!\\)\$[^$]{1,200}\$/g, (maths) => maths.replace(/(?<!\\)[_^]/g, ""));

  return applyAccents(flat)
    .replace(TOKEN, (token, address, command, escaped) => {
      if (command) return symbolOf(command);
      if (escaped) return /[\\,;: ]/.test(escaped) ? " " : escaped.replace(/[-/!@()]/, "");
      return address ?? LIGATURES[token] ?? (token === "$" && isDollarPlain ? token : "");
    })
    .replace(/ {2,}/g, " ")
    .normalize("NFC")
    .trim();
}

/** Each pass applies the innermost accents: `\~{\^e}` becomes `\~{ê}`, and then `ễ`. */
function applyAccents(latex: string): string {
  let text = latex;
  for (let pass = 0; pass < MAX_STACKED_ACCENTS; pass++)
    text = text.replace(ACCENTED, (_, sign, letter, braced, bare) => {
      const base = (braced ?? bare)?.replace(/[\\ {}]/g, "");
      return base ? base + ACCENTS[sign ?? letter] : (sign ?? "");
    });
  return text;
}

function symbolOf(command: string): string {
  if (LOGOS_AND_OPERATORS.test(command)) return command;
  // In a title, `\circ` is nearly always the degree sign of `$^\circ$`.
  if (command === "circ") return "°";

  const entry = SYMBOLS[`\\${command}`] ?? SYMBOLS[`\\${command.replace(/^text/, "")}`] ?? "";
  const symbol = typeof entry === "string" ? entry : (entry.text ?? entry.math ?? "");
  // The table gives mathematical variants of some letters, such as 𝜇, and a search is typed with the plain ones.
  return symbol.replace(/[\p{L}\u{1d400}-\u{1d7ff}]/gu, (letter) => letter.normalize("NFKC")).replaceAll("\u200b", "");
}
