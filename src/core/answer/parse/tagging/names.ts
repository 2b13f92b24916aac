// Finds the entities that a question names, by their whole names or by short forms.
import { groupBy } from "../../../algorithms/groups.ts";
import { findByNameWords, preferSubjectsToFiles } from "../../../graph/identity/anchors.ts";
import { byName, type Entity, identifiersOf } from "../../../graph/identity/entity.ts";
import type { EntityResolver } from "../../../graph/identity/entity-resolver.ts";
import { isEntityId, nameKey } from "../../../model/graph/referent.ts";
import { LEGAL_FORMS } from "../../../text/english/legal-forms.ts";
import { ENGLISH } from "../../../text/language.ts";
import type { Token } from "../../../text/tokens.ts";
import type { Sense, TaggedToken } from "./senses.ts";

const MAX_TOKENS = 16;

/** Each short form costs a scan of the names, and a question with more unknown words than this is about passages. */
const MAX_SHORT_FORMS = 4;

/** Where the parser looks up names. Each is given as `nameKey` gives it. */
export interface NameResolver extends Pick<EntityResolver, "findByNames" | "findByKeys"> {
  /** The entities whose names include these words in a row. */
  findByNameWords(key: string): Promise<Entity[]>;
}

/** Looks up names in the stored graph. */
export const namesIn = (resolver: EntityResolver): NameResolver => ({
  findByNames: (names) => resolver.findByNames(names),
  findByKeys: (keys) => resolver.findByKeys(keys),
  findByNameWords: (key) => findByNameWords(resolver, key),
});

export const keyOf = (tokens: readonly Pick<Token, "text">[]): string =>
  nameKey(
    tokens
      .map(({ text }) => text)
      .join(" ")
      .replace(/ (?=['’])/g, ""),
  );

/**
 * Finds the entities whose whole name is a run of the question's words, in one read. The result is keyed by `keyOf`.
 */
export async function findNames(
  tokens: readonly Token[],
  entityResolver: Omit<NameResolver, "findByNameWords">,
  longest = MAX_TOKENS,
): Promise<Map<string, Entity[]>> {
  const runs = tokens.flatMap((_, first) =>
    Array.from({ length: longest }, (_, more) => tokens.slice(first, first + more + 1)),
  );
  const written = groupBy(runs.filter(mayBeName), keyOf);
  const keys = [...written.keys()];
  const found = await entityResolver.findByNames(keys);

  // A user gives an id to choose between namesakes that have no identifier.
  for (const [index, key] of keys.entries()) {
    const entity = isEntityId(key) ? await entityResolver.findByKeys([key]) : undefined;
    if (entity) found[index] = [entity];
  }

  return new Map(
    keys.flatMap((key, index) => {
      const meant = found[index]!.filter((entity) => written.get(key)!.some((run) => isMeant(entity, run, tokens)));
      return meant.length > 0 ? [[key, preferSubjectsToFiles(meant).sort(byName)]] : [];
    }),
  );
}

/** Entities of these types are often named by an everyday word, such as the function `open` or the subject "Status". */
const CALLED_BY_ANY_WORD = new Set(["Symbol", "Commit", "Message", "Thread", "Issue"]);

/** An entity of one of those types matches only words that look like a name, or that follow the name of its type. */
function isMeant({ type }: Entity, run: readonly Token[], question: readonly Token[]): boolean {
  if (!CALLED_BY_ANY_WORD.has(type)) return true;

  const text = run.map((token) => token.text).join("");
  const isMarked = /[^\p{Ll}]/u.test(run[0] === question[0] ? text.slice(1) : text);
  return (
    isMarked ||
    (type !== "Symbol" && run.length > 1) ||
    question[question.indexOf(run[0]!) - 1]?.word === type.toLowerCase()
  );
}

export function mayBeName(run: readonly Token[]): boolean {
  return run[0]!.isWord && run.at(-1)!.isWord && !run.every(({ word }) => ENGLISH.stopWords.has(word));
}

/** One sense for each type among the entities. A sense with several entities is ambiguous. */
export function sensesOf(entities: readonly Entity[]): Sense[] {
  const types = [...new Set(entities.map(({ type }) => type))];
  return types.map((type) => ({ is: "entity", entities: entities.filter((entity) => entity.type === type) }));
}

/**
 * Matches each run of unknown words to the start of a name, or to a surname: "Alder" to "Alder Freight Ltd". Every word
 * must be in the name, so a name that is merely similar never matches.
 */
export async function withShortForms(
  tokens: readonly TaggedToken[],
  entityResolver: NameResolver,
  isPerson: (type: string) => boolean,
): Promise<TaggedToken[]> {
  const result = [...tokens];
  const unknown = tokens.filter((token) => token.senses.length === 0);
  if (unknown.length > MAX_SHORT_FORMS) return result;

  // A paper's citation key may be its author's surname.
  const isKey = ({ text, senses }: TaggedToken) =>
    /^\p{L}+$/u.test(text) &&
    senses.length > 0 &&
    senses.every(
      (sense) =>
        sense.is === "entity" &&
        sense.entities.every((entity) => nameKey(identifiersOf(entity).citeKey ?? "") === nameKey(text)),
    );

  for (const token of [...unknown, ...tokens.filter(isKey)]) {
    const at = result.indexOf(token);
    const before = result[at - 1]?.senses.find((sense) => sense.is === "type");
    const key = nameKey(token.text)
      .split(" ")
      .filter((word, place) => place === 0 || !LEGAL_FORMS.has(word))
      .join(" ");
    if (key.length < 3 || ENGLISH.stopWords.has(key)) continue;

    const fits = ({ name, type }: Entity) => {
      const whole = nameKey(name);
      if (CALLED_BY_ANY_WORD.has(type) && before?.type !== type) return false;
      if (/\d/.test(key)) return /^\d+$/.test(key) && before?.type === type && whole.replace(/^\D+/, "") === key;
      const mayEndIt = isPerson(type) || /^\p{Lu}/u.test(token.text);
      return !/\d/.test(whole) && (`${whole} `.startsWith(`${key} `) || (mayEndIt && whole.endsWith(` ${key}`)));
    };
    const entities = (await entityResolver.findByNameWords(key)).filter(fits);
    if (entities.length > 0) result[at] = { ...token, senses: [...token.senses, ...sensesOf(entities)] };
  }
  return result;
}
