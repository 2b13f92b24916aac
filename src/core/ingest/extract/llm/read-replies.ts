import type { Span } from "../../../model/document.ts";
import { overlaps } from "../../../model/document.ts";
import type { Profile } from "../../../model/graph/findings.ts";
import { nameKey, type Referent } from "../../../model/graph/referent.ts";
import { type EntityType, isIdentifier, labelKey, type Value } from "../../../model/ontology/ontology.ts";
import { LEGAL_FORMS } from "../../../text/english/legal-forms.ts";
import { ordersAModel, stanceOf } from "../../../text/english/negation.ts";
import { isFunctionWord, OCCUPATIONS, OPENERS, TITLES } from "../../../text/english/prose-words.ts";
import { tenseOf } from "../../../text/time/short-years.ts";
import { currencyAround } from "../../../text/values/currencies.ts";
import { parseValue } from "../../../text/values/parse-value.ts";
import { currencyOfAmount } from "../../../text/values/record-currency.ts";
import { findVerbatim } from "../../../text/verbatim.ts";
import type { DocumentExtraction } from "../document-extraction.ts";
import { type IdentifierFinder, statementSpans, tokeniseSentence } from "../phrases/pieces.ts";
import { cuesOf } from "../phrases/stance.ts";
import { periodFor } from "../phrases/times.ts";
import { currenciesFrom } from "../records.ts";
import { tidyName } from "../referents.ts";
import { profileOf } from "./profile.ts";
import { askedRelations, askedTypes, OTHER } from "./prompt.ts";
import type { Reply } from "./reply.ts";

/** Caps an LLM's confidence below that of a register's row. */
const MAX_CONFIDENCE = 0.95;

/** An entity of a reply whose name is really in the passage. It has no referent if the ontology has no such type. */
interface GroundedEntity {
  name: string;
  type: string;
  referent?: Referent;
}

/** Extracts from an LLM's replies only the claims that the document's text supports. */
export function readReplies(
  extraction: DocumentExtraction,
  stored: ReadonlyMap<string, string>,
  finder: IdentifierFinder,
): Profile | undefined {
  const { document } = extraction;
  const { hearsay = [], templates = [] } = document.structure;
  const skipped = [...hearsay, ...templates];
  const replies = document.units.flatMap((unit) =>
    stored.has(unit.hash) && !skipped.some((span) => overlaps(span, unit))
      ? [{ unit, reply: JSON.parse(stored.get(unit.hash)!) as Reply }]
      : [],
  );
  if (replies.length === 0) return undefined;

  const sentences = statementSpans(document.text);
  for (const { unit, reply } of replies) {
    const passage = new ReplyChecker(
      extraction,
      unit,
      sentences.filter((sentence) => overlaps(sentence, unit)),
      finder,
    );
    const entities = new Map(
      reply.entities.flatMap((entity) => passage.entity(entity)).map((entity) => [nameKey(entity.name), entity]),
    );
    for (const relation of reply.relations) passage.relation(relation, entities);
  }
  return profileOf(extraction, replies);
}

class ReplyChecker {
  readonly #extraction: DocumentExtraction;
  readonly #unit: Span;
  readonly #sentences: readonly Span[];
  readonly #finder: IdentifierFinder;
  /** Whether the passage looks like a prompt injection. If so, the model's claims about it wait for review. */
  readonly #givesOrders: boolean;

  constructor(extraction: DocumentExtraction, unit: Span, sentences: readonly Span[], finder: IdentifierFinder) {
    this.#extraction = extraction;
    this.#unit = unit;
    this.#sentences = sentences;
    this.#finder = finder;
    this.#givesOrders = ordersAModel(extraction.textOf(unit));
  }

