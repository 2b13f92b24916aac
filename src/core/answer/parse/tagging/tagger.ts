import { ORGANISATIONS } from "../../../model/ontology/general.ts";
import { takesNewNames } from "../../../model/ontology/ontology.ts";
import { DATE_PARTS } from "../../../model/plan.ts";
import { isPastForm, looksPlural, singularsOf } from "../../../text/english/inflections.ts";
import { DETERMINERS, JOINING, MENTIONING } from "../../../text/english/question-cues.ts";
import { readTime } from "../../../text/time/read-time.ts";
import { type Token, tokensOf } from "../../../text/tokens.ts";
import { readAmount } from "./amounts.ts";
import { asNouns, type Lexicon } from "./lexicon.ts";
import { keyOf, mayBeName, sensesOf } from "./names.ts";
import { adjectiveSenses, readQuantity, unitSenses } from "./quantities.ts";
import { rewrite } from "./rewriting.ts";
import { cue, type Sense, type TaggedToken } from "./senses.ts";
import type { ValueIndex } from "./value-index.ts";
import type { TokenMatch, Vocabulary } from "./vocabulary.ts";

const MAX_TOKENS = 16;
const SIGNS: Record<string, string> = {
  ">=": "at least",
  "≥": "at least",
  "<=": "at most",
  "≤": "at most",
  ">": "over",
  "<": "under",
  "=": "is",
  "==": "is",
  "!=": "is not",
  "<>": "is not",
  "≠": "is not",
};
const CONTRACTED: Record<string, string> = { ca: "can", wo: "will" };

