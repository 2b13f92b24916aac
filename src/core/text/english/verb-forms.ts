import { IRREGULAR_VERBS } from "./irregular-verbs.ts";

const FORMS = new Map(IRREGULAR_VERBS.map(([base, past, participle = past]) => [base, { past, participle }]));
const BASES = new Map(IRREGULAR_VERBS.flatMap(([base, ...forms]) => forms.map((form) => [form, base] as const)));

/** Matches a stem that lost a silent "e" to its ending, as in "approv-ed" and "decid-ing". */
const LOST_AN_E = new RegExp(
  [
    "[cuvz]$|[^s]s$|[^gn]g$|(?:ch|r)ang$|[eu]ng$|[^aeilorw]l$",
    "(?:[^aeiou]|qu)(?:at|ar|ad|id|od|ud|ib|in|il|ul|ir|ur|ok|um|ut|ot|ap)$|[iu]at$",
    "^[^aeiou]*[aeiou][^aeiouwxy]$",
    "^(?:creat|complet|delet|compet|invit|excit|unit|ignor|explor|restor|past|tast|wast|typ|renam|welcom|postpon)$",
  ].join("|"),
);
const DOUBLED = /([bgmnprt])\1$|(?<=cance|trave|labe|mode|contro|signa)ll$|(?<=[^aeiou][aeiou])dd$/;
const DOUBLES = /^[^aeiou]+[aeiou][bdgmnpt]$|(?:mit|refer|sfer|cur|cancel|travel|label|model|control)$/;

/** Whether a word in lower case may be a verb's past tense or its participle. */
export const isPast = (word: string): boolean =>
  BASES.has(word) || /^(?:\p{Ll}{2,}[^\P{Ll}e]ed|used|agreed|born)$/u.test(word);

export const isProgressive = (word: string): boolean =>
  /^\p{Ll}{2,}ing$/u.test(word) && !/(?:thing|^bring|^spring|^string|^during|^morning|^evening)$/.test(word);

/** The plain form of a verb: "wrote", "written", "writes" and "writing" all give "write". */
export function baseFormOf(verb: string): string {
  const irregular = FORMS.has(verb) ? verb : BASES.get(verb);
  if (irregular) return irregular;
  if (/^..+ie[ds]$/.test(verb)) return `${verb.slice(0, -3)}y`;
  if (verb === "agreed") return "agree";
  if (!isPast(verb) && !isProgressive(verb)) return verb.replace(/(?<=ss|sh|ch|x|o)es$|(?<!s)s$/, "");

  const stem = verb.replace(/(?:ed|ing)$/, "");
  if (FORMS.has(stem) || stem === verb) return stem;
  if (DOUBLED.test(stem)) return stem.slice(0, -1);
  return LOST_AN_E.test(stem) || FORMS.has(`${stem}e`) ? `${stem}e` : stem;
}

export function pastTenseOf(base: string): string {
  const irregular = FORMS.get(base)?.past;
  if (irregular) return irregular;
  return DOUBLES.test(base) ? `${base}${base.at(-1)}ed` : `${base.replace(/(?<=[^aeiou])y$/, "i").replace(/e$/, "")}ed`;
}

export const participleOf = (base: string): string => FORMS.get(base)?.participle ?? pastTenseOf(base);

export function progressiveOf(base: string): string {
  if (DOUBLES.test(base)) return `${base}${base.at(-1)}ing`;
  return `${base.replace(/ie$/, "y").replace(/(?<=[^eo])e$/, "")}ing`;
}

/** The form that goes with "he" or "she". */
export function presentTenseOf(base: string): string {
  if (base === "have") return "has";
  return /(?:ss|sh|ch|x|o|[^aeiou]y)$/.test(base) ? `${base.replace(/y$/, "i")}es` : `${base}s`;
}
