/**
 * Matches a question's words to labels: the names of a table's columns, and the keys of properties.
 */
import { looksPlural, rootOf } from "../../text/english/inflections.ts";
import {
  COMPANIONS,
  DATE_LABELS,
  IMPLIED,
  LINKING_VERBS,
  PERSON_LABELS,
  PLACE_LABELS,
  PREPOSITIONS,
  PRICE_WORDS,
  QUALIFIERS,
} from "../../text/english/label-words.ts";
import { type AskedWord, isFiller, type RootedWord, rootedWordsOf, type StructureQuestion } from "./question.ts";
import { isNumber, isYesOrNo, mayBe } from "./values.ts";

/** A column's name, or a property's key. */
export interface Label {
  text: string;
  tokens: RootedWord[];
  /** The label's essential words: "price" in "Price per night (£)", and "phone" in "Phone number". */
  core: RootedWord[];
}

/** How surely a question names something. Of two matches, the one with the higher fit is meant. */
export const Fit = { partly: 1, implied: 2, reworded: 3, exactly: 4 } as const;

export interface Naming {
  fit: number;
  /** The question's words that do the naming. */
  words: AskedWord[];
}

const IDENTIFIER_JOINT = /_|(?<=\p{Ll})(?=\p{Lu})/gu;

export function readLabel(text: string): Label {
  const spaced = text.replace(IDENTIFIER_JOINT, " ").replace(/\be-mail/i, "email");
  const tokens = rootedWordsOf(spaced);
  // A header of several rows is stored as "Price (£) / Adult".
  const named = spaced.split(" / ").flatMap((level) => rootedWordsOf(level.split(/ per | in |\(/i)[0]!));

  const telling = named.filter((token) => !isFiller(token));
  const core = telling.filter(({ root }) => !COMPANIONS.has(root));
  return { text, tokens, core: [core, telling, tokens].find((some) => some.length > 0) ?? [] };
}

export const standsFor = (word: AskedWord, { root }: RootedWord): boolean =>
  word.root === root || word.meanings.has(root);

/**
 * Finds which of some words name a label, and how well. Undefined if they do not name it. The `implied` roots may
 * complete a name, as "how long is the contract" names "Contract length".
 */
export function namingOf(
  { tokens, core }: Label,
  words: readonly AskedWord[],
  implied: readonly string[] = [],
): Naming | undefined {
  const whole = words.find(({ folded }) => folded === tokens.map((token) => token.folded).join(""));
  const naming = words.filter((word) => word === whole || tokens.some((token) => standsFor(word, token)));
  if (naming.length === 0) return undefined;

  const isWritten = (token: RootedWord) => naming.some(({ root }) => root === token.root);
  const isMeant = (token: RootedWord) => naming.some((word) => standsFor(word, token));
  if (whole || core.every(isWritten)) return { fit: Fit.exactly, words: naming };
  if (
    core.some(isMeant) &&
    core.every((token) => isMeant(token) || QUALIFIERS.has(token.root) || implied.includes(token.root))
  )
    return { fit: Fit.reworded, words: naming };
  return isWritten(core.at(-1)!) ? { fit: Fit.partly, words: naming } : undefined;
}

/** Whether a label is what the question's opening asks for, as "Price" is for "how much". */
export function isImplied({ core }: Label, question: StructureQuestion): boolean {
  const implied = impliedRoots(question);
  return core.length > 0 && core.every(({ root }) => implied.includes(root));
}

export const impliedRoots = ({ opening, timeUnit }: StructureQuestion): string[] =>
  timeUnit ? [timeUnit.root, "date", "when"] : (IMPLIED[opening] ?? []).map(rootOf);

/** Whether a word adds nothing to a question about this value: a linking verb, or "fare" where the value is money. */
export const isIdle = ({ root }: AskedWord, value: string): boolean =>
  LINKING_VERBS.has(root) || (PRICE_WORDS.has(root) && /\p{Sc}/u.test(value));

/** Whether a word merely accompanies the words that name a label, as "number" does "phone". */
export function isCompanion(word: AskedWord, naming: Naming, label: Label, value: string): boolean {
  if (!COMPANIONS.has(word.root) || !naming.words.some(({ index }) => Math.abs(index - word.index) <= 3)) return false;
  if (label.tokens.some((token) => COMPANIONS.has(token.root) && !label.core.includes(token))) return false;

  if (word.folded === "address") return /@|\w\.\w/.test(value);
  if (word.folded === "date") return mayBe("date", value);
  return word.folded === "name" ? !isNumber(value) : word.folded === "value" || /\d/.test(value);
}

/** Whether a label and its value are of the kind that is asked for. "Who built it?" is not answered by "Built: 1978". */
export function isOfKindAsked(label: Label, value: string, { wants, opening, timeUnit }: StructureQuestion): boolean {
  if (opening === "whether") return isYesOrNo(value);
  if (opening === "how to") return /^(?:how|fix|solution|remedy|workaround)/i.test(label.text);
  if (!wants) return true;
  if (timeUnit?.folded === "year" && !/\d{4}/.test(value)) return false;
  if (timeUnit?.folded === "time" && !/\d[:.]\d\d|\d ?[ap]m|\d ?(?:h|min)|noon/i.test(value)) return false;
  if (timeUnit && timeUnit.folded !== "year" && /^\d{4}$/.test(value)) return false;

  const last = label.tokens.at(-1)!;
  if (last.folded === "by") return wants === "person" ? mayBe(wants, value) : wants === "date" && /\d/.test(value);
  if (PLACE_LABELS.has(last.root)) return wants === "place";
  if (wants === "person" && /^(?:in|at|on)$/.test(last.folded)) return false;
  if (wants === "number" && DATE_LABELS.has(last.root)) return opening === "how long" && isNumber(value);
  return mayBe(wants, value);
}

/**
 * Whether the question wants a count that this label cannot give: a column called "Invoice" does not say "how many
 * invoices".
 */
export function asksForCount(label: Label, naming: Naming, { opening }: StructureQuestion): boolean {
  const holdsCounts = label.tokens.some(({ folded }) => looksPlural(folded) || /^(?:count|qty|quantity)$/.test(folded));
  return opening === "how many" && naming.fit !== Fit.implied && !holdsCounts;
}

/** Whether a bare figure is not the measure that is asked for: "Packets: 25" does not say how heavy a packet is. */
export function lacksTheMeasure(label: Label, value: string, question: StructureQuestion): boolean {
  if (question.wants !== "number" || /^how (?:much|many)$/.test(question.opening)) return false;
  const implied = impliedRoots(question);
  return (
    /^[\d.,]+$/.test(value) && !label.text.includes("(") && !label.tokens.some(({ root }) => implied.includes(root))
  );
}

/**
 * Whether the question has the relation the other way round. Ann's "Reports to" does not say who reports to Ann, and her
 * "Manager" does not say whom she manages. `subject` is the words that name her.
 */
export function isReversed(
  label: Label,
  naming: Naming,
  subject: readonly AskedWord[],
  question: StructureQuestion,
): boolean {
  if (subject.length === 0 || naming.words.length === 0) return false;

  const first = Math.min(...subject.map(({ index }) => index));
  const before = question.words.slice(0, first).findLast(({ folded }) => !/^(?:the|an?|my|our)$/.test(folded));
  const ending = label.tokens.at(-1)!.folded;
  const followsLabel = naming.words.some(({ index }) => index === (before?.index ?? 0) - 1);
  if (before?.folded === "by" || (followsLabel && before?.folded === ending && PREPOSITIONS.has(ending))) return true;

  const namesTheDoer = ending === "by" || /[eo]r$/.test(ending) || PERSON_LABELS.has(rootOf(ending));
  const isVerb = naming.words.every(({ folded, index }) => index > first && folded !== ending);
  return namesTheDoer && isVerb && /^(?:do|does|did|has)$/.test(before?.folded ?? "");
}
