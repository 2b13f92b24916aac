// Pairs the values of key lines and table rows with what they are about, where no rule knows their key.
import { labelKey } from "../../../model/ontology/ontology.ts";
import { PREPOSITIONS } from "../../../text/english/prose-words.ts";
import { isPast } from "../../../text/english/verb-forms.ts";
import { plainText } from "../../../text/markup.ts";
import type { DocumentExtraction } from "../document-extraction.ts";
import { isCancelled, isStillToCome, isTentativeStatus } from "../forms/values.ts";
import { MAX_PAIRS_PER_STATEMENT, type Pair } from "./pair.ts";
import type { Reference } from "./references.ts";
import { type Field, fieldAt, type Statement } from "./statements.ts";
import type { Things } from "./things.ts";

const MAX_STATEMENTS_TO_SUBJECT = 6;

/**
 * What the key lines are about at each statement: the one identifier in the document's heading, or in the first key
 * line that has any. A later heading that has another identifier, or a line with the same key, starts a new form.
 * A document with no such identifier may have a line whose key is a type, as in "Ship: Petrel".
 */
export function subjectsOf(statements: readonly Statement[], things: Things): (Reference | undefined)[] {
  const identified = (statement: Statement) =>
    things.mentionsIn(statement).filter(({ thing }) => thing.identified && !thing.types.every(things.isPersonal));
  const first = statements
    .slice(0, MAX_STATEMENTS_TO_SUBJECT)
    .find(
      (statement, index) => (index === 0 || statement.fields) && !statement.isRow && identified(statement).length > 0,
    );
  if (!first) return namedSubjectsOf(statements, things);

  const startsForm = (statement: Statement, index: number) => {
    if (statement.isRow || statement.start < first.start || identified(statement).length === 0) return false;
    if (statement.fields) return statement.fields[0]!.key === first.fields?.[0]?.key;
    const opensParagraph = statement.paragraph !== statements[index - 1]?.paragraph;
    return statement === first || (opensParagraph && !/^[.!?]$/.test(statement.words.at(-1)!.word));
  };

  let subject: Reference | undefined;
  return statements.map((antecedent, index) => {
    if (!startsForm(antecedent, index)) return subject;
    const [only, ...others] = identified(antecedent);
    subject = others.length === 0 ? { ...only!, antecedent } : undefined;
    return subject;
  });
}

/** A line such as "Ship: Petrel" is the subject of the key lines that follow it in its paragraph. */
function namedSubjectsOf(statements: readonly Statement[], things: Things): (Reference | undefined)[] {
  let subject: Reference | undefined;
  return statements.map((statement) => {
    if (statement.paragraph !== subject?.antecedent?.paragraph) subject = undefined;
    const field = statement.isRow ? undefined : statement.fields?.[0];
    const isFirstOrSame = !subject || field?.key === subject.antecedent!.fields![0]!.key;
    if (!field || !isFirstOrSame || things.typesCalled(field.key).length === 0) return subject;

    const [only, ...others] = things.mentionsIn(statement).filter((mention) => fieldAt(statement, mention));
    subject = only?.thing.isTyped && others.length === 0 ? { ...only, antecedent: statement } : undefined;
    return subject;
  });
}

/** A row is about the first thing in it. */
export function pairsOfRow(extraction: DocumentExtraction, row: Statement, things: Things): Pair[] {
  const [subject] = things.mentionsIn(row);
  const others = subject ? row.fields!.filter((field) => field.start > subject.start) : [];
  return others.flatMap((field) => pairsOfField(extraction, row, subject!, field, things, row.fields!));
}

/** Pairs the names in one of the fields of a `form` with its subject. */
export function pairsOfField(
  extraction: DocumentExtraction,
  statement: Statement,
  subject: Reference,
  field: Field,
  things: Things,
  form: readonly Field[],
): Pair[] {
  const attributes = subject.thing.types.flatMap((type) =>
    Object.keys(extraction.ontology.entities.get(type)!.attributes),
  );
  const isAttribute = ({ key }: Field) => attributes.some((name) => labelKey(name) === labelKey(key));
  if (subject.thing.isTyped && isAttribute(field)) return [];

  const textOf = (each: Field) => plainText(extraction.assertedTextOf(each));
  const value = textOf(field);
  if (isCancelled(value)) return [];

  const isTentative = form.some((each) => (isAttribute(each) ? isStillToCome : isTentativeStatus)(textOf(each)));
  const entry = { key: field.key, isTentative };
  const premise = sentenceOf(subject.written, plainText(field.key), value);
  const quote = { start: (subject.antecedent ?? statement).start, end: statement.end };
  return things
    .mentionsIn(statement)
    .filter((mention) => fieldAt(statement, mention) === field && mention.thing !== subject.thing)
    .slice(0, MAX_PAIRS_PER_STATEMENT)
    .map((mention) => ({ ...quote, ends: [subject, mention], statement, premise, entry }));
}

/** Words a field as a sentence, which the checker reads better: "The owner of Flagpole is Platform." */
function sentenceOf(subject: string, key: string, value: string): string {
  const words = key.toLowerCase().split(" ");
  if (words.length > 1 && PREPOSITIONS.has(words.at(-1)!))
    return `${subject} ${words[0]!.endsWith("s") ? "" : "is "}${words.join(" ")} ${value}.`;
  return `The ${words.join(" ")} ${words.length === 1 && isPast(words[0]!) ? "one " : ""}of ${subject} is ${value}.`;
}
