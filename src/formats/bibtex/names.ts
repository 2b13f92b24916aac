import { fromLatex } from "./latex.ts";

const SUFFIX = /^(?:[JS]n?r\.?|Junior|Senior|II|III|IV|2nd|3rd|4th)$/;
const OTHERS = /,? (?:et\.? al\.?)$/i;

/**
 * The names in an author field, each as "First von Last Jr.". BibTeX also writes "von Last, First" and "von Last, Jr.,
 * First", and biblatex "family=Last, given=First". Catalogues export "Last, First, Jr.".
 */
export function namesFrom(field: string): string[] {
  return splitOutsideBraces(field.replace(/\s+/g, " "), / and /)
    .map((name) => splitOutsideBraces(name.replace(OTHERS, ""), /(?<!\\),/).filter(Boolean))
    .map((parts) => fromLatex((extendedName(parts) ?? inSpokenOrder(parts)).join(" ")))
    .filter((name) => name !== "" && !/^(?:others|et al\.?)$/i.test(name));
}

/** The last word of the family name, in a name that is written either way round. */
export function surnameOf(name: string): string {
  const words = name.split(",")[0]!.trim().split(" ");
  return words.findLast((word) => !SUFFIX.test(word)) ?? words[0]!;
}

/** Reads biblatex's `family=Beethoven, prefix=van, given=Ludwig`. A part with a comma in it is in quotes. */
function extendedName(parts: readonly string[]): string[] | undefined {
  const values = new Map(
    parts.flatMap((part) => {
      const [, key, value] = /^"?([a-z-]{1,20}) ?= ?(.*?)"?$/i.exec(part) ?? [];
      return key ? [[key.toLowerCase(), value!] as const] : [];
    }),
  );
  if (!values.has("family") && !values.has("given")) return undefined;
  return ["given", "prefix", "family", "suffix"].flatMap((key) => values.get(key) ?? values.get(`${key}-i`) ?? []);
}

function inSpokenOrder([family = "", ...rest]: readonly string[]): string[] {
  const isSuffix = (part: string) => SUFFIX.test(fromLatex(part));
  const [suffixes, others] = [rest.filter(isSuffix), rest.filter((part) => !isSuffix(part))];

  // In "Silva, Junior" the only other word is the given name, but "James Fulton, Jr." has its own.
  if (others.length === 0)
    return family.includes(" ") || /\.$/.test(rest[0] ?? "") ? [family, ...rest] : [...rest, family];

  // "Fulton, James E. Jr." lacks the second comma.
  const words = others.pop()!.split(" ");
  if (words.length > 1 && /^[JS]n?r\.?$|^III$/.test(words.at(-1)!)) suffixes.push(words.pop()!);
  return [...words, family, ...others, ...suffixes];
}

/** The parts of a field between separators that no brace encloses. A quoted part of an extended name is kept whole too. */
function splitOutsideBraces(text: string, separator: RegExp): string[] {
  const parts: string[] = [];
  let [depth, from] = [0, 0];

  for (const { 0: found, index } of text.matchAll(
    new RegExp(`[{}]|(?<!\\\\)"[a-z]{1,20}=[^"]{0,300}"|${separator.source}`, "gi"),
  )) {
    if (found === "{" || found === "}") depth += found === "{" ? 1 : -1;
    else if (depth === 0 && !found.startsWith('"')) {
      parts.push(text.slice(from, index));
      from = index + found.length;
    }
  }
  return [...parts, text.slice(from)].map((part) => part.trim());
}
