/**
 * The checker takes almost anyone on a form for the one who did its work:
 *
 *   Repair: RP-7
 *   Fitter: Ana Ruiz      "The fitter did the repair", says the ontology
 *   Witness: Tom Hale     the checker finds that he did it too
 *
 * So where several entries of a form give one relation, only the best are facts.
 */
import { groupBy } from "../../../algorithms/groups.ts";
import { sharesAWord, wordsOf } from "../forms/label-words.ts";
import type { Pair } from "./pair.ts";
import type { Reading } from "./reading.ts";

export interface Judged {
  pair: Pair;
  reading: Reading;
}

/** An entry whose rank is this far below its rival's is beaten. */
const MIN_LEAD = 1.5;

/** The readings whose key has no word of their relation, and which another entry of their form beats. */
export function beatenEntries(judged: readonly Judged[]): Set<Reading> {
  const ofForms = judged.filter(({ pair }) => pair.entry);
  // The quotes of a form's entries all start at its subject.
  const groups = groupBy(ofForms, ({ pair, reading }) =>
    [pair.start, reading.relation.name, reading.source.mention === pair.ends[0]].join(),
  );
  const isWorded = ({ pair, reading }: Judged) => sharesAWord(wordsOf(pair.entry!.key), [reading.relation]);
  const beats = (rival: Judged, own: Judged) =>
    rival.pair.entry!.key !== own.pair.entry!.key &&
    (isWorded(rival) || rival.reading.rank - own.reading.rank >= MIN_LEAD);

  const beaten = [...groups.values()].flatMap((group) =>
    group.filter((own) => !isWorded(own) && group.some((rival) => beats(rival, own))),
  );
  return new Set(beaten.map(({ reading }) => reading));
}
