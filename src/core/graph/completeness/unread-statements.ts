import { nameKey } from "../../model/graph/referent.ts";
import { type RelationType, spokenName } from "../../model/ontology/ontology.ts";
import type { ViewTransaction } from "../../store/view-transaction.ts";
import { analyzerFor } from "../../text/analyzer.ts";
import { LEGAL_FORMS } from "../../text/english/legal-forms.ts";
import { sentenceSpans } from "../../text/sentences.ts";
import type { Fact } from "../executor/route-finder.ts";
import type { Entity } from "../identity/entity.ts";
import { findProseNaming, proseNamesOf, readFirstUnits, runsOf } from "./prose-naming.ts";

const MAX_ENTITIES = 200;

/** Makes a test of whether a text has a word of some relations' names or phrases. "Owner" is a word of "owned by". */
export async function relationWordTest(
  relations: readonly RelationType[],
  transaction: ViewTransaction,
): Promise<(text: string) => boolean> {
  const analyzer = await analyzerFor(transaction.state.language);
  const words = relations.flatMap(({ name, phrases }) => [spokenName(name), ...phrases]).join(" ");
  const stems = analyzer.terms(words.replace(/\{\w+\}/g, ""));
  return (text) => analyzer.terms(text).some((term) => stems.some((stem) => term === stem || term === `${stem}er`));
}

/**
 * Finds an entity of which prose seems to state a relation in words that extraction did not read. A register's column
 * may be full while a mail says "Security now owns the badge system too". Such a sentence names the entity and has a word
 * of the relation, and does not merely repeat facts that the entity has.
 */
export async function findUnreadStatement(
  read: readonly [Entity, Fact[]][],
  relation: RelationType,
  transaction: ViewTransaction,
): Promise<Entity | undefined> {
  const asked = read.slice(0, MAX_ENTITIES);
  const naming = await findProseNaming(
    transaction,
    asked.map(([entity]) => entity.members),
  );
  const units = await readFirstUnits(transaction, naming.flat());
  if (units.length === 0) return undefined;

  const hasWord = await relationWordTest([relation], transaction);
  const sentences = units.flatMap(({ text }) => (hasWord(text) ? sentencesWith(hasWord, text) : []));

  return asked.find(([entity, facts]) => {
    const own = proseNamesOf(entity.members);
    const others = proseNamesOf(facts.flatMap(({ source, target }) => (source === entity ? target : source).members));
    return sentences.some(({ text, runs }) => {
      const known = others.filter((name) => runs.has(name));
      const isRepeat = known.length > 0 && !namesAnother(text, [...own, ...others]);
      return own.some((name) => runs.has(name)) && !isRepeat;
    });
  })?.[0];
}

/** A table's row has the words of its header too. */
function sentencesWith(hasWord: (text: string) => boolean, text: string): { text: string; runs: Set<string> }[] {
  const header = /^\|.*/m.exec(text)?.[0] ?? "";
  return sentenceSpans(text)
    .map(({ start, end }) => text.slice(start, end))
    .filter((sentence) => hasWord(sentence) || (sentence.startsWith("|") && hasWord(header)))
    .map((sentence) => ({ text: sentence, runs: new Set(runsOf(sentence)) }));
}

/** Whether a sentence has a capitalised word, after its first, that is part of none of these names. */
function namesAnother(sentence: string, names: readonly string[]): boolean {
  const known = new Set(names.flatMap((name) => name.split(" ")));
  const capitalised = sentence.replace(/^\P{L}*\p{L}+/u, "").match(/\p{Lu}[\p{L}\p{N}-]+/gu) ?? [];
  return capitalised.some((word) =>
    nameKey(word)
      .split(" ")
      .some((part) => !known.has(part) && !LEGAL_FORMS.has(part)),
  );
}
