import type { Paper } from "./paper.ts";

const COMMANDS: Record<string, string> = {
  "\\": "{\\textbackslash}",
  "{": "{\\textbraceleft}",
  "}": "{\\textbraceright}",
  "~": "{\\textasciitilde}",
  "^": "\\^{}",
  // Some parsers start a new entry at any bare `@`.
  "@": "{@}",
};

/**
 * Lays out an entry as JabRef does, with only the fields that are known. `file` must already be the link that the
 * library needs.
 */
export function formatEntry(key: string, paper: Paper, isBiblatex: boolean): string {
  const { title, authors = [], year, journal, doi, arxiv, file } = paper;
  const fields = Object.entries({
    author: authors.map(authorOf).join(" and "),
    title: title && toLatex(title).replace(/(?<![\\\p{L}])\p{L}+\p{Lu}[\p{L}\d]*/gu, "{$&}"),
    [isBiblatex ? "journaltitle" : "journal"]: journal && toLatex(journal),
    [isBiblatex ? "date" : "year"]: year,
    doi,
    eprint: arxiv,
    [isBiblatex ? "eprinttype" : "archiveprefix"]: arxiv && (isBiblatex ? "arxiv" : "arXiv"),
    file: file && !/[{}\p{Cc}]/u.test(file) && `:${file.replace(/[\\:;]/g, "\\$&")}:PDF`,
  }).filter(([, value]) => value);

  const width = Math.max(...fields.map(([name]) => name.length));
  const lines = fields.map(([name, value]) => `  ${name.padEnd(width)} = {${value}},`);
  return [`@${journal ? "Article" : "Misc"}{${key},`, ...lines, "}", ""].join("\n");
}

function toLatex(text: string): string {
  return text
    .replace(/[\s\p{Cc}\p{Cs}]+/gu, " ")
    .trim()
    .replace(/[\\{}~^@&%$#_]/g, (character) => COMMANDS[character] ?? `\\${character}`);
}

/** Braces keep a name whole that BibTeX would otherwise split into several, or reject. */
function authorOf(name: string): string {
  if (/ and /i.test(name) || name.split(",").length > 3) return `{${toLatex(name)}}`;

  // BibTeX would take the "Jr." of "James Fulton Jr." for the family name.
  return toLatex(name.replace(/^([^,]+) ([^, ]+),? ([JS]r\.?|III?|IV)$/, "$2, $3, $1"));
}
