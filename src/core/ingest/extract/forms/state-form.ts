// Records what one form or row says: its subject's attributes, and the relations that its entries name.
import { plainValue } from "../../../answer/structure/values.ts";
import type { Span } from "../../../model/document.ts";
import type { Period } from "../../../model/graph/findings.ts";
import type { Referent } from "../../../model/graph/referent.ts";
import { type EntityType, isIdentifier, type Value } from "../../../model/ontology/ontology.ts";
import { periodOf } from "../../../text/time/periods.ts";
import { readAttributes, type StatedAttributes } from "../attribute-values.ts";
import { conditionalOn } from "../prose-names.ts";
import type { Entry, Form } from "./find-forms.ts";
import type { LabelReader, Meaning } from "./labels.ts";
import { isLabelled, mayBeNew, type Subject } from "./subjects.ts";
import { isStillToCome, isTentativeStatus, referentsIn, type ValueContext } from "./values.ts";

export interface FormContext extends ValueContext {
  labels: LabelReader;
}

const CONFIDENCE = { named: 0.95, worded: 0.9, doubtful: 0.6 };

/** A quote starts at the line that names the subject, unless it would then be longer than this. */
const MAX_QUOTE_LENGTH = 600;

/** The first subject takes every label that fits it. Another takes a remaining label only if that names a relation. */
export function stateForm(form: Form, [main, ...others]: Subject[], isNegated: boolean, context: FormContext): void {
  const { labels } = context;
  const referent = main && referentOf(main, form, context);
  if (!referent) return;

  const meaningOf = (entry: Entry) => labels.meaningOf(entry.label, main.type);
  const entries = form.entries.filter((entry) => entry !== main.place);
  const isDoubtful =
    isNegated || entries.some((entry) => !meaningOf(entry) && isTentativeStatus(plainValue(entry.value)));
  // A status that the ontology knows is kept as an attribute, but "Repaired by" is not yet true beside "scheduled".
  const isAhead = entries.some(({ value }) => isStillToCome(plainValue(value)));

  const stated = attributesOf(main, form, labels);
  const hasAttributes = Object.keys(stated.attributes).length > 0;
  if (!isDoubtful && (hasAttributes || referent.name !== undefined)) {
    const quoted = entries.filter((entry) => meaningOf(entry)?.is === "attribute" || meaningOf(entry)?.is === "name");
    const span = quoteOf(main, quoted.length > 0 ? quoted : entries);
    context.extraction.findings.mentions.push({ ...span, referent, ...stated, hasOwnQuote: hasAttributes });
  }

  const period = periodIn(entries, main.type, stated.attributes, labels);
  for (const entry of entries) {
    const fitting = others.filter(
      (other) =>
        isLabelled(other, labels) &&
        !labels.typeNamedBy(entry.label) &&
        labels.meaningOf(entry.label, other.type)?.is === "relation",
    );
    const subject = meaningOf(entry) ? main : fitting.length === 1 ? fitting[0] : undefined;
    const own = subject === main ? referent : subject && referentOf(subject, form, context);
    if (!subject || !own) continue;

    const statement = {
      span: quoteOf(subject, [entry]),
      isDoubtful: isDoubtful || (isAhead && / by$/i.test(entry.label)),
      period: subject === main ? period : undefined,
    };
    stateEntry(own, entry, labels.meaningOf(entry.label, subject.type)!, statement, context);
  }
}

interface Statement {
  span: Span;
  isDoubtful: boolean;
  period?: Period;
}

function stateEntry(
  subject: Referent,
  entry: Entry,
  meaning: Meaning,
  statement: Statement,
  context: FormContext,
): void {
  if (meaning.is !== "relation") return;

  const types = context.extraction.ontology.relations.get(meaning.relation)![meaning.isInverse ? "from" : "to"];
  const options = { start: entry.start, needsIdentifier: meaning.matchedBy === "noun" };
  for (const other of referentsIn(entry.value, types, context, options))
    stateRelation(subject, meaning, other, statement, context);
}

