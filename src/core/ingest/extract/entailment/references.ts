// Finds what "my", "she", "it" and "the incident" may refer to in a statement.

import type { Span } from "../../../model/document.ts";
import { PREPOSITIONS } from "../../../text/english/prose-words.ts";
import { wordAt } from "../phrases/slots.ts";
import { isQuotedAt } from "../sender.ts";
import type { Statement } from "./statements.ts";
import type { Mention, Things } from "./things.ts";

/** A mention that stands for something which the statement does not name. */
export interface Reference extends Mention {
  /** The earlier statement that names the thing. It becomes part of the quote, and of the premise if there is no `replacement`. */
  antecedent?: Statement;
}

/** The most characters from an antecedent to the statement that refers to it. All of them are quoted. */
export const MAX_REFERENCE_DISTANCE = 800;

const MAX_SENTENCES_BACK = 2;

const PERSONAL_PRONOUN = /^(?:he|she|him|his|her)$/;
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
 * fits, and the first identifier. A sentence that is only an identifier, such as "**INC-7.**", heads its paragraph.
 */
function byPronoun(statement: Statement, near: readonly Statement[], things: Things): Reference[] {
  const offer = (pronoun: Span | undefined, fits: (mention: Mention) => boolean): Reference[] => {
    const antecedent = pronoun && near.find((each) => !each.fields && things.mentionsIn(each).some(fits));
    if (!antecedent) return [];
    const { written, thing } = things.mentionsIn(antecedent).find(fits)!;
    return [{ start: pronoun.start, end: pronoun.end, written, thing, antecedent }];
  };

  /** The first such pronoun, unless a name before it in its own sentence may be what it means. */
  const unbound = (pattern: RegExp, fits: (mention: Mention) => boolean) => {
    const pronoun = statement.pieces.find(({ word }) => pattern.test(word));
    const isBound = things
      .mentionsIn(statement)
      .some((mention) => mention.start < (pronoun?.start ?? 0) && fits(mention));
    return isBound && pronoun?.word !== "there" ? undefined : pronoun;
  };

  const isPerson = ({ thing }: Mention) => thing.isName && thing.types.some(things.isPersonal);
  const isOther = ({ thing }: Mention) => thing.isName && !thing.types.every(things.isPersonal);
  const isIdentifier = (mention: Mention) => isOther(mention) && mention.thing.identified !== undefined;
  const isLabel = near.at(-1)?.pieces.filter(({ word, nounPhrase }) => nounPhrase || /\p{L}/u.test(word)).length === 1;

  return [
    ...offer(unbound(PERSONAL_PRONOUN, isPerson), isPerson),
    ...offer(unbound(OTHER_PRONOUN, isOther), isOther),
    ...offer(unbound(OTHER_PRONOUN, isIdentifier) ?? (isLabel ? statement.pieces[0] : undefined), isIdentifier),
  ];
}
