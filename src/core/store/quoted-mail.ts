/**
 * Folds the quoted copies of mail, for one caller.
 *
 * Every message that a reply quotes is stored as a document, whether or not the store has the original. A view then
 * keeps only the quotes that say something which the caller can read nowhere else. For example, Dana writes, and Ben
 * and Ana both quote her in their replies:
 *
 *     a caller who may read       sees Dana's words in
 *     all three messages          her own message
 *     only the two replies        one of the two quotes, the fuller if they differ
 *     only Ana's reply            Ana's quote
 */
import { MAIL, QUOTED_MAIL } from "../model/mail.ts";
import type { Wording } from "../text/wording.ts";
import { traitsOf } from "./document-row.ts";
import { MessageIndex } from "./message-index.ts";
import type { ViewTransaction } from "./view-transaction.ts";

/** Holds the wording of each message that has been read. A message is known by its first unit, whose id is never reused. */
export class QuotedMail {
  readonly #wordings = new Map<number, Wording | undefined>();
  /** The last result, which all scopes of one caller share. */
  #last: { label: string; kept: Set<number> | undefined } | undefined;

  /** The quotes that stay in a view in which nothing is folded yet. Undefined if they all do. */
  async keptIn(transaction: ViewTransaction): Promise<Set<number> | undefined> {
    const { view, directory, state, catalog } = transaction;
    const shelvesOf = (wanted: string) =>
      (view.readable ?? directory.shelves).filter(({ kind }) => kind === wanted).map(({ id }) => id);
    const [mailShelves, quoteShelves] = [shelvesOf(MAIL), shelvesOf(QUOTED_MAIL)];
    if (quoteShelves.length === 0) return undefined;

    const label = JSON.stringify([state.version, mailShelves, quoteShelves]);
    if (this.#last?.label === label) return this.#last.kept;

    const [originals, quotes] = [documentsOn(mailShelves, transaction), documentsOn(quoteShelves, transaction)];
    await this.#load([...originals, ...quotes], [...mailShelves, ...quoteShelves], transaction);

    const kept = this.#fold(originals, quotes, catalog.compare);
    this.#last = { label, kept: kept.size < quotes.length ? kept : undefined };
    return this.#last.kept;
  }

  #fold(originals: number[], quotes: number[], compare: (left: number, right: number) => number): Set<number> {
    const index = new MessageIndex();
    for (const wording of originals.map((message) => this.#wordings.get(message))) if (wording) index.add(wording);

    const kept = new Set(quotes.filter((quote) => !this.#wordings.get(quote)));
    const unmatched = quotes
      .filter((quote) => !kept.has(quote))
      .map((quote) => ({ quote, wording: this.#wordings.get(quote)! }))
      .filter(({ wording }) => !index.covers(wording))
      .sort((left, right) => fullerFirst(left.wording, right.wording) || compare(left.quote, right.quote));

    for (const { quote, wording } of unmatched) {
      if (index.covers(wording)) continue;
      index.add(wording);
      kept.add(quote);
    }
    return kept;
  }

  async #load(messages: readonly number[], shelves: number[], { sql }: ViewTransaction): Promise<void> {
    const missing = messages.filter((message) => !this.#wordings.has(message));
    if (missing.length === 0) return;

    const rows = await sql.all<{ first_unit: number; traits: string | null }>(
      "select first_unit, traits from documents where shelf_id in ? and first_unit >= ?",
      shelves,
      missing.reduce((least, message) => Math.min(least, message)),
    );
    for (const row of rows) this.#wordings.set(row.first_unit, traitsOf(row).wording);
  }
}

/** The first unit of each document on some shelves. */
function documentsOn(shelves: readonly number[], { catalog, view }: ViewTransaction): number[] {
  const wanted = new Set(shelves);
  const documents: number[] = [];
  for (let unit = 0; unit < view.visibility.length; unit++)
    if (view.visibility[unit] && catalog.ordinal(unit) === 0 && wanted.has(catalog.shelfOf(unit))) documents.push(unit);
  return documents;
}

function fullerFirst(left: Wording, right: Wording): number {
  const details = ({ name, address, date, id }: Wording) => [name, address, date, id].filter(Boolean).length;
  return right.length - left.length || details(right) - details(left);
}
