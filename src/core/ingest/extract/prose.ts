import { append } from "../../algorithms/groups.ts";
import { countWhile } from "../../algorithms/sorted.ts";
import type { Link, Span } from "../../model/document.ts";
import { overlaps } from "../../model/document.ts";
import { nameKey, type Referent } from "../../model/graph/referent.ts";
import { type EntityType, takesNewNames } from "../../model/ontology/ontology.ts";
import { LEGAL_FORMS } from "../../text/english/legal-forms.ts";
import { COMMON_SUBJECTS, isFunctionWord, OPENERS, TITLES } from "../../text/english/prose-words.ts";
import { isDateLike } from "../../text/time/periods.ts";
import type { DocumentExtraction } from "./document-extraction.ts";
import { markLeadIns } from "./phrases/lead-ins.ts";
import type { Match, PhraseMatcher } from "./phrases/match.ts";
import {
  type Identifier,
  type IdentifierFinder,
  type NounPhrase,
  type Sentence,
  statementSpans,
  tokeniseSentence,
} from "./phrases/pieces.ts";
import type { Filler } from "./phrases/slots.ts";
import { periodFor, timesFor } from "./phrases/times.ts";
import { tidyName } from "./referents.ts";

/** A longer sentence is a table or a data dump, and is skipped. */
const MAX_SENTENCE_LENGTH = 1500;

/** How far back a pronoun's antecedent may be, in characters. */
const MAX_ANTECEDENT_DISTANCE = 300;
const MAX_FULL_NAME_DISTANCE = 3000;

const CONFIDENCE = { exact: 0.95, named: 0.9, distant: 0.85, inferred: 0.75, doubtful: 0.6 };

/** Extracts identifiers, and the relations that the ontology's phrases state, from a document's sentences. */
export class ProseExtractor {
  readonly #extraction: DocumentExtraction;
  readonly #matcher: PhraseMatcher;
  readonly #finder: IdentifierFinder;
  /**
   * The entities that this document gives both a name and an identifier, by name. Null marks a name that several share.
   */
  readonly #introduced = new Map<string, Referent | null>();

  /** Candidate antecedents of "it" and "she": each entity so far with its sentence, grouped by position in the text. */
  readonly #earlier = new Map<number, { referent: Referent; at: number; sentence: Span }[]>();

  #file: Referent | undefined;

