import { rootOf } from "../../text/english/inflections.ts";
import { FILLERS, IMPLIED, MEANINGS, PRONOUNS } from "../../text/english/label-words.ts";
import { isCapitalised, type Word, wordsOf } from "../../text/words.ts";
import type { ValueKind } from "./values.ts";

/** A word with its root. `1,200` and `10:30` are one word each. */
export interface RootedWord extends Word {
  root: string;
}

export interface AskedWord extends RootedWord {
  /** The word's index among the question's words. */
  index: number;
  /** The roots of the word's synonyms. */
  meanings: ReadonlySet<string>;
}

/** A question as the words that a table, a list or a property must account for. */
export interface StructureQuestion {
  words: AskedWord[];
  /** The content words, which say what is asked about. */
  substance: AskedWord[];
  /** How the question opens: "who", "how much", "what is", "how to", "whether", or "" for bare words. */
  opening: string;
  wants: ValueKind | undefined;
  /** The "year" of "what year". It need not name a column, but the answer must have that form. */
  timeUnit: AskedWord | undefined;
}

/** A longer question says more than a row or a key can account for. */
const MAX_WORDS = 24;

const REQUEST =
  /^(?:(?:please|can you|could you) ){0,2}(?:(?:tell|show|give|remind) me(?: about)? |show |list (?!of))/i;
const AUXILIARY = /^(?:is|are|was|were|do|does|did|can|has|have)$/;
const TIME_UNIT = /^(?:year|month|day|date|time)$/;
const WANTS: Record<string, ValueKind> = { who: "person", "who is": "person", when: "date", where: "place" };

/** In "Plan A", "IT" and "Will", a name is spelt like a stop word. */
const SPELLS_A_NAME = /^(?:A|[A-Z]{2,3}|Will)(?:['’]s)?$/;

export function rootedWordsOf(text: string): RootedWord[] {
  const tokens: Word[] = [];

  for (const word of wordsOf(text)) {
    const last = tokens.at(-1);
    const joint = last && text.slice(last.end, word.start);

    if (last && /^[.:,]$/.test(joint!) && /\d$/.test(last.text) && /^\d/.test(word.text)) {
      const folded = last.folded + (joint === "," ? "" : joint) + word.folded;
      Object.assign(last, { end: word.end, text: text.slice(last.start, word.end), folded });
    } else {
      tokens.push(word);
    }
  }
  return tokens.map((token) => ({
    ...token,
    root: /[\d+#.]/.test(token.folded) ? token.folded : rootOf(token.folded),
  }));
}

/** What one who does a verb may be called: "Who supplies it?" asks for its supplier. */
export const doersOf = ({ folded, root }: RootedWord): string[] =>
  /^[a-z]{3,}(?:s|ed)$/.test(folded) ? [`${root}er`, `${root}or`] : [];

export const isFiller = ({ folded }: RootedWord): boolean => FILLERS.has(folded);
export const isPossessive = ({ text }: RootedWord): boolean => /['’]s$/.test(text);

/**
 * Parses a question for lookup. Returns undefined if no table, list or property could answer it, such as a question
 * that asks why, or about "him".
 */
export function readStructureQuestion(text: string): StructureQuestion | undefined {
  const request = REQUEST.exec(text.trim())?.[0] ?? "";
  const words = rootedWordsOf(text.trim().slice(request.length)).map((token, index, [first]) => {
    const doers = first!.folded === "who" ? doersOf(token) : [];
    const meanings = new Set([...(MEANINGS.get(token.root) ?? []), ...doers].map(rootOf));
    return { ...token, index, meanings };
  });
  if (words.length > MAX_WORDS || words.some(({ folded }) => folded === "why" || PRONOUNS.has(folded)))
    return undefined;

  const asking = words.find(({ folded }) => /^(?:what|which|who|whom|whose|when|where|how)$/.test(folded));
  const next = asking && words[asking.index + 1];
  const timeUnit = /^wh(?:at|ich)$/.test(asking?.folded ?? "") && TIME_UNIT.test(next?.folded ?? "") ? next : undefined;
  const opening = timeUnit ? "when" : openingOf(words, asking, request);

  const isMeasure = opening.startsWith("how ") && opening !== "how to";
  const substance = words.filter(
    (word) =>
      (!isFiller(word) || (word.index > 0 && SPELLS_A_NAME.test(word.text))) &&
      word !== timeUnit &&
      !(isMeasure && (word === next || (opening === "how long" && word.root === "take"))),
  );
  if (substance.length === 0) return undefined;

  const wants = isMeasure && opening !== "how often" ? "number" : WANTS[opening];
  return { words, substance, opening, wants, timeUnit };
}

function openingOf(words: readonly AskedWord[], asking: AskedWord | undefined, request: string): string {
  if (AUXILIARY.test(words[0]?.folded ?? "")) return "whether";
  if (!asking) return /list/i.test(request) ? "list" : /about/i.test(request) ? "what is" : "";

  const rest = words.slice(asking.index + 1);
  const next = rest[0]?.folded ?? "";
  if (asking.folded === "how" && IMPLIED[`how ${next}`]) return `how ${next}`;

  // "How efficient is it?" asks what its efficiency is.
  if (asking.folded === "how")
    return !AUXILIARY.test(next) && /^(?:is|are|was|were)$/.test(rest[1]?.folded ?? "") ? "what" : "how to";
  if (/^wh(?:at|ich)$/.test(asking.folded))
    return /^(?:is|does)$/.test(next) || isPossessive(asking) ? "what is" : "what";
  if (!asking.folded.startsWith("who")) return asking.folded;

  // "Who is Ann?" asks what she is, and "who is the plumber?" for a name.
  const named = isPossessive(asking) ? rest : /^(?:is|was)$/.test(next) ? rest.slice(1) : [];
  const isOfAName = named.length > 0 && (named.every(isCapitalised) || !named.some(isFiller));
  return isOfAName ? "who is" : "who";
}
