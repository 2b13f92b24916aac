import type { Link, Span } from "../../../model/document.ts";
import { overlaps } from "../../../model/document.ts";
import { type EntityType, identifierPattern, type Ontology } from "../../../model/ontology/ontology.ts";
import { LEGAL_FORMS } from "../../../text/english/legal-forms.ts";
import { isFunctionWord } from "../../../text/english/prose-words.ts";
import { blankMarkup } from "../../../text/markup.ts";
import { sentenceSpans } from "../../../text/sentences.ts";
import { type TimeWords, timeWordsOf } from "../../../text/time/periods.ts";
import { type Token, tokensOf } from "../../../text/tokens.ts";
import type { Gazetteer } from "../gazetteer.ts";

export interface Identifier extends Span {
  type: EntityType;
  field: string;
  value: string;
}

/** A name, identifier or link in a sentence, which may refer to an entity. */
export interface NounPhrase {
  name?: string;
  /** One identifier for each entity type whose pattern the text fits. */
  identifiers?: Identifier[];
  /** The target, if the words are a link. */
  link?: string;
  /** Whether the ontology lists the name. */
  isListed?: boolean;
  /** Whether a title such as "Dr" precedes the name. */
  isTitled?: boolean;
  /** Set if the word is a message's "I" or "we". `label` is the word of the sender's domain. */
  standsFor?: { is: "writer"; email: string } | { is: "organisation"; label: string };
}

/** A token, or several tokens that were joined into one noun phrase. */
export interface Piece extends Token {
  nounPhrase?: NounPhrase;
  /** Whether only white space and emphasis separate this piece from the one before. */
  isJoined: boolean;
  /** Whether this piece is the first on its line. */
  opensLine: boolean;
  endsSentence: boolean;
}

export interface Sentence extends Span {
  /** The sentence's pieces, without its time expressions. */
  pieces: Piece[];
  times: TimeWords[];
}

export const isCapitalised = (piece: Piece | undefined): boolean =>
  piece?.isWord === true && !piece.nounPhrase && /\p{Lu}/u.test(piece.text);

/** Finds an ontology's identifiers in text. A match inside a longer word or code does not count. */
export class IdentifierFinder {
  readonly #patterns: { type: EntityType; field: string; pattern: RegExp }[];

  constructor(ontology: Ontology) {
    const alone = (inner: string) =>
      String.raw`(?<![A-Za-z0-9]|[A-Za-z0-9]-)${inner}(?![A-Za-z0-9]|[-./_][0-9]|-[A-Z]\b)`;
    this.#patterns = [...ontology.entities.values()].flatMap((type) =>
      Object.entries(type.identifiers).flatMap(([field, source]) =>
        source ? [{ type, field, pattern: identifierPattern(source, alone) }] : [],
      ),
    );
  }

  /** Returns the identifiers in text order. Where several overlap, the longest wins. */
  find(text: string, offset: number): Identifier[] {
    const found = this.#patterns.flatMap(({ type, field, pattern }) =>
      Array.from(text.matchAll(pattern), ({ 0: value, index }) => ({
        type,
        field,
        value,
        start: offset + index,
        end: offset + index + value.length,
      })),
    );

    let last: Span = { start: -1, end: -1 };
    return found
      .sort((left, right) => left.start - right.start || right.end - left.end)
      .filter((each) => {
        if (each.start >= last.end) last = each;
        return each.start === last.start && each.end === last.end && each.value !== "";
      });
  }
}

/**
 * Splits a text into sentences. A stop after "Ltd" does end one here, so that a negation in the next cannot reach back.
 */
