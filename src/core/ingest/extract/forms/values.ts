// Reads the names and identifiers in a form's value or a table's cell.
import { plainValue } from "../../../answer/structure/values.ts";
import { nameKey, type Referent } from "../../../model/graph/referent.ts";
import { LEGAL_FORMS } from "../../../text/english/legal-forms.ts";
import { isNegating, stanceOf } from "../../../text/english/negation.ts";
import { NAME_JOINTS, OCCUPATIONS, TITLES } from "../../../text/english/prose-words.ts";
import { tokensOf } from "../../../text/tokens.ts";
import type { DocumentExtraction } from "../document-extraction.ts";
import type { IdentifierFinder, NounPhrase } from "../phrases/pieces.ts";
import { hasLegalForm, type ProseNames } from "../prose-names.ts";

export interface ValueContext {
  extraction: DocumentExtraction;
  finder: IdentifierFinder;
  names: ProseNames;
}

const MAX_VALUE_LENGTH = 500;
const MAX_WORDS_IN_A_NAME = 8;
const MAX_WORDS_IN_A_STATUS = 2;
const WIKILINK = /\[\[[^[\]]{1,200}\]\]/g;
const NO_ONE = /^(?:un\p{L}+(?:ed|wn)|vacant|pending|various|all|other|yes)$/iu;

/** Whether some words plan, suppose or ask. A negation does not count, and nor does a first word such as "List". */
export function isTentative(words: string): boolean {
  const tokens = tokensOf(`the ${words}`).filter(({ word }) => !isNegating(word));
  return stanceOf(tokens, { start: 0, end: Infinity }) === "unasserted";
}

/** Whether a value is a status which says that the work is still to be done. */
export const isStillToCome = (value: string): boolean => /^(?:(?:re)?scheduled|planned|postponed)\.?$/i.test(value);

/** Whether a value is a status such as "proposed", which makes its whole form uncertain. */
export function isTentativeStatus(value: string): boolean {
  const isStatus = value.split(" ").length <= MAX_WORDS_IN_A_STATUS && !/ \p{Lu}|\d/u.test(value);
  return isStatus && (isStillToCome(value) || isTentative(value));
}

/** Whether a remark takes a value back, as in "Orbit Ltd (order cancelled)". */
export const isCancelled = (value: string): boolean => /\bcancell?ed\b/i.test(value);

/** The one name or identifier that a value gives, with any remark in brackets after it left out. */
export function nounPhraseIn(text: string, finder: IdentifierFinder): NounPhrase | undefined {
  const found = text.length > MAX_VALUE_LENGTH ? [] : finder.find(text, 0);
  const [, head = text] = /^([^(<]+?) ?[(<][^()<>]*[)>]\.?$/.exec(text.slice(0, MAX_VALUE_LENGTH)) ?? [];
  const words = head
    .replace(/^the /i, "")
    .replace(/(?<=\p{L}{5})\.$/u, "")
    .split(" ");
  const isTitled = words.length > 1 && TITLES.has(nameKey(words[0]!));
  const name = words.slice(isTitled ? 1 : 0).join(" ");

  const identifiers = found.filter(({ start }) => start === found[0]!.start);
  const [first] = identifiers;
  if (first?.start === 0)
    return found.every(({ start }) => start === 0 || start >= head.length) ? { identifiers } : undefined;
  if (!isName(name)) return undefined;
  if (first && first.start < head.length) return undefined;

  const own = identifiers.filter(({ type }) => type.personLike || type.identity.flat().includes("name"));
  return { name, isTitled, ...(own.length > 0 && { identifiers: own }) };
}

function isName(text: string): boolean {
  const words = text.split(" ");
  const mayJoin = (word: string) => NAME_JOINTS.has(word) || LEGAL_FORMS.has(word) || /^\d{1,4}$/.test(word);
  return (
    words.length <= MAX_WORDS_IN_A_NAME &&
    /^[^:;?!|]+$/.test(text) &&
    /\p{Lu}|\p{Lo}/u.test(text) &&
    words.every((word) => /\p{Lu}|\p{Lo}/u.test(word) || mayJoin(word)) &&
    !NO_ONE.test(text) &&
    !(words.length === 1 && isNegating(text.toLowerCase()))
  );
}

/** The entities of some types that a value lists. With `needsIdentifier`, a mere name is passed over. */
export function referentsIn(
  written: string,
  types: string[],
  { extraction, finder, names }: ValueContext,
  { start, needsIdentifier = false }: { start: number; needsIdentifier?: boolean },
): Referent[] {
  const text = plainValue(written);
  const remarks = text.replace(/\S*\p{Lu}[^\s?]*/gu, "");
  const isHedged =
    isTentative(remarks) || /\b(?:tb[acd]|or)\b/i.test(text) || isCancelled(text) || /^(?:not?|none) /i.test(text);
  if (text.length > MAX_VALUE_LENGTH || isHedged || tokensOf(remarks).some(({ word }) => isNegating(word))) return [];

  const links = written.match(WIKILINK);
  if (links) return needsIdentifier ? [] : links.map((link) => extraction.referents.written(types, link));

  const isOfPeople = types.every((type) => extraction.ontology.entities.get(type)!.personLike);
  const items = itemsOf(text);
  return items.flatMap((item, index) => {
    const parts = item.split(/ and (?![^(]*\))/);
    // "Marks and Spencer" may be one firm, and "Leeds" after "Acme Ltd," is its address.
    const isClear = (parts.length === 1 || isOfPeople || index > 0) && (index === 0 || !hasLegalForm(items[0]!));

    return [...parts, ...(parts.length > 1 && !isClear ? [item] : [])].flatMap((part) => {
      const nounPhrase = nounPhraseIn(part, finder) ?? {};
      const { name = "", identifiers } = nounPhrase;
      const isIdentified = identifiers?.some(({ type }) => types.includes(type.name)) ?? false;
      const isJobTitle =
        isOfPeople &&
        nameKey(name)
          .split(" ")
          .some((word) => OCCUPATIONS.has(word));
      if (!isIdentified && (needsIdentifier || isJobTitle || (identifiers && !name))) return [];
      if (!name && !isIdentified && part.split(" ").length > MAX_WORDS_IN_A_NAME) return [];

      const filler = { start, end: start, nounPhrase, readings: name ? [] : [nameKey(part)] };
      return names.referentOf(filler, types, isClear || hasLegalForm(name)) ?? [];
    });
  });
}

/** Splits a list at its commas, but not within brackets or before the "Inc." of a name. */
function itemsOf(text: string): string[] {
  const items: string[] = [];
  for (const item of text.split(/(?:[;,](?: and)?| \/) (?![^(]*\))/)) {
    if (items.length > 0 && LEGAL_FORMS.has(nameKey(item))) items.push(`${items.pop()}, ${item}`);
    else if (item.trim()) items.push(item.trim());
  }
  return items;
}
