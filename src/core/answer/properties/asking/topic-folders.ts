import type { Plan } from "../../../model/plan.ts";
import { readStructured } from "../../../store/repositories/find-documents.ts";
import type { ViewTransaction } from "../../../store/view-transaction.ts";
import { COUNT } from "../../../text/english/numbers.ts";
import { FOLDER, nounKey, TAGS } from "../entries/entry.ts";
import type { Kind } from "../graph/kinds.ts";

/** A larger folder is a collection, whatever one of its notes says. */
const MAX_NOTES_ON_A_TOPIC = 30;

const COUNTED_WORD = new RegExp(String.raw`\b(?:${COUNT}) (\p{L}+s)\b`, "giu");

/**
 * Whether a plan counts the notes of a folder or a tag that is their topic. Notes in Chickens that have no properties,
 * and that speak of "six chickens", are not chickens themselves.
 */
export async function countsNotesOnTopic(
  { shape, of }: Plan,
  kind: Kind | undefined,
  transaction: ViewTransaction,
): Promise<boolean> {
  if (shape !== "count" || of!.where.length > 0 || !kind?.isLoose) return false;
  if (kind.entries.size > MAX_NOTES_ON_A_TOPIC || [...kind.fields].some((field) => field !== FOLDER && field !== TAGS))
    return false;

  const ids = Array.from(kind.entries, ({ citation }) => citation.document.id);
  return (await readStructured(transaction, ids)).some(({ text }) =>
    [...text.matchAll(COUNTED_WORD)].some(([, noun]) => nounKey(noun!) === nounKey(kind.name)),
  );
}
