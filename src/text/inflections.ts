import { ENGLISH } from "./language.ts";
import { fold } from "./words.ts";

/** Each verb with its irregular forms. */
const VERBS = `pay paid; buy bought; sell sold; send sent; run ran; write wrote written; take took taken; make made; hold held;
  lead led; build built; give gave given; fall fell fallen; teach taught; meet met; win won; lend lent; spend spent; keep kept;
  oversee oversaw overseen; see saw seen; choose chose chosen; bring brought; leave left; speak spoke spoken; sing sang sung`;

const PLURALS: Record<string, string> = {
  people: "person",
  children: "child",
  men: "man",
  women: "woman",
  criteria: "criterion",
};

const BASES = new Map(
  VERBS.split(";").flatMap((entry) => {
    const [base, ...forms] = entry.trim().split(" ");
    return forms.map((form) => [form, base!] as const);
  }),
);

/** The form in which the inflections of an English word compare equal: "paid", "pays" and "paying". */
export function rootOf(word: string): string {
  const folded = fold(word);
  return ENGLISH.stem(BASES.get(folded) ?? folded) || word;
}

export function isPastForm(word: string): boolean {
  return word.endsWith("ed") || BASES.has(word);
}

/** The word itself, and each noun of which it may be the plural. */
export function singularsOf(word: string): string[] {
  const irregular = Object.hasOwn(PLURALS, word) ? [PLURALS[word]!] : [];
  return [...new Set([word, ...irregular, word.replace(/s$/, ""), word.replace(/es$/, ""), word.replace(/ies$/, "y")])];
}

export function looksPlural(word: string): boolean {
  return Object.hasOwn(PLURALS, word) || /[^su]s$/.test(word);
}

export function pluralOf(noun: string): string {
  const irregular = Object.keys(PLURALS).find((plural) => PLURALS[plural] === noun);
  return (
    irregular ??
    (/[^aeiou]y$/.test(noun) ? `${noun.slice(0, -1)}ies` : /(?:s|x|ch|sh)$/.test(noun) ? `${noun}es` : `${noun}s`)
  );
}
