// Finds what "my", "she", "it" and "the incident" may refer to in a statement.

import { PREPOSITIONS } from "../../../text/english/prose-words.ts";
import type { Piece } from "../phrases/pieces.ts";
import { isAdverb, isPlain, wordAt } from "../phrases/slots.ts";
import { isQuotedAt } from "../sender.ts";
import { followsPlaceWord } from "./name-shapes.ts";
import type { Statement } from "./statements.ts";
import type { Mention, Things } from "./things.ts";

/** A mention that stands for something which the statement does not name. */
export interface Reference extends Mention {
  /** The earlier statement that names the thing. It becomes part of the quote, and of the premise if there is no `replacement`. */
  antecedent?: Statement;
  /** Whether it only says whose something is, as in "her sister Ana". */
  isPossessor?: boolean;
}

/** The most characters from an antecedent to the statement that refers to it. All of them are quoted. */
export const MAX_REFERENCE_DISTANCE = 800;

const MAX_SENTENCES_BACK = 2;

/** A verb may have several words, as "takes care of" does. */
const MAX_WORDS_IN_A_VERB = 3;

const PERSONAL_PRONOUN = /^(?:he|she|him|his|her)$/;
const PLURAL_PRONOUN = /^the(?:y|m|ir)$/;
const POSSESSIVE = /^(?:his|her|its|their)$/;
const OTHER_PRONOUN = /^(?:it|its|they|them|their|theirs|there)$/;

/** The references of the statement at `index`. */
export function referencesIn(
  statements: readonly Statement[],
  index: number,
  things: Things,
  text: string,
): Reference[] {
  const statement = statements[index]!;
  const earlier: Statement[] = [];
  for (let at = index - 1; at >= 0 && statement.start - statements[at]!.start <= MAX_REFERENCE_DISTANCE; at--)
    earlier.push(statements[at]!);

  const near = earlier.slice(0, MAX_SENTENCES_BACK).filter(({ paragraph }) => paragraph === statement.paragraph);
  const named = new Set(things.mentionsIn(statement).map(({ thing }) => thing));
  return [
    ...toSender(statement, things, text),
    ...[...byNoun(statement, earlier, things), ...byPronoun(statement, near, things)].filter(
      ({ thing }) => !named.has(thing),
    ),
  ];
}

/** "My flat in Alder Court" relates a message's sender to what follows, and "my manager, Dana," does not. */
function toSender({ pieces }: Statement, { sender }: Things, text: string): Reference[] {
  return pieces.flatMap(({ word, start, end }, at) =>
    sender && word === "my" && PREPOSITIONS.has(wordAt(pieces, at + 2)) && !isQuotedAt(text, start)
      ? [{ start, end, thing: sender, written: sender.name, replacement: `${sender.name}'s` }]
      : [],
  );
}

/** "The incident" is the one incident of the latest statement that has any. */
function byNoun(statement: Statement, earlier: readonly Statement[], things: Things): Reference[] {
  const { pieces } = statement;
  return pieces.flatMap((noun, at) => {
    const types = things.typesCalled(noun.word);
    const first = pieces[at - (pieces[at - 1]?.word === "same" ? 2 : 1)];
    if (types.length === 0 || !/^(?:the|this|that)$/.test(first?.word ?? "") || pieces[at + 1]?.nounPhrase) return [];

    const mayBeMeant = ({ thing, start }: Mention) =>
      start < noun.start && thing.types.some((type) => types.includes(type));
    if (things.mentionsIn(statement).some(mayBeMeant)) return [];

    const fitting = (each: Statement) =>
      things.mentionsIn(each).filter(({ thing }) => thing.isTyped && types.includes(thing.types[0]!));
    const antecedent = earlier.find((each) => fitting(each).length > 0);
    const [meant, ...others] = antecedent ? fitting(antecedent) : [];
    if (!meant || others.some(({ thing }) => thing !== meant.thing)) return [];
    return [{ ...meant, start: first!.start, end: noun.end, antecedent, replacement: meant.written }];
  });
}