export function stateRelation(
  subject: Referent,
  { relation, isInverse, matchedBy }: Meaning & { is: "relation" },
  other: Referent,
  { span, isDoubtful, period }: Statement,
  { extraction }: ValueContext,
): void {
  const [source, target] = isInverse ? [other, subject] : [subject, other];
  extraction.findings.relations.push({
    start: span.start,
    end: span.end,
    source: conditionalOn(source, target),
    relation,
    target: conditionalOn(target, source),
    provenance: "EXPLICIT",
    confidence: CONFIDENCE[isDoubtful ? "doubtful" : matchedBy ? "worded" : "named"],
    extractor: "form",
    period,
  });
}

/** The subject's referent, with any name and identifiers that the form's other entries give it. */
function referentOf(subject: Subject, form: Form, { extraction, labels, names }: FormContext): Referent | undefined {
  const { type, nounPhrase, place } = subject;
  const own = nounPhrase.identifiers?.filter((each) => each.type === type) ?? [];
  const identifiers = Object.fromEntries(own.slice(0, 1).map(({ field, value }) => [field, value]));
  let { name } = nounPhrase;

  for (const entry of form.entries.filter((each) => each !== place)) {
    const [meaning, text] = [labels.meaningOf(entry.label, type), plainValue(entry.value)];
    if (meaning?.is === "name" && text) name ??= text;
    // A heading may be "Contact details", so it never names what an identifier below it identifies.
    const isKey = meaning?.is === "identifier" && text && subject.shownBy !== "other labels";
    if (isKey && meaning.pattern && isIdentifier(meaning.pattern, text)) identifiers[meaning.field] ??= text;
  }

  if (Object.keys(identifiers).length > 0) return extraction.referents.identified(type, { name, identifiers });
  const start = place?.start ?? 0;
  return names.referentOf({ start, end: start, nounPhrase, readings: [] }, [type.name], mayBeNew(subject, form));
}

/** In "CHG-7 | INC-2 | 3 May" the date may be the change's, so attributes need a subject that no other code precedes. */
function attributesOf(
  { type, place, isDistant, score }: Subject,
  { entries }: Form,
  labels: LabelReader,
): StatedAttributes {
  const before = entries.slice(0, Math.max(0, entries.indexOf(place as Entry)));
  const isAfterCode = before.some(({ value }) => /^\p{L}{1,8}[-/]?\d+$/u.test(plainValue(value)));
  if (isAfterCode || (place as Entry | undefined)?.isRepeated) return { attributes: {} };

  const cells = entries.map(({ label, value }) => [label, plainValue(value)] as const);
  const written = cells.flatMap(([heading, text]) => {
    const meaning = labels.meaningOf(heading, type);
    if (meaning?.is !== "attribute") return [];

    // A lone date under a heading is more likely the date of the document.
    const { kind, choices } = meaning.attribute;
    const isOwn = choices || !(isDistant || (kind === "date" && score <= 1 && !entries.includes(place as Entry)));
    return isOwn ? [{ field: meaning.field, heading, text }] : [];
  });
  return readAttributes(type, written, cells);
}

function periodIn(entries: Entry[], type: EntityType, attributes: Record<string, Value>, labels: LabelReader): Period {
  const boundOf = (end: "from" | "to") => {
    const entry = entries.find(({ label }) => labels.meaningOf(label, type)?.is === end);
    return periodOf(entry ? plainValue(entry.value) : String(attributes[type.period?.[end] ?? ""] ?? ""))?.[end];
  };
  return { from: boundOf("from"), to: boundOf("to") };
}

function quoteOf({ place }: Subject, entries: readonly Entry[]): Span {
  const spanOf = (spans: readonly Span[]) => ({
    start: Math.min(...spans.map(({ start }) => start)),
    end: Math.max(...spans.map(({ end }) => end)),
  });
  const whole = spanOf(place ? [place, ...entries] : entries);
  return whole.end - whole.start <= MAX_QUOTE_LENGTH ? whole : spanOf(entries);
}