export function statementSpans(text: string, offset = 0): Span[] {
  return sentenceSpans(text).flatMap(({ start, end }) => {
    const stops = [
      ...text.slice(start, end).matchAll(/\b(\w{2,4})\.[*_]{0,3}(\s+)(?=[*_[]{0,3}(\p{Lu}\p{L}*))/gu),
    ].filter(([, before, , after]) => LEGAL_FORMS.has(before!.toLowerCase()) && !LEGAL_FORMS.has(after!.toLowerCase()));
    const starts = [start, ...stops.map((stop) => start + stop.index + stop[0].length)];
    return starts.map((from, index) => ({
      start: offset + from,
      end: offset + (stops[index] ? starts[index + 1]! - stops[index][2]!.length : end),
    }));
  });
}

/** Tokenises a sentence into words, marks, and the unambiguous noun phrases: identifiers, links and listed names. */
export function tokeniseSentence(
  text: string,
  span: Span,
  identifiers: readonly Identifier[],
  links: readonly Link[],
  known: Gazetteer,
): Sentence {
  const written = text.slice(span.start, span.end);
  const readable = blankMarkup(written.replace(/\[\^[\w-]{1,40}\]/g, (mark) => " ".repeat(mark.length))).replace(
    /^\s*(?:(?:[-*+•]|\d{1,3}[.)]|#{1,6}|\[[ xX/]\]) +)+/,
    (marks) => " ".repeat(marks.length),
  );
  const within = (each: Span) => readable.slice(each.start - span.start, each.end - span.start);

  const nounPhrases: (Span & { nounPhrase: NounPhrase })[] = identifiers
    .filter((each) => within(each) === each.value)
    .map(({ start, end }) => ({
      start,
      end,
      nounPhrase: { identifiers: identifiers.filter((each) => each.start === start) },
    }));

  for (const link of links) {
    const target = /^\[\[([^|#\]\\]+)/.exec(text.slice(link.start, link.end))?.[1] ?? within(link).trim();
    if (link.address && !target.startsWith("#") && !nounPhrases.some((each) => overlaps(each, link)))
      nounPhrases.push({ start: link.start, end: link.end, nounPhrase: { link: link.address, name: target } });
  }

  const times = timeWordsOf(readable, span.start).filter((time) => !nounPhrases.some((each) => overlaps(each, time)));
  const tokens: (Token & { nounPhrase?: NounPhrase })[] = [
    ...tokensOf(readable, span.start)
      .filter((token) => ![...nounPhrases, ...times].some((each) => overlaps(each, token)))
      .flatMap(splitContraction),
    ...[...new Map(nounPhrases.map((each) => [each.start, each])).values()].map((each) => ({
      ...each,
      text: within(each),
      word: "",
      isWord: false,
    })),
  ].sort((left, right) => left.start - right.start);

  const pieces = tokens.map((token, index): Piece => {
    const gap = within({ start: tokens[index - 1]?.end ?? span.start, end: token.start });
    return {
      ...token,
      isJoined: /^[\s*_=>[\]]*$/.test(gap),
      opensLine: /[\r\n]/.test(gap),
      endsSentence: index === tokens.length - 1,
    };
  });

  // Removing the time from "Acme, on Monday, signed" leaves two commas with nothing between them.
  const isEmptyPair = (at: number) =>
    !pieces[at + 1]?.isJoined && [",,", "()"].includes(`${pieces[at]?.word}${pieces[at + 1]?.word}`);
  const kept = pieces.filter((_, index) => !isEmptyPair(index) && !isEmptyPair(index - 1));
  return { ...span, pieces: groupListedNames(kept, known), times };
}

const CONTRACTED: Record<string, string> = { m: "am", re: "are", ve: "have" };

/** Splits "I'm" and "we've" into a pronoun and its verb. */
function splitContraction(token: Token): Token[] {
  const [, pronoun, verb] = /^(i|we|they)'(m|re|ve)$/.exec(token.word) ?? [];
  if (!pronoun) return [token];

  const at = token.start + pronoun.length;
  return [
    { ...token, end: at, text: token.text.slice(0, pronoun.length), word: pronoun },
    { ...token, start: at, text: token.text.slice(pronoun.length), word: CONTRACTED[verb!]! },
  ];
}

/** Joins several pieces into one noun phrase. */
export function joinPieces(pieces: readonly Piece[], nounPhrase: Omit<NounPhrase, "name"> = {}): Piece {
  const isSpaced = (piece: Piece, index: number) =>
    index > 0 && pieces[index - 1]!.end < piece.start && !/^(?:[.,:;!)]|'s)$/.test(piece.word);
  const text = pieces.map((piece, index) => (isSpaced(piece, index) ? " " : "") + piece.text).join("");
  return {
    ...pieces[0]!,
    end: pieces.at(-1)!.end,
    text,
    word: "",
    isWord: false,
    nounPhrase: { name: text, ...nounPhrase },
  };
}

function groupListedNames(pieces: readonly Piece[], known: Gazetteer): Piece[] {
  const result: Piece[] = [];

  for (let index = 0; index < pieces.length; index++) {
    let count =
      pieces[index]!.isWord && !isFunctionWord(pieces[index]!.word) && known.mayOpen(pieces[index]!.text)
        ? Math.min(known.maxWords + 2, pieces.length - index)
        : 0;
    for (; count > 0; count--) {
      const run = pieces.slice(index, index + count);
      if (run.at(-1)!.isWord && !run.some((piece) => piece.nounPhrase) && known.find(joinPieces(run).text)) break;
    }

    // "Docker" is not what "Docker Hub" names.
    const [before, first, after] = [pieces[index - 1], pieces[index]!, pieces[index + count]];
    const isPart =
      isCapitalised(first) &&
      ((isCapitalised(before) && !isFunctionWord(before!.word)) ||
        (isCapitalised(after) && !isFunctionWord(after!.word)));
    result.push(count > 0 && !isPart ? joinPieces(pieces.slice(index, index + count), { isListed: true }) : first);
    if (count > 0 && !isPart) index += count - 1;
  }
  return result;
}