/**
 * Offers antecedents of a pronoun from the sentences before, and leaves the choice to the checker: the first name that
 * fits, and the first identifier. "They" may also be two names joined by "and". A sentence that is only an identifier, such as "**INC-7.**", heads its paragraph.
 */
function byPronoun(statement: Statement, near: readonly Statement[], things: Things): Reference[] {
  const offer = (pronoun: Piece | undefined, fits: (mention: Mention) => boolean): Reference[] => {
    const antecedent = pronoun && near.find((each) => !each.fields && things.mentionsIn(each).some(fits));
    if (!antecedent) return [];

    const fitting = things.mentionsIn(antecedent).filter(fits);
    const joined = PLURAL_PRONOUN.test(pronoun.word) ? joinedByAnd(antecedent, fitting) : [];
    const { start, end } = pronoun;
    const [noun, name] = statement.pieces.slice(statement.pieces.indexOf(pronoun) + 1);
    const isPossessor = POSSESSIVE.test(pronoun.word) && isPlain(noun) && name?.nounPhrase !== undefined;
    return (joined.length > 0 ? joined : fitting.slice(0, 1)).map(({ written, thing }) => ({
      start,
      end,
      written,
      thing,
      antecedent,
      isPossessor,
    }));
  };

  /** The first such pronoun, unless a name before it in its own sentence may be what it means. */
  const unbound = (pattern: RegExp, fits: (mention: Mention) => boolean) => {
    const pronoun = statement.pieces.find(({ word }) => pattern.test(word));
    const before = things
      .mentionsIn(statement)
      .filter((mention) => mention.start < (pronoun?.start ?? 0) && fits(mention));
    const isBound = before.length > 1 || (before.length === 1 && !isObjectOf(before[0]!, pronoun!, statement));
    return isBound && pronoun?.word !== "there" ? undefined : pronoun;
  };

  const isPerson = ({ thing }: Mention) =>
    thing.isName && thing.types.some(things.isPersonal) && thing !== things.sender;
  const isLikelyPerson = (mention: Mention) =>
    isPerson(mention) && !near.some(({ pieces }) => followsPlaceWord(pieces, mention));
  const isOther = ({ thing }: Mention) => thing.isName && !thing.types.every(things.isPersonal);
  const isIdentifier = (mention: Mention) => isOther(mention) && mention.thing.identified !== undefined;
  const isLabel = near.at(-1)?.pieces.filter(({ word, nounPhrase }) => nounPhrase || /\p{L}/u.test(word)).length === 1;

  const personal = unbound(PERSONAL_PRONOUN, isPerson);
  const likely = offer(personal, isLikelyPerson);

  return [
    ...(likely.length > 0 ? likely : offer(personal, isPerson)),
    ...offer(unbound(OTHER_PRONOUN, isOther), isOther),
    ...offer(unbound(OTHER_PRONOUN, isIdentifier) ?? (isLabel ? statement.pieces[0] : undefined), isIdentifier),
  ];
}

/** The first two names that have only "and" between them. */
function joinedByAnd({ pieces }: Statement, mentions: readonly Mention[]): Mention[] {
  const first = mentions.findIndex(({ start }, index) => {
    const at = pieces.findIndex((piece) => piece.start === start);
    return wordAt(pieces, at + 1) === "and" && pieces[at + 2]?.start === (mentions[index + 1]?.start ?? -1);
  });
  return first < 0 ? [] : mentions.slice(first, first + 2);
}

/** In "Dana trained her", the pronoun is the object of Dana's own verb, so it means somebody else. */
function isObjectOf(subject: Mention, pronoun: Piece, { pieces }: Statement): boolean {
  const between = pieces.filter(({ start, end }) => start >= subject.end && end <= pronoun.start);
  const next = pieces[pieces.indexOf(pronoun) + 1];
  const isObject = pronoun.word === "him" || (pronoun.word === "her" && (!isPlain(next) || isAdverb(next)));
  return isObject && between.length <= MAX_WORDS_IN_A_VERB && between.every(({ isWord }) => isWord);
}