  entity({ name, type: typeName, other, description, role, fields }: Reply["entities"][number]): GroundedEntity[] {
    const { ontology, referents, findings } = this.#extraction;
    const found = this.#find(name, this.#unit);
    if (!found || this.#isPartOfAName(found)) return [];

    const sentence = this.#whole(found);
    const type = askedTypes(ontology).find((each) => each.name === typeName);
    if (!type) {
      const term = tidyName(typeName === OTHER ? other : typeName);
      if (term) findings.unmapped.push({ ...sentence, kind: "type", term });
      return [{ name, type: term }];
    }

    const [written] = this.#finder.find(name, 0).filter((each) => each.value === name);
    if (written && !referents.identifierIn([type.name], name)) return [];

    const { identifiers, attributes, currencies } = this.#fieldsOf(type, fields, found);
    if (written) identifiers[referents.identifierIn([type.name], name)!.field] = name;
    const referent =
      Object.keys(identifiers).length > 0
        ? referents.identified(type, { name: written ? undefined : name, identifiers })
        : referents.named([type.name], name, { mayBeNew: !this.#givesOrders, isGuessed: true });

    findings.mentions.push({
      ...sentence,
      referent,
      ...(!this.#givesOrders && {
        attributes,
        ...currenciesFrom(currencies),
        description: tidyName(description),
        role: tidyName(role),
      }),
    });
    return [{ name, type: type.name, referent }];
  }

  relation(said: Reply["relations"][number], entities: ReadonlyMap<string, GroundedEntity>): void {
    const { ontology, findings, document, known } = this.#extraction;
    const [source, target] = [entities.get(nameKey(said.source)), entities.get(nameKey(said.target))];
    const quoted = this.#find(said.quote, this.#unit);
    if (!source || !target || !quoted) return;

    // The whole sentence is the evidence: a model may quote "Acme signed CT-7" from "Nobody thinks Acme signed CT-7".
    const span = this.#whole(quoted);
    const ends = [source, target].flatMap((end) => this.#find(end.name, span) ?? []);
    const sentences = this.#sentences
      .filter((each) => overlaps(each, span))
      .map((each) => tokeniseSentence(document.text, each, [], [], known));
    const stances = sentences.map((each) =>
      stanceOf(cuesOf(each.pieces, ends), {
        start: each.end,
        end: Math.max(...ends.map((end) => end.end), ends.length < 2 ? each.end : 0),
      }),
    );
    if (ends.length === 0 || stances.includes("unasserted") || ordersAModel(this.#extraction.textOf(span))) return;

    const relation = askedRelations(ontology).find((each) => each.name === said.type);
    if (!relation) {
      const term = tidyName(said.type === OTHER ? said.other : said.type);
      if (term) findings.unmapped.push({ ...span, kind: "relation", term, context: `${source.type} → ${target.type}` });
      return;
    }
    if (
      !source.referent ||
      !target.referent ||
      !relation.from.includes(source.type) ||
      !relation.to.includes(target.type)
    )
      return;

    const isToDo = document.structure.tasks?.some((task) => overlaps(task, span) && task.attributes.status !== "done");
    const isPlainlySaid = ends.length === 2 && sentences.length === 1 && stances[0] === "asserted" && !isToDo;
    const isExplicit = said.provenance === "EXPLICIT" && isPlainlySaid && !this.#givesOrders;
    findings.relations.push({
      ...span,
      source: source.referent,
      relation: relation.name,
      target: target.referent,
      provenance: isExplicit ? "EXPLICIT" : "INFERRED",
      confidence: Math.min(said.confidence, MAX_CONFIDENCE),
      extractor: "llm",
      period: periodFor(
        relation,
        sentences.flatMap((each) => each.times).filter((time) => time.period),
      ),
      description: tidyName(said.description) || undefined,
    });
  }

  /**
   * Keeps a value only if it is in the sentence that names the entity. An identifier must also look like one, with no
   * other name between it and the entity.
   */
  #fieldsOf(type: EntityType, fields: Reply["fields"], named: Span) {
    const sentence = this.#whole(named);
    const isBeside = (value: Span) => {
      const between = this.#extraction.textOf({
        start: Math.min(named.end, value.end),
        end: Math.max(named.start, value.start),
      });
      return !/\p{Lu}\p{Ll}/u.test(between.replace(/\b(?:tax|number|email|mail|code)\b/gi, ""));
    };
    const [identifiers, attributes]: [Record<string, string>, Record<string, Value>] = [{}, {}];
    const currencies = new Map<string, string | undefined>();
    const entryFor = <Each>(all: Record<string, Each>, name: string) =>
      Object.entries(all).find(([field]) => labelKey(field) === labelKey(name));

    for (const { name, value } of this.#givesOrders
      ? []
      : fields.filter((field) => this.#find(field.value, sentence))) {
      const [identifier, attribute] = [entryFor(type.identifiers, name), entryFor(type.attributes, name)];
      const parsed = attribute && parseValue(value, attribute[1], { tense: tenseOf(attribute[0]) });
      if (
        identifier &&
        isBeside(this.#find(value, sentence)!) &&
        (identifier[1] === null || isIdentifier(identifier[1], value))
      )
        identifiers[identifier[0]] = tidyName(value);
      else if (parsed && "value" in parsed) {
        const [field] = attribute;
        attributes[field] = parsed.value;
        if (typeof parsed.value !== "number") continue;

        // A model often gives the figure alone, so its currency is read from the sentence.
        const written =
          currencyAround(this.#extraction.document.text, this.#find(value, sentence)!) ?? parsed.denomination;
        currencies.set(field, currencyOfAmount({ field, heading: field, written }, []).currency);
      }
    }
    return { identifiers, attributes, currencies };
  }

  /** Whether a span is only part of a longer name, as "Acme" is in "Acme Logistics" but not in "Acme Ltd". */
  #isPartOfAName(span: Span): boolean {
    const { text } = this.#extraction.document;
    const before = /(\p{Lu}\p{L}*) $/u.exec(text.slice(Math.max(0, span.start - 40), span.start))?.[1];
    const after = /^ (\p{Lu}\p{Ll}+)/u.exec(text.slice(span.end, span.end + 40))?.[1];
    const isOfAName = (word = "the") =>
      !isFunctionWord(word) && ![OPENERS, TITLES, OCCUPATIONS, LEGAL_FORMS].some((words) => words.has(word));
    return (
      /^\p{Lu}\D*$/u.test(this.#extraction.textOf(span)) &&
      [before, after].some((word) => isOfAName(word?.toLowerCase()))
    );
  }

  #find(words: string, within: Span): Span | undefined {
    return findVerbatim(this.#extraction.assertedText, within, words);
  }

  #whole(span: Span): Span {
    const sentences = this.#sentences.filter((each) => overlaps(each, span));
    return { start: sentences[0]!.start, end: sentences.at(-1)!.end };
  }
}
