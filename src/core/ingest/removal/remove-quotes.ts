import { isQuoteKey, quoteKeyPrefix } from "../../model/mail.ts";
import type { Sql } from "../../store/database.ts";
import { traitsOf } from "../../store/document-row.ts";
import { mayBeSame } from "../../store/message-index.ts";
import { writeDocuments } from "../../store/repositories/documents.ts";
import { exclude } from "../../store/repositories/sources.ts";

interface MessageRow extends Record<"id" | "key" | "item_key" | "source_id", string> {
  traits: string | null;
}

const MESSAGES = "select id, key, item_key, source_id, traits from documents";

/**
 * Removes the quotes that go with a message that a person removes: those that it holds, and its whole copies in other
 * messages, which would otherwise take its place.
 */
export async function removeQuotes(sql: Sql, id: string): Promise<void> {
  const [message] = await sql.all<MessageRow>(`${MESSAGES} where id = ?`, id);
  const wording = message && traitsOf(message).wording;
  if (!wording) return;

  const ofItem = await sql.all<MessageRow>(
    `${MESSAGES} where source_id = ? and item_key = ?`,
    message.source_id,
    message.item_key,
  );
  const held = ofItem.filter(({ key }) => key.startsWith(quoteKeyPrefix(message.key)));

  const alike = await sql.all<MessageRow>(
    `${MESSAGES} where traits like ? and id <> ?`,
    `%"whole":"${wording.whole}"%`,
    id,
  );
  const copies = alike.filter((row) => isQuoteKey(row.key) && mayBeSame(traitsOf(row).wording!, wording));
  for (const copy of copies) await exclude(sql, copy.id);

  for (const quote of [...held, ...copies])
    await writeDocuments(sql, quote.source_id, { put: [], restamp: [], remove: [quote.id] }, { reuseVectors: false });
}
