/**
 * Reads the attributes that a sentence states plainly. The thing must open the sentence and the value must end it, so
 * "the deposit for CT-7 was 500" and "AS-1 cost 300 to repair" state nothing.
 *
 *   The value of CT-7 is €40,000.     CT-7's value is €40,000.     CT-7 has a value of €40,000.
 *   AS-101 cost £18,500.              INV-1 was issued on 3 May 2024.     INC-7 was a SEV1.
 */
import type { Span } from "../../model/document.ts";
import { nameKey } from "../../model/graph/referent.ts";
import { type Attribute, type EntityType, type Ontology, spokenName } from "../../model/ontology/ontology.ts";
import { baseFormOf, participleOf, pastTenseOf, presentTenseOf } from "../../text/english/verb-forms.ts";
import { plainText } from "../../text/markup.ts";
import { readAttributes } from "./attribute-values.ts";
import type { DocumentExtraction } from "./document-extraction.ts";
import { nounPhraseIn } from "./forms/values.ts";
import type { IdentifierFinder } from "./phrases/pieces.ts";

/** The ways to state one attribute. Each pattern has the groups `thing` and `value`. */
interface Wording {
  type: EntityType;
  field: string;
  patterns: RegExp[];
}

const MAX_SENTENCE_LENGTH = 200;

export class AttributeReader {
  readonly #wordings: Wording[];
  readonly #finder: IdentifierFinder;
  readonly #trigger: RegExp;

  constructor(ontology: Ontology, finder: IdentifierFinder) {
    const fields = [...ontology.entities.values()]
      .filter(({ madeFrom }) => !madeFrom)
      .flatMap((type) => Object.entries(type.attributes).map(([field, attribute]) => ({ type, field, attribute })))
      .filter(({ attribute }) => attribute.kind !== "boolean");

    this.#finder = finder;
    this.#wordings = fields.map(({ type, field, attribute }) => ({
      type,
      field,
      patterns: patternsOf(type, field, attribute),
    }));
    const cues = new Set(fields.flatMap(({ field, attribute }) => cuesOf(field, attribute)));
    this.#trigger = new RegExp(cues.size > 0 ? `\\b(?:${[...cues].join("|")})` : "(?!)", "i");
  }

  /** A cheap test that rules out most sentences. */
  mayMatch(text: string): boolean {
    return this.#trigger.test(text);
  }

  read(extraction: DocumentExtraction, span: Span): void {
    if (span.end - span.start > MAX_SENTENCE_LENGTH || !this.mayMatch(extraction.assertedTextOf(span))) return;
    const sentence = plainText(extraction.assertedTextOf(span)).replace(/^\d{1,3}[.)] |\.$/g, "");

    for (const { type, field, patterns } of this.#wordings) {
      const { thing = "", value = "" } = patterns.map((pattern) => pattern.exec(sentence)?.groups).find(Boolean) ?? {};
      const referent = thing && this.#referentOf(thing, type, extraction);
      if (!referent || !this.#isValue(value, type.attributes[field]!)) continue;

      const stated = readAttributes(type, [{ field, heading: field, text: value }]);
      if (Object.hasOwn(stated.attributes, field))
        extraction.findings.mentions.push({ start: span.start, end: span.end, referent, ...stated, hasOwnQuote: true });
    }
  }

  /** A name counts only if something of the type is known by it. */
  #referentOf(thing: string, type: EntityType, { referents }: DocumentExtraction) {
    const identifier = referents.identifierIn([type.name], thing);
    if (identifier) return referents.identified(type, { identifiers: { [identifier.field]: identifier.value } });
    return nounPhraseIn(thing, this.#finder)?.name === thing
      ? referents.sought([type.name], [nameKey(thing)])
      : undefined;
  }

  /** Any words would parse as a text, so a text must be a name. A date must give its day and year. */
  #isValue(value: string, { kind, choices }: Attribute): boolean {
    if (choices) return true;
    if (kind === "text") return nounPhraseIn(value, this.#finder)?.name === value;
    return kind === "number"
      ? /^\S*\d\S*(?: \S+)?$|^\p{Lu}{3} \S+$/u.test(value)
      : /^(?:\p{L}* ?\d+\p{L}*[ ,./-]*){2,3}$/u.test(value);
  }
}

/** The forms of a field's name as a verb: "costs" and "cost", or "was issued". */
function verbsOf(field: string): string {
  const base = baseFormOf(spokenName(field));
  return `(?:${presentTenseOf(base)}|${pastTenseOf(base)}|was ${participleOf(base)}|was ${spokenName(field)})`;
}

function cuesOf(field: string, { kind, choices = [] }: Attribute): string[] {
  const noun = spokenName(field);
  const asVerb = kind === "text" ? [] : [String.raw`${verbsOf(field)} (?:on )?(?:\S+ )?\S{0,4}\d`];
  const asChoice = choices.map(
    (choice) => String.raw`(?:is|was) (?:an? )?${String(choice).replace(/[^A-Za-z\d]/g, ".?")}\b`,
  );
  return [`${noun} (?:of|is) `, ...asVerb, ...asChoice].map((cue) =>
    cue.replace(/ (?![?)])/g, String.raw`[\s*_]{1,8}`),
  );
}

function patternsOf(type: EntityType, field: string, { kind, choices }: Attribute): RegExp[] {
  const [noun, typeWord] = [spokenName(field), spokenName(type.name)];
  const thing = `(?:the )?(?:${typeWord} )?(?<thing>.{1,60}?)`;
  const value = "(?<value>.+)";

  return [
    `the ${noun} of ${thing} is ${value}`,
    `${thing}['’]s ${noun} is ${value}`,
    `${thing} has an? ${noun} of ${value}`,
    ...(choices ? [`${thing} (?:is|was(?= an? )) ?(?:an? )?${value}`] : []),
    ...(kind === "date" ? [`${thing} ${verbsOf(field)} on ${value}`] : []),
    ...(kind === "number" && !choices ? [`${thing} ${verbsOf(field)} ${value}`] : []),
  ].map((source) => new RegExp(`^${source}$`, "iu"));
}
