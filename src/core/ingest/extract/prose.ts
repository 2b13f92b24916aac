import { append } from "../../algorithms/groups.ts";
import type { Span } from "../../model/document.ts";
import type { Referent } from "../../model/graph/referent.ts";
import type { EntityType } from "../../model/ontology/ontology.ts";
import type { DocumentExtraction } from "./document-extraction.ts";
import { markLeadIns } from "./phrases/lead-ins.ts";
import type { Match, PhraseMatcher } from "./phrases/match.ts";
import { type IdentifierFinder, type Sentence, statementSpans } from "./phrases/pieces.ts";
import type { Filler } from "./phrases/slots.ts";
import { type Clause, periodOfClause } from "./phrases/times.ts";
import type { AttributeReader } from "./prose-attributes.ts";
import { conditionalOn, type ProseNames } from "./prose-names.ts";
import { endsOf, showsType } from "./slot-types.ts";

/** A longer sentence is a table or a data dump, and is skipped. */
const MAX_SENTENCE_LENGTH = 1500;

/** How far back a pronoun's antecedent may be, in characters. */
const MAX_ANTECEDENT_DISTANCE = 300;

const CONFIDENCE = { exact: 0.95, named: 0.9, distant: 0.85, inferred: 0.75, doubtful: 0.6 };

/** The readers that are built once for an ontology. */
interface ProseReaders {
  matcher: PhraseMatcher;
  finder: IdentifierFinder;
  attributes: AttributeReader;
}

/** Extracts identifiers, attributes, and the relations that the ontology's phrases state, from a document's sentences. */
export class ProseExtractor {
  readonly #extraction: DocumentExtraction;
  readonly #matcher: PhraseMatcher;
  readonly #finder: IdentifierFinder;
  readonly #attributes: AttributeReader;
  readonly #names: ProseNames;

  /** Candidate antecedents of "it" and "she": each entity so far with its sentence, grouped by position in the text. */
  readonly #earlier = new Map<number, { referent: Referent; at: number; sentence: Span }[]>();

  #file: Referent | undefined;

  constructor(extraction: DocumentExtraction, names: ProseNames, { matcher, finder, attributes }: ProseReaders) {
    this.#extraction = extraction;
    this.#matcher = matcher;
    this.#finder = finder;
    this.#attributes = attributes;
    this.#names = names;
  }

  /** Extracts from all text outside comments, unticked options and the `skipped` spans. `file` is what "this note" refers to. */
  read(skipped: readonly Span[], file?: Referent): void {
    const { text } = this.#extraction.document;
    const comments = this.#extraction.unasserted.filter(({ kind }) => kind === "comment");
    this.#file = file;
    const sentences: Sentence[] = [];
    let from = 0;

    for (const skip of [
      ...skipped,
      ...comments,
      ...this.#extraction.unticked,
      { start: text.length, end: text.length },
    ].sort((left, right) => left.start - right.start)) {
      const prose = text.slice(from, Math.max(from, skip.start));
      if (this.#matcher.mayMatch(prose) || this.#attributes.mayMatch(prose) || this.#finder.find(prose, 0).length > 0) {
        for (const { span, isVoid } of markLeadIns(text, statementSpans(prose, from))) {
          sentences.push(...this.#prepare(span).filter(() => !isVoid));
          if (!isVoid) this.#attributes.read(this.#extraction, span);
        }
      }
      from = Math.max(from, skip.end);
    }

    for (const sentence of sentences) {
      const matches = this.#matcher.match(sentence);
      for (const match of matches) this.#record(match, matches, sentence, sentence);
    }
  }

  /**
   * Finds the relations in words that are their own subject, as in the task "Deploy, depends on Test". `start` is where
   * the first phrase begins.
   */
  relationsIn(type: EntityType, words: Span): { start: number; state(subject: Referent, evidence: Span): void } {
    const [sentence] = this.#prepare(words);
    const matches = sentence ? this.#matcher.match(sentence, { type: type.name }) : [];
    return {
      start: Math.min(words.end, ...matches.map((match) => match.start)),
      state: (subject, evidence) => {
        for (const match of matches) this.#record(match, matches, sentence!, evidence, subject);
      },
    };
  }

  /** Records a sentence's identifiers, and returns the tokenised sentence if a phrase may match it. */
  #prepare(span: Span): Sentence[] {
    const { findings } = this.#extraction;
    const text = this.#extraction.assertedTextOf(span);
    const identifiers = this.#finder.find(text, span.start);
    const mayMatch = this.#matcher.mayMatch(text);

    const isRead = text.length <= MAX_SENTENCE_LENGTH && (mayMatch || identifiers.length > 0);
    const sentence = isRead ? this.#names.tokenise(span, identifiers) : undefined;
    const nounPhrases =
      sentence && identifiers.length > 0
        ? this.#matcher.groupNames(sentence.pieces).flatMap((piece) => piece.nounPhrase ?? [])
        : [];

    // Where two types share a pattern, only a phrase can tell which is meant.
    for (const identifier of identifiers.filter(
      ({ start }, index) => start !== identifiers[index - 1]?.start && start !== identifiers[index + 1]?.start,
    )) {
      const name = nounPhrases.find((nounPhrase) => nounPhrase.identifiers?.includes(identifier))?.name;
      const referent = this.#names.identified(identifier, name);
      const { start, end } = sentence ? span : identifier;
      findings.mentions.push({ start, end, referent });
      this.#remember(referent, identifier.start, { start, end });
    }
    return sentence && mayMatch ? [sentence] : [];
  }

