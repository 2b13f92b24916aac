import { append } from "../../../algorithms/groups.ts";
import { GENERAL_QUESTIONS } from "../../../model/ontology/general.ts";
import { type Ontology, rewritePattern } from "../../../model/ontology/ontology.ts";
import { CUES, type Cue, IDLE } from "../../../text/english/question-cues.ts";
import { escapeRegExp } from "../../../text/patterns.ts";
import { tokensOf } from "../../../text/tokens.ts";

/** A phrase in the form in which the tagger looks it up: lower-case tokens, with a space between each two. */
const keyOf = (phrase: string) =>
  tokensOf(phrase)
    .map(({ word }) => word)
    .join(" ");

/** The wordings that questions may use: general English, together with an ontology's `questions` section. */
export class Phrasebook {
  readonly #synonyms = new Map<string, string[]>();
  readonly #cues = new Map<string, Cue[]>();
  readonly #money: ReadonlySet<string>;
  readonly #ignored: ReadonlySet<string>;
  readonly #purpose: RegExp;
  readonly #rewrites: [pattern: RegExp, replacement: string][];

  constructor({ questions, borrowed }: Ontology) {
    const sections = [questions, ...borrowed, GENERAL_QUESTIONS];

    for (const { synonyms } of sections)
      for (const [meaning, phrases] of Object.entries(synonyms))
        for (const phrase of phrases) append(this.#synonyms, keyOf(phrase), keyOf(meaning));

    for (const [cue, phrases] of sections.flatMap(({ cues }) => Object.entries(cues)))
      for (const phrase of phrases) append(this.#cues, keyOf(phrase), cue as Cue);

    this.#money = new Set(sections.flatMap(({ money }) => money.map(keyOf)));
    this.#ignored = new Set(sections.flatMap(({ ignored }) => ignored.map(keyOf)));
    this.#purpose = purposePattern(sections.flatMap(({ occasions }) => occasions));
    this.#rewrites = sections
      .flatMap(({ rewrites }) => Object.entries(rewrites))
      .map(([pattern, replacement]) => [rewritePattern(pattern), replacement]);
  }

  /** What a phrase may be a synonym of. The caller checks which of those the ontology or the store knows. */
  meaningsOf(phrase: string): string[] {
    return this.#synonyms.get(phrase) ?? [];
  }

  cuesOf(phrase: string): Cue[] {
    const [general = [], own] = [CUES.get(phrase), this.#cues.get(phrase)];
    return own ? [...new Set([...general, ...own])] : general;
  }

  isAboutMoney(phrase: string): boolean {
    return this.#money.has(phrase);
  }

  isIgnored(phrase: string): boolean {
    return IDLE.has(phrase) || this.#ignored.has(phrase);
  }

  /** Drops an opening such as "For the meeting," or "Quick question:". Any other opening may be a condition, and stays. */
  withoutPurpose(question: string): string {
    return question.replace(this.#purpose, "");
  }

  /** The question in plainer words, or undefined if no rewrite matches it. */
  rewriteIdiom(question: string): string | undefined {
    const [pattern, replacement] = this.#rewrites.find(([each]) => each.test(question.trim())) ?? [];
    return pattern && question.trim().replace(pattern, replacement!);
  }
}

function purposePattern(occasions: readonly string[]): RegExp {
  const occasion = `(?:${occasions.map((each) => escapeRegExp(each).replaceAll(" ", "[ -]")).join("|")})`;
  const reason = String.raw`for (?:the |our |my |an? )?${occasion}(?: [a-z]+)?(?:\s*[,:]|(?= i (?:need|want)\b))`;
  const label = String.raw`(?:${occasion} |quick )?(?:query|question|check|one|q)\s*[,:-]`;
  return new RegExp(String.raw`^\s*(?:${reason}|${label})`, "i");
}
