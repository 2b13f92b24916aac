/**
 * Finds what a form or a row is about.
 *
 * The candidates are an identifier or a name in a heading, and the entries that give one. Each is scored by how many of
 * the other labels mean something for its type, and the best wins. Under "# Incident report INC-7", the lines
 * "Severity: SEV1" and "System: Tillpoint" both fit an incident, and only one of them fits the system Tillpoint.
 */
import { labelOf } from "../../../answer/structure/outline.ts";
import { plainValue } from "../../../answer/structure/values.ts";
import type { Span } from "../../../model/document.ts";
import { type EntityType, takesNewNames } from "../../../model/ontology/ontology.ts";
import type { IdentifierFinder, NounPhrase } from "../phrases/pieces.ts";
import type { Entry, Form } from "./find-forms.ts";
import type { LabelReader } from "./labels.ts";
import { nounPhraseIn } from "./values.ts";

export interface Subject {
  type: EntityType;
  nounPhrase: NounPhrase;
  /** The entry or the heading that names it. A document's title may have no place in the text. */
  place?: Span;
  /** What shows its type: an identifier or the type's name, a label such as "Name", or only the other labels. */
  shownBy: "itself" | "name label" | "other labels";
  /** It is named by a heading above the form's own, so a date or an amount in the form may be of something else. */
  isDistant?: boolean;
  /** How many of the form's other labels fit its type. */
  score: number;
}

type Candidate = Omit<Subject, "score">;
type Readers = { labels: LabelReader; finder: IdentifierFinder };

/** With fewer fitting labels, a first column of unknown things is not taken for any type. */
const MIN_SCORE_FOR_A_GUESS = 2;
const MIN_SCORE_FOR_A_NEW_GUESS = 2.5;

/** The candidates that some label fits, with the form's subject first. `title` is a mail's subject line, for one. */
export function subjectsOf(form: Form, title: string, readers: Readers): Subject[] {
  const inEntries = form.entries.flatMap((entry, index) => candidatesIn(entry, index === 0, form, readers));
  const inHeadings = (form.isRow ? [] : headingCandidates(form, title, readers)).filter(
    ({ type }) => !inEntries.some((other) => other.type === type && isLabelled(other, readers.labels)),
  );

  const scored = [...inHeadings, ...inEntries]
    .map((candidate) => ({ ...candidate, score: scoreOf(candidate, form, readers.labels) }))
    .filter(({ score, shownBy }) => score >= (form.isRow && shownBy === "other labels" ? MIN_SCORE_FOR_A_GUESS : 0.5));

  // A name that fits two types equally well is of neither.
  const clear = scored.filter(
    (one) =>
      one.shownBy === "itself" ||
      !scored.some((other) => other !== one && other.place === one.place && other.score >= one.score),
  );
  const isRepeated = ({ place }: Subject) => Number((place as Entry | undefined)?.isRepeated ?? false);
  return clear.sort((left, right) => isRepeated(left) - isRepeated(right) || right.score - left.score);
}

/** Whether a subject's name makes a new entity. Otherwise the form counts only if the name is known. */
export function mayBeNew({ shownBy, score }: Subject, { isRow }: Form): boolean {
  if (shownBy !== "other labels") return shownBy === "itself" || score >= MIN_SCORE_FOR_A_GUESS;
  return isRow === true && score >= MIN_SCORE_FOR_A_NEW_GUESS;
}

/** Whether a candidate's entry has its type's name, or its identifier's, for a label. */
export function isLabelled({ type, place }: Candidate, labels: LabelReader): boolean {
  const { label } = (place ?? {}) as Partial<Entry>;
  return (
    label !== undefined && (labels.typeNamedBy(label) === type || labels.meaningOf(label, type)?.is === "identifier")
  );
}

function candidatesIn(place: Entry, isFirst: boolean, { isRow }: Form, { labels, finder }: Readers): Candidate[] {
  const { label, value } = place;
  if (!isFirst && !labels.hasMeaning(label)) return [];

  const nounPhrase = nounPhraseIn(plainValue(value), finder);
  if (!nounPhrase) return [];

  const identified = nounPhrase.identifiers?.map(
    ({ type }): Candidate => ({ type, nounPhrase, place, shownBy: "itself" }),
  );
  if (identified) return identified.filter((each) => isLabelled(each, labels) || (isFirst && identified.length === 1));

  const type = labels.typeNamedBy(label);
  if (type) return [{ type, nounPhrase, place, shownBy: "itself" }];

  const named = labels.types.filter((each) => labels.meaningOf(label, each)?.is === "name");
  if (named.length > 0) return named.map((type) => ({ type, nounPhrase, place, shownBy: "name label" }));

  const guessed = isFirst && isRow && !labels.hasMeaning(label) ? labels.types.filter(takesNewNames) : [];
  return guessed.map((type) => ({ type, nounPhrase, place, shownBy: "other labels" }));
}

/** The nearest heading's one identifier, or else the name that the form's own heading gives. */
function headingCandidates({ above }: Form, title: string, { labels, finder }: Readers): Candidate[] {
  const headings = [...above.map((line) => ({ text: labelOf(line), place: line })), { text: title, place: undefined }];

  for (const [depth, { text, place }] of headings.entries()) {
    const identifiers = finder.find(text, 0);
    if (new Set(identifiers.map(({ value }) => value)).size > 1) return [];
    if (identifiers[0])
      return [
        { type: identifiers[0].type, nounPhrase: { identifiers }, place, shownBy: "itself", isDistant: depth > 0 },
      ];

    const parts = depth === 0 ? text.split(/: | [-–—] /) : [];
    const type = parts.length === 2 ? labels.typeNamedBy(parts[0]!) : undefined;
    const nounPhrase = type && nounPhraseIn(parts[1]!, finder);
    if (nounPhrase) return [{ type, nounPhrase, place, shownBy: "itself" }];
  }

  const { text, place } = headings[0]!;
  const nounPhrase = nounPhraseIn(text.split(/: | [-–—] /).at(-1)!, finder);
  return nounPhrase ? labels.types.map((type) => ({ type, nounPhrase, place, shownBy: "other labels" })) : [];
}

/** Another type's name counts for half, since it would fit that type as the form's subject just as well. */
function scoreOf({ type, place, nounPhrase }: Candidate, { entries }: Form, labels: LabelReader): number {
  const scores = entries.map((entry) => {
    const meaning = entry === place ? undefined : labels.meaningOf(entry.label, type);
    if (meaning?.is === "relation") return labels.typeNamedBy(entry.label) ? 0.5 : 1;
    if (meaning?.is === "identifier") return nounPhrase.identifiers ? 0 : 1;
    return meaning?.is === "attribute" || (meaning?.is === "name" && nounPhrase.identifiers) ? 1 : 0;
  });
  return scores.reduce((sum: number, score) => sum + score, 0);
}