  constructor(extraction: DocumentExtraction, matcher: PhraseMatcher, finder: IdentifierFinder) {
    this.#extraction = extraction;
    this.#matcher = matcher;
    this.#finder = finder;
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
      if (this.#matcher.mayMatch(prose) || this.#finder.find(prose, 0).length > 0) {
        for (const { span, isVoid } of markLeadIns(text, statementSpans(prose, from)))
          sentences.push(...this.#prepare(span).filter(() => !isVoid));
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
    const { document, known, referents, findings } = this.#extraction;
    const text = this.#extraction.assertedTextOf(span);
    const identifiers = this.#finder.find(text, span.start);
    const mayMatch = this.#matcher.mayMatch(text);

    const isRead = text.length <= MAX_SENTENCE_LENGTH && (mayMatch || identifiers.length > 0);
    const sentence = isRead
      ? tokeniseSentence(document.text, span, identifiers, this.#linksIn(span), known)
      : undefined;
    const nounPhrases =
      sentence && identifiers.length > 0
        ? this.#matcher.groupNames(sentence.pieces).flatMap((piece) => piece.nounPhrase ?? [])
        : [];

    // Where two types share a pattern, only a phrase can tell which is meant.
    for (const identifier of identifiers.filter(
      ({ start }, index) => start !== identifiers[index - 1]?.start && start !== identifiers[index + 1]?.start,
    )) {
      const name = nounPhrases.find((nounPhrase) => nounPhrase.identifiers?.includes(identifier))?.name;
      const referent = referents.identified(identifier.type, entityDescriptionOf(identifier, name));
      const { start, end } = sentence ? span : identifier;
      findings.mentions.push({ start, end, referent });
      this.#remember(referent, identifier.start, { start, end });

      const earlier = name === undefined ? undefined : this.#introduced.get(nameKey(name));
      if (name !== undefined)
        this.#introduced.set(
          nameKey(name),
          earlier === undefined || String(earlier?.rungs) === String(referent.rungs) ? referent : null,
        );
    }
    return sentence && mayMatch ? [sentence] : [];
  }

  #remember(referent: Referent, at: number, sentence: Span): void {
    append(this.#earlier, Math.floor(at / MAX_ANTECEDENT_DISTANCE), { referent, at, sentence });
  }

  #linksIn(span: Span): Link[] {
    const links = this.#extraction.document.structure.links ?? [];
    return links.slice(
      countWhile(links, ({ start }) => start < span.start),
      countWhile(links, ({ end }) => end <= span.end),
    );
  }

  #record(match: Match, all: readonly Match[], sentence: Sentence, { start, end }: Span, subject?: Referent): void {
    const { relation, isDistant } = match.pattern;

    // Two relations may share a phrase, and then only what is known of a name can tell them apart.
    const endsOf = ({ pattern, first, second }: Match) =>
      (pattern.isInverse ? [second, first] : [first, second]) as [Filler, Filler];
    const rivals = all.filter(
      (other) =>
        overlaps(other, match) && other.first.start === match.first.start && other.second.start === match.second.start,
    );
    const referentOf = (filler: Filler, types: string[]) => {
      if (subject && filler === match.first) return subject;
      if (filler.refersTo === "note")
        return this.#file && types.includes(this.#file.types[0]!) ? this.#file : undefined;
      if (filler.refersTo) {
        const meant = this.#antecedentOf(filler, types);
        start = Math.min(start, meant?.sentence.start ?? start);
        return meant?.referent;
      }
      const typings = rivals.map((other) =>
        String(other.pattern.relation[endsOf(other)[0].start === filler.start ? "from" : "to"]),
      );
      return this.#referentOf(filler, types, new Set(typings).size === 1);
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
    const confidence =
      CONFIDENCE[
        match.isDoubtful ? "doubtful" : isInferred ? "inferred" : isDistant ? "distant" : isExact ? "exact" : "named"
      ];
    const period = periodFor(relation, timesFor(match, all, sentence));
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

  /** Expands "Dana" to "Dana Reed", or "Acme" to "Acme Ltd", if the earlier text has just one such name. */
  #expandName(name: string, before: number, isPerson: boolean): string {
    if (!/^[\p{L} -]+$/u.test(name) || (isPerson && name.includes(" "))) return name;

    const earlier = this.#extraction
      .textOf({ start: Math.max(0, before - MAX_FULL_NAME_DISTANCE), end: before })
      .split(name);
    const found = earlier.slice(1).flatMap((after, index) => {
      const lead = earlier[index]!.slice(-40);
      if (/\p{L}$/u.test(lead) || /^\p{L}/u.test(after)) return [];
      const [first, last] = [/\p{Lu}[\p{L}'’-]+\s$/u.exec(lead)?.[0], /^,?\s\p{Lu}[\p{L}'’-]+/u.exec(after)?.[0]];
      return [
        ...(isPerson && first ? [first + name] : []),
        ...(last && !(isPerson && last.startsWith(",")) ? [name + last] : []),
      ];
    });

    const isName = (each: string) =>
      nameKey(each)
        .split(" ")
        .every((part) => !isFunctionWord(part) && !OPENERS.has(part) && !TITLES.has(part));
    const full = [...new Set(found.map(tidyName))].filter((each) =>
      isPerson ? isName(each) && !/['’]s$/.test(each) : isFirm(each),
    );
    return full.length === 1 ? full[0]! : name;
  }

  #referentOf(
    { nounPhrase, readings, seemsPersonal, start }: Filler,
    types: string[],
    isTypeClear: boolean,
  ): Referent | undefined {
    const { referents, ontology } = this.#extraction;
    const identifier = nounPhrase.identifiers?.find(({ type }) => types.includes(type.name));
    if (identifier) return referents.identified(identifier.type, entityDescriptionOf(identifier, nounPhrase.name));
    if (nounPhrase.link) return referents.linked(types, nounPhrase.link, nounPhrase.name!, true);

    const nameable = types.filter((type) => ontology.entities.get(type)!.madeFrom !== "notes");
    if (nameable.length === 0) return undefined;
    if (nounPhrase.name === undefined) return referents.sought(nameable, readings);

    const name = this.#expandName(
      nounPhrase.name,
      start,
      types.every((type) => ontology.entities.get(type)!.personLike),
    );
    const introduced = this.#introduced.get(nameKey(name));
    if (introduced) return types.includes(introduced.types[0]!) ? introduced : undefined;

    const mayBeNew =
      isTypeClear && types.length === 1 && canBeNewName(ontology.entities.get(types[0]!)!, nounPhrase, seemsPersonal);
    return referents.named(nameable, name, {
      readings: name === nounPhrase.name ? readings : [nameKey(name), nameKey(nounPhrase.name)],
      mayBeNew,
      isGuessed: true,
    });
  }
}

function entityDescriptionOf({ field, value }: Identifier, name: string | undefined) {
  return { name, identifiers: { [field]: value } };
}

/** Whether an unknown name can be taken for a new entity of a type. */
function canBeNewName(type: EntityType, { name = "", isTitled, isListed }: NounPhrase, seemsPersonal = false): boolean {
  if (
    !takesNewNames(type) ||
    isDateLike(name) ||
    COMMON_SUBJECTS.has(name.toLowerCase()) ||
    LEGAL_FORMS.has(name.toLowerCase()) ||
    (isListed && !/\p{Lu}/u.test(name))
  )
    return false;

  if (type.personLike) return !isFirm(name);
  return isFirm(name) || !(isTitled || seemsPersonal);
}

const isFirm = (name: string): boolean => LEGAL_FORMS.has(nameKey(name).split(" ").at(-1)!);

/**
 * Makes a new name conditional on the phrase's other end, since the phrase proves nothing if that end is unknown too.
 */
function conditionalOn(referent: Referent, other: Referent): Referent {
  if (referent.standing !== "named" || other.standing !== "sought") return referent;
  return { ...referent, given: { types: other.types, readings: other.readings, link: other.link } };
}
