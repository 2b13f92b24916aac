// Reads a parties clause as a form about its agreement, in which each party's label is its defined term, or "party".
import type { Span } from "../../../model/document.ts";
import type { Referent } from "../../../model/graph/referent.ts";
import type { Definition } from "../defined-terms.ts";
import { type Identifier, type NounPhrase, statementSpans } from "../phrases/pieces.ts";
import { hasLegalForm } from "../prose-names.ts";
import { type FormContext, stateRelation } from "./state-form.ts";
import { isTentative } from "./values.ts";

/** The labels that a form would give any party. */
const PARTY_LABELS = ["party", "signed by", "signatory"];

/** How far above its parties an agreement's number may be, in characters. */
const MAX_HEAD_LENGTH = 600;

export function stateParties(context: FormContext, isRead: (span: Span) => boolean): void {
  const { extraction, labels, names, finder } = context;

  for (const party of names.definitions.filter(isRead)) {
    const { start, end, term = "", clause, nounPhrases } = party;
    const head = clause === undefined ? undefined : headOf(clause, extraction.assertedText, extraction.document.title);
    if (
      head &&
      (isTentative(head.opening.replace(/ \p{Lu}\p{L}+/gu, "")) || /\b(?:draft|template|not|never)\b/i.test(head.text))
    )
      continue;

    // `Upwell plc (the "Contractor")` says what Upwell is, if the ontology has that type.
    const type = labels.typeNamedBy(term);
    for (const nounPhrase of type ? nounPhrases : []) {
      const referent = names.referentOf({ start, end, nounPhrase, readings: [] }, [type!.name], true);
      if (referent) extraction.findings.mentions.push({ start, end, referent });
    }

    const found = head ? finder.find(head.text, 0) : [];
    const agreements = found.filter((identifier) => meaningFor(party, identifier, context));
    if (new Set(agreements.map(({ value }) => value)).size !== 1) continue;

    const { meaning, isByTerm } = meaningFor(party, agreements[0]!, context)!;
    const types = extraction.ontology.relations.get(meaning.relation)![meaning.isInverse ? "from" : "to"];
    const statement = { span: { start: head!.start, end }, isDoubtful: false };
    for (const nounPhrase of nounPhrases) {
      const referent = partyAs(types, nounPhrase, start, isByTerm, context);
      if (referent) stateRelation(names.identified(agreements[0]!), meaning, referent, statement, context);
    }
  }
}

/**
 * The words of a clause's own sentence that lead into it, and the `text` in which its agreement's number may be. That
 * includes the headings and labelled lines above, unless the sentence is about something else: "The choice was made".
 */
function headOf(clause: number, text: string, title: string): { start: number; text: string; opening: string } {
  const from = Math.max(0, clause - MAX_HEAD_LENGTH);
  const sentences = statementSpans(text.slice(from, clause), from).map((span) => text.slice(span.start, span.end));
  const opening = sentences.pop() ?? "";
  const isOfThisDocument = /^\W*(?:\d\W+)?(?:this|made|dated|between|(?:the )?parties)\b/i.test(opening);
  const above = isOfThisDocument ? [title, ...sentences.filter((sentence) => !sentence.endsWith("."))] : [];
  return { start: clause - opening.length, text: [...above, opening].join("\n"), opening };
}

function meaningFor({ term }: Definition, { type }: Identifier, { labels }: FormContext) {
  for (const label of term ? [term, ...PARTY_LABELS] : PARTY_LABELS) {
    const meaning = labels.meaningOf(label, type);
    if (meaning?.is === "relation") return { meaning, isByTerm: label === term };
  }
  return undefined;
}

/** A party may be a person or a firm. Without a term that says which, only a legal form tells them apart. */
function partyAs(
  types: string[],
  nounPhrase: NounPhrase,
  start: number,
  isByTerm: boolean,
  { extraction, names }: FormContext,
): Referent | undefined {
  const isFirm = hasLegalForm(nounPhrase.name ?? "");
  const fitting = types.filter((type) => extraction.ontology.entities.get(type)!.personLike !== isFirm);
  const filler = { start, end: start, nounPhrase, readings: [] };
  return isFirm || isByTerm
    ? names.referentOf(filler, fitting.length > 0 ? fitting : types, true)
    : names.referentOf(filler, types, fitting.length === types.length);
}
