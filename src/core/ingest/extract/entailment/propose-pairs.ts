// Proposes the pairs of things that a statement may relate, each with the premise that the checker is to read.
import { groupBy } from "../../../algorithms/groups.ts";
import type { Span } from "../../../model/document.ts";
import { plainText } from "../../../text/markup.ts";
import type { DocumentExtraction } from "../document-extraction.ts";
import { pairsOfField, pairsOfRow, subjectsOf } from "./field-pairs.ts";
import { isNumbered } from "./name-shapes.ts";
import { MAX_PAIRS_PER_STATEMENT, type Pair } from "./pair.ts";
import { MAX_REFERENCE_DISTANCE, type Reference, referencesIn } from "./references.ts";
import type { Statement } from "./statements.ts";
import type { Mention, Things } from "./things.ts";

export function proposePairs(extraction: DocumentExtraction, statements: readonly Statement[], things: Things): Pair[] {
  const subjects = subjectsOf(statements, things);
  const subjectOf = new Map(statements.map((statement, index) => [statement, subjects[index]]));
  const forms = groupBy(statements, (statement) => subjectOf.get(statement));

  return statements.flatMap((statement, index) => {
    if (statement.isRow) return pairsOfRow(extraction, statement, things);

    const inProse = pairsOfSentence(
      extraction,
      statement,
      things,
      referencesIn(statements, index, things, extraction.document.text),
    );
    const [[field], subject] = [statement.fields ?? [], subjects[index]];
    const distance = statement.start - (subject?.antecedent?.start ?? 0);
    if (!field || !subject || distance > MAX_REFERENCE_DISTANCE) return inProse;

    const about = { ...subject, start: statement.start, end: statement.start };
    const form = forms.get(subject)!.flatMap(({ fields = [], isRow }) => (isRow ? [] : fields));
    return [...pairsOfField(extraction, statement, about, field, things, form), ...inProse];
  });
}

function pairsOfSentence(
  extraction: DocumentExtraction,
  statement: Statement,
  things: Things,
  references: readonly Reference[],
): Pair[] {
  const all: Reference[] = [...things.mentionsIn(statement), ...references].sort(
    (one, other) => one.start - other.start,
  );
  const lists = listNumbers(statement, all);
  const isPronoun = (end: Reference) => end.antecedent !== undefined && end.replacement === undefined;

  const candidates = all
    .flatMap((first, index) => all.slice(index + 1).map((second): Pair["ends"] => [first, second]))
    .filter(([first, second]) => first.thing !== second.thing && lists.get(first) !== lists.get(second))
    .filter((ends) => !ends.every(isPronoun) && mayBeRelated(ends, all, lists, statement))
    .sort(([one, two], [three, four]) => two.start - one.end - (four.start - three.end));
  const distinct = candidates.filter(
    (ends, index) =>
      !candidates.slice(0, Math.min(index, MAX_PAIRS_PER_STATEMENT * 4)).some((other) => areSameThings(ends, other)),
  );

  return distinct.slice(0, MAX_PAIRS_PER_STATEMENT).map((ends) => {
    const start = Math.min(...ends.map(({ antecedent = statement }) => antecedent.start));
    const context = { start: (ends.find(isPronoun)?.antecedent ?? statement).start, end: statement.start };
    const premise = plainText(extraction.assertedTextOf(context) + withReplacements(extraction, statement, all));
    return { start, end: statement.end, ends, statement, premise };
  });
}

/**
 * The checker finds some relation between almost any two names, so two of unknown type must be neighbours in one clause,
 * or be a sentence's subject and a later verb's object: "A is built on B, and needs C". The object may follow its
 * description: "A sent B a new pump, C".
 */
function mayBeRelated(
  [first, second]: Pair["ends"],
  all: readonly Mention[],
  lists: ReadonlyMap<Mention, number>,
  statement: Statement,
): boolean {
  const [from, to] = [lists.get(first)!, lists.get(second)!];
  const before = all.findLast((mention) => lists.get(mention)! > to)!;
  const joint = wordsBetween(statement, before, all.find((mention) => lists.get(mention) === to)!);
  if (first.thing.identified || second.thing.identified) return true;
  if (/(?:;|, (?:and|but|so))$/.test(joint)) return false;

  // In "Her sister Ana, trained by Acme", "her" bears on Ana alone.
  if (first.isPossessor && from !== to + 1) return false;

  // "Heron Quay, Oxcombe" and "Acme, of 8 Mill Lane" are addresses.
  if (/^,(?: of)?$/.test(joint) && (!second.written.includes(" ") || isNumbered(second.written))) return false;

  const isSubject = from === lists.get(all[0]!);
  if (isSubject)
    return (
      from === to + 1 || /\b(?:and|but|as)\b|^,|^an? .* ,$/.test(joint) || first.thing.isTyped || second.thing.isTyped
    );
  return from === to + 1 && !/^(?:and|but)\b|;|, (?:and|but|so)\b/.test(joint);
}

function wordsBetween({ pieces }: Statement, one: Span, other: Span): string {
  return pieces
    .filter(({ start, end }) => start >= one.end && end <= other.start)
    .map(({ word }) => word)
    .join(" ");
}

const areSameThings = (ends: Pair["ends"], others: Pair["ends"]): boolean =>
  ends.every(({ thing }) => others.some((other) => other.thing === thing));

/** Numbers the mentions from the last, so that the items of a list, as in "A, B and C", share a number. */
function listNumbers(statement: Statement, mentions: readonly Reference[]): Map<Mention, number> {
  const numbers = new Map<Mention, number>();
  let [number, isInList] = [0, false];
  for (let index = mentions.length - 1; index >= 0; index--) {
    numbers.set(mentions[index]!, number);
    const joint = index > 0 ? wordsBetween(statement, mentions[index - 1]!, mentions[index]!) : "";
    isInList = /^(?:and|or)$/.test(joint) || (joint === "," && (isInList || statement.fields !== undefined));
    const isSamePlace = mentions[index - 1]?.end === mentions[index]!.end;
    if (!isInList && !isSamePlace) number++;
  }
  return numbers;
}

/** The statement with names in place of the words that stand for them. "The Tenants" may stand for several. */
function withReplacements(extraction: DocumentExtraction, statement: Span, mentions: readonly Mention[]): string {
  const replaced = mentions.filter(({ replacement }) => replacement !== undefined);

  return [...groupBy(replaced, ({ start }) => start).values()].reduceRight((text, same) => {
    const before = text.slice(0, same[0]!.start - statement.start).replace(/\b(?:the|this) $/i, "");
    const after = text
      .slice(same[0]!.end - statement.start)
      .replace(/^(?:\s+am|['’]m)\b/, " is")
      .replace(/^['’]ve\b/, " has");
    return before + same.map(({ replacement }) => replacement).join(" and ") + after;
  }, extraction.assertedTextOf(statement));
}
