import type { Question } from "../../retrieve/question.ts";
import { countriesIn, countryNames } from "../../text/countries.ts";
import { MONTH_NAMES } from "../../text/periods.ts";

/** What an English question asks for, as far as its wording tells. */
interface QuestionForm {
  wants: "date" | "number" | "name" | "place" | "nationality" | "manner" | "yes-or-no" | "anything";
  /** It offers alternatives: "Which is older, A or B?" */
  isChoice: boolean;
}

const WANTS: [RegExp, QuestionForm["wants"]][] = [
  [/\bdate of\b|^when\b|\b(?:what|which) (?:year|date|day|month|century|decade|time)\b|\bwhen\W*$/, "date"],
  [
    /\bhow (?:many|much|long|old|far|tall|high|big|large|often)\b|\bwhat (?:percentage|number|is the population)\b/,
    "number",
  ],
  [/\bnationality\b|\b(?:what|which) country\b/, "nationality"],
  [/^where\b|\bwhere\W*$|\b(?:what|which) (?:city|town|state|county|village)\b|\b(?:place of|birthplace)\b/, "place"],
  [/^(?:who|whom|whose)\b|\b(?:who|whom)\W*$|\b(?:what|which) (?:company|person)\b/, "name"],
  [/^(?:how|why)\b/, "manner"],
];

const OPENS_WITH_A_VERB = /^(?:is|are|was|were|do|does|did|can|could|has|have|had|will|would|should|am|may|must)\b/;

export function formOf(question: string): QuestionForm {
  // Of several sentences, the last one asks.
  const text = question
    .toLowerCase()
    .trim()
    .replace(/^.*[a-z]{3}[.!?]\s+(?=\S)/s, "");
  const isChoice = /\sor\s/.test(text);
  if (OPENS_WITH_A_VERB.test(text) && !isChoice) return { wants: "yes-or-no", isChoice };
  return { wants: WANTS.find(([pattern]) => pattern.test(text))?.[1] ?? "anything", isChoice };
}

const DATE =
  /\d|\b(?:january|february|march|april|may|june|july|august|september|october|november|december|\w+day|century)\b/i;
const NUMBER =
  /\d|\b(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|\w+ty|hundred|thousand|\w+illion|half|once|twice)/i;

/** 1 if an answer is of the kind that was asked for, -1 if it is not, and 0 if any would do. */
export function kindMatch({ wants }: QuestionForm, answer: string): number {
  if (wants === "date") return DATE.test(answer) ? 1 : -1;
  if (wants === "number") return NUMBER.test(answer) ? 1 : -1;
  if (wants === "nationality") return countriesIn(answer).length > 0 ? 1 : -1;

  // "Ethiopian" says where someone is from, and not where they were born.
  if (wants === "place" && (countryNames(answer)[0] ?? answer) !== answer && /(?:an|ish|ese|ch|i)$/.test(answer))
    return -1;
  if (wants === "name" || wants === "place") return /\p{Lu}/u.test(answer) && !/^\d/.test(answer) ? 1 : -1;
  return 0;
}

const ONLY_A_DATE = new RegExp(`^(?:\\d(?:st|nd|rd|th)?|${MONTH_NAMES.join("|")}|[\\s,.–-])+$`, "i");

/** A date is no place and no person, whatever the reader thinks. */
export function isOfAnotherKind({ wants }: QuestionForm, answer: string): boolean {
  return (
    ["name", "place", "nationality"].includes(wants) &&
    ONLY_A_DATE.test(answer) &&
    /\d{4}|\d.*\p{L}{3}|\p{L}{3}.*\d/u.test(answer)
  );
}

/** Whether a sentence has every term of a question, but those that only ask. */
export function spellsOut({ terms }: Question, held: ReadonlySet<number>, least = 1): boolean {
  const asked = terms.flatMap(({ term }, place) => (/^(?:mani|much|list|show|happen)$/.test(term) ? [] : [place]));
  return asked.length >= least && asked.every((place) => held.has(place));
}
