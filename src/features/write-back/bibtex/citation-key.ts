import { libraryEntryOf } from "../../../formats/bibtex/entry.ts";
import { namesFrom, surnameOf } from "../../../formats/bibtex/names.ts";
import type { RawEntry } from "../../../formats/bibtex/syntax.ts";
import type { Paper } from "./paper.ts";

/** Common key patterns, in JabRef's notation. The first is JabRef's default. */
const DEFAULT_PATTERNS = [
  ...["", "_", ":", "-"].flatMap((mark) => [`[auth]${mark}[year]`, `[auth:lower]${mark}[year]`]),
  "[auth][shortyear]",
  "[auth:lower][shortyear]",
  "[auth:lower][year][veryshorttitle:lower]",
  "[auth:lower]_[veryshorttitle:lower]_[year]",
  "[auth][year][veryshorttitle]",
];
const MAX_SAMPLED_ENTRIES = 200;
const FUNCTION_WORD = /^(?:a|an|the|on|of|in|to|for|from|with|at|by|and)$/i;
const SPELLED_OUT: Record<string, string> = {
  ß: "ss",
  ø: "o",
  Ø: "O",
  ł: "l",
  Ł: "L",
  æ: "ae",
  Æ: "Ae",
  đ: "d",
  Đ: "D",
  ı: "i",
};

/**
 * Makes an unused citation key. It follows the library's JabRef pattern, or else the pattern that most of its keys
 * follow.
 */
export function citationKeyOf(
  paper: Paper,
  { pattern, entries, taken }: { pattern?: string; entries: readonly RawEntry[]; taken: readonly string[] },
): string {
  const styled = paper.authors?.length
    ? ((pattern && fillPattern(pattern, paper)) ?? fillPattern(findCommonestPattern(entries), paper))
    : "";
  const stem = styled || `${firstWordOf(paper)}${paper.title ? (paper.year ?? "") : ""}` || identifierOf(paper);

  const used = new Set(taken.map((key) => key.toLowerCase()));
  for (let count = 0; ; count++) {
    const key = stem + (count === 0 ? "" : count <= 26 ? String.fromCharCode(96 + count) : `-${count}`);
    if (!used.has(key.toLowerCase())) return key;
  }
}

function findCommonestPattern(entries: readonly RawEntry[]): string {
  const sample = entries.slice(-MAX_SAMPLED_ENTRIES).map((entry) => ({
    key: entry.key,
    paper: { ...libraryEntryOf(entry), authors: namesFrom(entry.fields.get("author") ?? "") },
  }));
  const scoreOf = (pattern: string) =>
    sample.filter(({ key, paper }) => [key, key.replace(/[a-z]$/, "")].includes(fillPattern(pattern, paper)!)).length;
  const scores = DEFAULT_PATTERNS.map(scoreOf);
  return DEFAULT_PATTERNS[scores.indexOf(Math.max(...scores))]!;
}

/** Fills in a key pattern. It returns undefined if the pattern has a field that is not supported. */
function fillPattern(pattern: string, paper: Paper): string | undefined {
  const [first = ""] = paper.authors ?? [];
  const fields: Record<string, string> = {
    auth: toAscii(surnameOf(first)),
    year: String(paper.year ?? ""),
    shortyear: String(paper.year ?? "").slice(-2),
    veryshorttitle: firstWordOf(paper),
  };

  const key = pattern.replace(/\[(\w+)(?::(lower|upper))?\]/g, (whole, name: string, casing?: string) => {
    const value = Object.hasOwn(fields, name) ? fields[name]! : undefined;
    return (casing === "lower" ? value?.toLowerCase() : casing ? value?.toUpperCase() : value) ?? whole;
  });
  return /^[\w:.+-]*$/.test(key) ? key.replace(/^[_:.+-]+|[_:.+-]+$/g, "") : undefined;
}

const firstWordOf = ({ title = "" }: Paper): string =>
  title
    .split(/\s+/)
    .map(toAscii)
    .find((word) => word !== "" && !FUNCTION_WORD.test(word)) ?? "";

const identifierOf = ({ doi, arxiv }: Paper): string =>
  (doi?.slice(doi.indexOf("/") + 1) ?? (arxiv ? `arXiv${arxiv}` : "paper")).replace(/[^\w.-]+/g, "-").slice(0, 60);

const toAscii = (word: string): string =>
  word.normalize("NFKD").replace(/[^A-Za-z\d]/gu, (character) => SPELLED_OUT[character] ?? "");
