/** What an English question asks for, as far as its wording tells. */
export interface QuestionForm {
  wants: "date" | "number" | "name" | "manner" | "yes-or-no" | "anything";
  /** It offers alternatives: "Which is older, A or B?" */
  isChoice: boolean;
}

const WANTS: [RegExp, QuestionForm["wants"]][] = [
  [/^when\b|\b(?:what|which) (?:year|date|day|month|century|decade|time)\b|\bwhen\W*$/, "date"],
  [
    /\bhow (?:many|much|long|old|far|tall|high|big|large|often)\b|\bwhat (?:percentage|number|is the population)\b/,
    "number",
  ],
  [
    /^(?:who|whom|whose|where)\b|\b(?:who|whom|where)\W*$|\b(?:what|which) (?:city|country|town|state|county|company|person)\b/,
    "name",
  ],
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
  if (wants === "name") return /\p{Lu}/u.test(answer) && !/^\d/.test(answer) ? 1 : -1;
  return 0;
}