/** Splits a question into tokens, with signs such as `>=` and contractions spelt out. */
export function questionTokens(question: string): Token[] {
  return tokensOf(
    question
      .replace(/\b(\w+) by \1\b/gi, "per $1")
      .replace(/(?<=(?:^|[\p{L}<>=:]) ?\p{Sc}?)(?<![\p{L}\d]|\d[a-z]? )[-−](?=\p{Sc}?\d)/gu, "minus ")
      .replace(/<>|[!<>=]=|[<>≥≤≠=]/g, (sign) => ` ${SIGNS[sign]} `)
      .replace(/(\p{L}+)n['’]t\b/giu, (_, verb: string) => `${CONTRACTED[verb] ?? verb} not`)
      .replace(/\b(what|who|where|when|how|there|that|it)['’]s\b|\b(what|who)s\b/gi, "$1$2 is")
      .replace(/(?<=\p{L})['’](?=(?:ve|re|d|ll|m)\b)/gu, " '")
      .replace(/ '(ve|re|d|ll|m)\b/g, (_, rest: string) => ({ ve: " have", re: " are", m: " am" })[rest] ?? ""),
  );
}

/**
 * Cuts a question into the longest runs that the vocabulary knows, and tags each with its senses. Neighbouring unknown
 * words become one token with no senses.
 */
export function tagTokens(given: readonly Token[], vocabulary: Vocabulary): TaggedToken[] {
  const tokens = [...given];
  const tagged: TaggedToken[] = [];
  let [isDetermined, isAfterUnknown, rewrittenUpTo] = [false, false, 0];

  for (let at = 0; at < tokens.length; ) {
    const rest = tokens.slice(at, at + MAX_TOKENS);
    const match = longestMatch(rest, vocabulary, tagged);
    const rewritten = at >= rewrittenUpTo ? rewrite(rest, match, vocabulary) : undefined;

    if (rewritten) {
      tokens.splice(at, rewritten.length, ...rewritten.tokens);
      rewrittenUpTo = at + (rewritten.isFinal ? rewritten.tokens.length : 0);
      continue;
    }

    const run = rest.slice(0, match?.length ?? 1);
    const [text, word] = [
      [...new Set(run.map((token) => token.text))].join(" "),
      run.map((token) => token.word).join(" "),
    ];
    const isIdle = match
      ? match.senses.length === 0
      : !run[0]!.isWord && !/[%\p{S}]/u.test(word.replace(/[`\p{Sc}]/u, ""));

    if (!match && !isIdle && isAfterUnknown) tagged.at(-1)!.text += ` ${text}`;
    else if (!isIdle)
      tagged.push({
        text,
        word,
        senses: (match?.senses ?? []).flatMap((sense) => asNoun(sense, word, isDetermined, tagged.at(-1))),
        isPlural: looksPlural(word.split(" ").at(-1)!) || looksPlural(text.toLowerCase()),
        isDetermined,
        wordBefore: tokens[at - 1]?.word ?? "",
      });
    if (!match && !isIdle && isAfterUnknown) tagged.at(-1)!.word += ` ${word}`;

    isDetermined = DETERMINERS.has(word) || word === "'s" || (isDetermined && isIdle);
    isAfterUnknown = !match && !isIdle;
    at += run.length;
  }
  return tagged;
}

/** The longest known run at the start of `rest`, with the senses of every match of that length. */
function longestMatch(
  rest: readonly Token[],
  vocabulary: Vocabulary,
  before: readonly TaggedToken[],
): TokenMatch | undefined {
  const { lexicon, valueIndex, names, today } = vocabulary;
  const words = rest.map((token) => token.word);
  const joined = words.join(" ");
  const matches: TokenMatch[] = [];
  const lengthOf = (written: string) => written.split(" ").length;

  for (let length = 1; length <= rest.length; length++) {
    const [run, some] = [rest.slice(0, length), words.slice(0, length)];
    const phrase = some.join(" ");
    const isWhole = mayBeName(run);
    const senses = [
      ...(isWhole ? valueIndex.values(phrase) : []),
      ...valueIndex.currencySenses(run),
      ...(run.every((token) => token.isWord) && isWhole ? lexicon.senses(some) : []),
      ...typesAlsoMeant(some, lexicon),
      ...(length <= 2 ? adjectiveSenses(phrase, vocabulary) : []),
      ...(length <= 3 ? unitSenses(run, vocabulary) : []),
      ...(phrase === "whose" && before.length === 0
        ? pronounsOf("whoever", lexicon)
        : isRelative(phrase, before)
          ? [cue("that")]
          : [...pronounsOf(phrase, lexicon), ...lexicon.phrasebook.cuesOf(phrase).map(cue)]),
      ...DATE_PARTS.filter((part) => part === phrase || `${part}s` === phrase).map(
        (part): Sense => ({ is: "part", part }),
      ),
      ...(isWhole ? sensesOf(names.get(keyOf(run)) ?? []) : []),
    ];
    if (senses.length > 0 || lexicon.phrasebook.isIgnored(phrase) || DETERMINERS.has(phrase))
      matches.push({ length, senses });
  }

  // "The issue date" names a field, so its "date" is not the cue that asks when.
  const dateField = lexicon
    .senses(words.slice(0, 1))
    .filter(
      (sense) => sense.is === "field" && sense.types.some((type) => valueIndex.kindOf(type, sense.field) === "date"),
    );
  if (dateField.length > 0 && /^dates?$/.test(words[1] ?? "")) matches.push({ length: 2, senses: dateField });

  // After its type, a bare number is part of a name: "invoice 2001". And "which one" counts nothing.
  const amount = readAmount(rest, valueIndex.currencies);
  const isPartOfName =
    /^\d+$/.test(amount?.written ?? "") && before.at(-1)?.senses[0]?.is === "type" && !before.at(-1)!.isPlural;
  const quantity = readQuantity(rest, vocabulary);
  if (isPartOfName && !quantity) return undefined;
  const isIdentifier = words[0]!.includes("-") && names.has(keyOf(rest.slice(0, 1)));
  if (amount && !isIdentifier && (amount.written !== "one" || isAfterHave(before)))
    matches.push({ length: lengthOf(amount.written), senses: [amount.sense] });

  // The planner reads a time again once it knows the field, which may point it to the future.
  // "Over 2000" is an amount. "Between 2000 and 2100" is one too, unless the store has dates in those years.
  const time = readTime(joined, today, "past");
  const isAmount =
    amount?.sense.is === "bounds" && amount.written === time?.written && !isOfKnownYears(amount.written, valueIndex);
  if (time && !isAmount) matches.unshift({ length: lengthOf(time.written), senses: [{ is: "when", when: time.when }] });

  // "Older than 3 years" is a time too, but an age or a date of origin is its likelier subject than any other date.
  if (quantity?.isGraded || (quantity && !time)) matches.unshift(quantity);
  else if (quantity) matches.push(quantity);

  const text = before.some(({ senses }) => senses[0]?.is === "type")
    ? readMentioning(rest, joined, vocabulary)
    : undefined;
  if (text) return text;

  const most = Math.max(...matches.map(({ length }) => length));
  const longest = matches.filter(({ length }) => length === most);
  return longest.length > 0 ? { length: most, senses: longest.flatMap(({ senses }) => senses) } : undefined;
}

/** Adds a verb's sense as a noun. In "her reports" and "the most cited", the verb stands for those who do it. */
function asNoun(sense: Sense, word: string, isDetermined: boolean, before: TaggedToken | undefined): Sense[] {
  if (sense.is !== "verb") return [sense];
  const role: Sense = { is: "role", relation: sense.relation, end: sense.agent };
  if (/^(?:most|least)$/.test(before?.word ?? "") && isPastForm(word.split(" ")[0]!)) return [role];
  return isDetermined && word.endsWith("s") ? [sense, role] : [sense];
}

const isAfterHave = (before: readonly TaggedToken[]) =>
  before.at(-1)?.senses.some((sense) => sense.is === "cue" && sense.cue === "have") ?? false;

function isOfKnownYears(words: string, valueIndex: ValueIndex): boolean {
  const [first, last = first] = words.match(/\d{4}/g) ?? [];
  return !words.startsWith("over") && [first, last].some((year) => valueIndex.years.has(Number(year)));
}

/** The types that a role may loosely mean. A "customer" is a company that is supplied, and loosely any company. */
function typesAlsoMeant(words: readonly string[], lexicon: Lexicon): Sense[] {
  const meanings =
    lexicon.senses(words)[0]?.is === "role"
      ? asNouns(words).flatMap((noun) => lexicon.phrasebook.meaningsOf(noun))
      : [];
  return meanings.flatMap((meaning) => lexicon.senses([meaning])).filter((sense) => sense.is === "type");
}

function isRelative(word: string, before: readonly TaggedToken[]): boolean {
  return (
    /^(?:who|whom|which|where)$/.test(word) &&
    (["type", "role"].includes(before.at(-1)?.senses[0]?.is ?? "") ||
      /(?:one|body|thing)$/.test(before.at(-1)?.word ?? ""))
  );
}

/**
 * The senses of a pronoun. "Who" stands only for types that have names, so never for a numbered contract. In "who is …"
 * it may also merely open the question.
 */
function pronounsOf(word: string, lexicon: Lexicon): Sense[] {
  const all = [...lexicon.ontology.entities.values()];
  const someone: Sense = { is: "pronoun", types: all.filter(takesNewNames).map(({ name }) => name) };

  if (/^(?:who|whom)$/.test(word)) return [someone, cue("which")];
  if (/^(?:(?:every|any|some)(?:one|body)|whoever)$/.test(word)) return [someone];
  const isOrganisation =
    singularsOf(word).some((noun) => ORGANISATIONS.includes(noun)) &&
    !all.some(({ name }) => ORGANISATIONS.includes(name.toLowerCase())) &&
    lexicon.senses([word]).length === 0;
  if (word === "where" || isOrganisation)
    return [
      { is: "pronoun", types: all.filter((type) => takesNewNames(type) && !type.personLike).map(({ name }) => name) },
    ];

  const something: Sense = { is: "pronoun", types: all.map(({ name }) => name) };
  return word === "what" ? [something] : /^(?:anything|everything)$/.test(word) ? [something, cue("which")] : [];
}

/**
 * Reads "mentioning PHRASE". The phrase runs to a closing quotation mark, or else to the first joining word or time.
 */
function readMentioning(
  rest: readonly Token[],
  joined: string,
  { lexicon, today }: Vocabulary,
): TokenMatch | undefined {
  const skipped = MENTIONING.exec(joined)?.[0].split(" ").length;
  if (!skipped) return undefined;

  const tokens = rest.slice(skipped);
  const isQuoted = tokens[0]?.word === '"';
  const isEnd = ({ word, isWord }: Token, at: number) =>
    isQuoted
      ? at > 0 && word === '"'
      : (!isWord && !/[#@]/.test(word)) ||
        lexicon.phrasebook
          .cuesOf(word)
          .some(
            (name) => (JOINING.has(name) && name !== "of") || ["or", "by", "not", "no", "sorted", "per"].includes(name),
          ) ||
        (at > 0 &&
          readTime(
            tokens
              .slice(at)
              .map((token) => token.word)
              .join(" "),
            today,
          ) !== undefined);

  const end = tokens.findIndex(isEnd);
  const taken = end < 0 ? tokens : tokens.slice(0, end);
  const phrase = taken
    .filter(({ isWord, word }, at) => isWord && !(at === 0 && DETERMINERS.has(word)))
    .map(({ text }) => text)
    .join(" ");
  return phrase ? { length: skipped + taken.length, senses: [{ is: "text", phrase }] } : undefined;
}
