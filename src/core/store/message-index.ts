import { append } from "../algorithms/groups.ts";
import type { Wording } from "../text/wording.ts";

/** A quote's date has no time zone, and is taken as noon. Its original was sent within this time of that. */
const MAX_DATE_GAP_MS = 27 * 3_600_000;

type PieceIndex = Map<string, Set<Wording>>;

/** Messages by their wording, to find whether one of them says all that a quote says. */
export class MessageIndex {
  readonly #byWhole = new Map<string, Wording[]>();
  readonly #byTopic = new Map<string, Wording[]>();
  /** The sentences and lines of a topic's messages. They are indexed only once a quote of that topic has no equal. */
  readonly #pieces = new Map<string, PieceIndex>();

  add(message: Wording): void {
    append(this.#byWhole, message.whole, message);
    append(this.#byTopic, message.topic, message);

    const pieces = this.#pieces.get(message.topic);
    if (pieces) addPieces(pieces, message);
  }

  covers(quote: Wording): boolean {
    if (this.#byWhole.get(quote.whole)?.some((message) => mayBeSame(quote, message))) return true;

    const pieces = this.#piecesOf(quote.topic);
    return [quote.sentences, quote.lines].some((hashes) => {
      const holders = hashes.split(" ").map((hash) => pieces.get(hash) ?? new Set<Wording>());
      const rarest = holders.reduce((least, each) => (each.size < least.size ? each : least));
      return [...rarest].some((message) => mayBeSame(quote, message) && holders.every((each) => each.has(message)));
    });
  }

  #piecesOf(topic: string): PieceIndex {
    let pieces = this.#pieces.get(topic);
    if (pieces) return pieces;

    pieces = new Map();
    for (const message of this.#byTopic.get(topic) ?? []) addPieces(pieces, message);
    this.#pieces.set(topic, pieces);
    return pieces;
  }
}

function addPieces(pieces: PieceIndex, message: Wording): void {
  for (const hash of `${message.sentences} ${message.lines}`.split(" "))
    if (hash !== "") pieces.set(hash, (pieces.get(hash) ?? new Set()).add(message));
}

/** Whether the sender and the date allow a quote to be of a message. Two people may both have written "Approved". */
export function mayBeSame(quote: Wording, message: Wording): boolean {
  if (quote.date && message.date && Math.abs(quote.date - message.date) > MAX_DATE_GAP_MS) return false;

  if (quote.address && quote.address === message.address) return true;
  if (quote.name && quote.name === message.name) return true;

  // "Dana wrote" may be Dana Wu, but another address or another name is another person.
  if (quote.address && message.address) return false;
  if (quote.name && message.name && !message.name.includes(quote.name)) return false;

  const losesSender = (quote.name ?? quote.address) !== undefined && (message.name ?? message.address) === undefined;
  return !losesSender && (quote.topic === message.topic || (quote.id !== undefined && quote.id === message.id));
}
