import { type Token, tokensOf } from "../../../text/tokens.ts";
import { asNouns } from "./lexicon.ts";
import type { TokenMatch, Vocabulary } from "./vocabulary.ts";

const PERIODIC: Record<string, string> = {
  monthly: "month",
  quarterly: "quarter",
  yearly: "year",
  annual: "year",
  annually: "year",
  daily: "day",
};

/** Matches "in the 1980s". "The 1900s" may be a century, and "from the 1980s to …" opens a longer period. */
const DECADE =
  /^(?:in|from|during) (?:the )?((1[6-9][1-9]|20\d)0s)(?= |$)(?! (?:to|until|till|through|into|up|on|-)(?: |$))/;

/**
 * Replaces the words at the start of `rest` with the words that they are read as: a synonym with its meaning, "unpaid"
 * with "not paid", "monthly" with "per month". A name or a value in the store takes precedence. `isFinal` means that
 * the replacement must not be rewritten again.
 */
export function rewrite(
  rest: readonly Token[],
  match: TokenMatch | undefined,
  vocabulary: Vocabulary,
): { length: number; tokens: Token[]; isFinal: boolean } | undefined {
  const words = rest.map((token) => token.word);
  const as = (length: number, meant: string[], isFinal: boolean) => {
    const text = rest
      .slice(0, length)
      .map((token) => token.text)
      .join(" ");
    return { length, isFinal, tokens: meant.map((word) => ({ ...rest[0]!, text, word })) };
  };

  const isInStore = match?.senses.some(
    ({ is }) => is === "value" || is === "text" || (is === "entity" && /^\p{Lu}/u.test(rest[0]!.text)),
  );
  for (let length = rest.length; length >= (match?.length ?? 1) + Number(isInStore ?? false); length--) {
    const meant = meaningOf(words.slice(0, length), vocabulary);
    if (meant) return as(length, meant, true);
  }

  // "How many people use it" asks for a field such as `users`.
  const doers = words[0] === "people" && words[1] ? `${words[1].replace(/e$/, "")}ers` : undefined;
  const isCounted = doers && vocabulary.lexicon.senses([doers]).every(({ is }) => is === "field");
  if (
    isCounted &&
    isKnown([doers], vocabulary) &&
    vocabulary.lexicon.senses([words[1]!]).every(({ is }) => is === "field")
  )
    return as(2, [doers], true);

  const [phrase, written, decade] = DECADE.exec(words.join(" ")) ?? [];
  if (phrase && !isKnown([written!], vocabulary) && !vocabulary.names.has(written!))
    return as(phrase.split(" ").length, ["during", `${decade}0`, "to", `${decade}9`], true);
  if (match) return undefined;

  const [word] = words as [string];
  if (Object.hasOwn(PERIODIC, word)) return as(1, ["per", PERIODIC[word]!], true);

  const bare = /^(?:un|non)-?(.{3,})$/.exec(word)?.[1];
  if (bare && (meaningOf([bare], vocabulary) || isKnown([bare], vocabulary))) return as(1, ["not", bare], false);

  // An unknown compound, such as "Norway-based" or "January-March", is split into its parts.
  return /^\p{L}+(?:[-/]\p{L}+)+$/u.test(word)
    ? { length: 1, isFinal: false, tokens: tokensOf(rest[0]!.text.replace(/[-/]/g, " $& ")) }
    : undefined;
}

function isKnown(words: readonly string[], { lexicon, valueIndex }: Vocabulary): boolean {
  return lexicon.senses(words).length > 0 || valueIndex.values(words.join(" ")).length > 0;
}

function meaningOf(words: readonly string[], vocabulary: Vocabulary): string[] | undefined {
  const own = vocabulary.lexicon.meaningOf(words);
  const everyday = own ? [] : asNouns(words).flatMap((noun) => vocabulary.lexicon.phrasebook.meaningsOf(noun));
  const meanings = everyday
    .map((meaning) => meaning.split(" "))
    .filter((meant) =>
      isKnown(
        meant.filter((word) => word !== "not"),
        vocabulary,
      ),
    );

  // A synonym is replaced only if it loses no sense by that. "Billed" names a relation, and becomes "issued" because
  // "issued" names that relation and also a date.
  const sensesOf = (some: readonly string[]) =>
    [...vocabulary.lexicon.senses(some), ...vocabulary.valueIndex.values(some.join(" "))].map((sense) =>
      JSON.stringify({ ...sense, agent: 0 }),
    );
  return own ?? meanings.find((meant) => sensesOf(words).every((sense) => sensesOf(meant).includes(sense)));
}