  #remember(referent: Referent, at: number, sentence: Span): void {
    append(this.#earlier, Math.floor(at / MAX_ANTECEDENT_DISTANCE), { referent, at, sentence });
  }

  #record(match: Match, all: readonly Match[], sentence: Sentence, { start, end }: Span, subject?: Referent): void {
    const { relation, isDistant } = match.pattern;

    const referentOf = (filler: Filler, types: string[]) => {
      if (subject && filler === match.first) return subject;
      if (filler.refersTo === "note")
        return this.#file && types.includes(this.#file.types[0]!) ? this.#file : undefined;
      if (filler.refersTo) {
        const meant = this.#antecedentOf(filler, types);
        start = Math.min(start, meant?.sentence.start ?? start);
        return meant?.referent;
      }
      return this.#names.referentOf(filler, types, showsType(match, all, filler, this.#extraction.ontology));
    };

    const [from, to] = endsOf(match);
    const [source, target] = [referentOf(from, relation.from), referentOf(to, relation.to)];
    for (const [referent, filler] of [
      [source, from],
      [target, to],
    ] as const)
      if (referent?.standing === "named" && !filler.refersTo) this.#remember(referent, filler.start, sentence);
    if (!source || !target) return;

    const isInferred = [from, to].some(({ refersTo }) => refersTo && refersTo !== "note");
    const isExact = [source, target].every((each) => each.standing === "identified" || each.link);
    const period = periodOfClause(relation, sentence, clauseOf(match, all));
    const isDoubtful = match.isDoubtful || (match.aspect === "perhaps over" && !period?.hasEnded);
    const confidence =
      CONFIDENCE[
        isDoubtful ? "doubtful" : isInferred ? "inferred" : isDistant ? "distant" : isExact ? "exact" : "named"
      ];
    const ends = { source: conditionalOn(source, target), target: conditionalOn(target, source) };
    this.#extraction.findings.relations.push({
      ...ends,
      relation: relation.name,
      start,
      end,
      provenance: isInferred ? "INFERRED" : "EXPLICIT",
      confidence,
      extractor: "phrase",
      period,
    });
  }

  /** Finds the only recent entity of a fitting type. This is a guess, so the edge waits for review. */
  #antecedentOf({ start, refersTo }: Filler, types: string[]) {
    const fits = ({ types: [type] }: Referent) =>
      types.includes(type!) && this.#extraction.ontology.entities.get(type!)!.personLike === (refersTo === "person");
    const block = Math.floor(start / MAX_ANTECEDENT_DISTANCE);
    const near = [block - 1, block]
      .flatMap((each) => this.#earlier.get(each) ?? [])
      .filter(({ referent, at }) => at < start && start - at <= MAX_ANTECEDENT_DISTANCE && fits(referent));
    return new Set(near.map(({ referent }) => String(referent.rungs))).size === 1 ? near.at(-1) : undefined;
  }
}

function clauseOf(match: Match, all: readonly Match[]): Clause {
  const { first, second, start, aspect } = match;
  const later = all.filter((other) => other.start >= match.end).map((other) => other.start);
  return { first, second, verb: start, nextVerb: Math.min(...later), isEnding: aspect === "over" };
}
