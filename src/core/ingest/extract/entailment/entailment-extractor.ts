/**
 * Finds relations that no phrase matches, by asking an entailment model, the checker (Sainz et al., 2021).
 *
 *   INC-7 took Keyhaven down. Odalys fixed it, but will not patch Postern.
 *
 * 1. Things (things.ts). INC-7 is an Incident by its pattern. The three names may have any type that has names.
 * 2. Pairs (propose-pairs.ts). INC-7 is paired with Keyhaven, and through "it" with Odalys and with Postern.
 * 3. Stance (stance.ts). The pairs with Postern are dropped, because "will not" asserts nothing.
 * 4. Judging (pair-judge.ts). Each relation that fits a pair's types is worded as a claim, such as "INC-7 affected
 *    Keyhaven", and the checker scores it against the sentence.
 * 5. A high score makes a fact, and a middling one waits for review. The relation gives Keyhaven its type. If two
 *    relations would give it different types it is only `sought`, so the types that other documents give it decide.
 *
 * This code runs no model. It reads saved scores and notes those that it lacks, which run-checker.ts then supplies.
 */

import { countWhile } from "../../../algorithms/sorted.ts";
import { overlaps, type Span } from "../../../model/document.ts";
import { type FoundRelation, type Period, statusOf } from "../../../model/graph/findings.ts";
import { nameKey, namesOf, type Referent } from "../../../model/graph/referent.ts";
import { entailedRelations, type Ontology, takesNewNames } from "../../../model/ontology/ontology.ts";
import type { DocumentExtraction } from "../document-extraction.ts";
import { typeWordsOf } from "../phrases/patterns.ts";
import type { IdentifierFinder } from "../phrases/pieces.ts";
import { type OwnWords, ownWordsOf } from "../phrases/stance.ts";
import { periodOfClause, periodOfPair } from "../phrases/times.ts";
import { conditionalOn, type ProseNames } from "../prose-names.ts";
import type { Judgments } from "./judgments.ts";
import type { Pair } from "./pair.ts";
import { PairJudge } from "./pair-judge.ts";
import { proposePairs } from "./propose-pairs.ts";
import { isStrong, type Reading, type TypedEnd } from "./reading.ts";
import { beatenEntries } from "./rival-entries.ts";
import { stanceOn } from "./stance.ts";
import { statementsOf } from "./statements.ts";
import { Things } from "./things.ts";

const CONFIDENCE = { sure: 0.85, doubtful: 0.6 };

export class EntailmentExtractor {
  readonly #judge: PairJudge;
  readonly #finder: IdentifierFinder;
  readonly #typeWords: ReadonlySet<string>;
  readonly #ownWords: OwnWords;

  constructor(ontology: Ontology, finder: IdentifierFinder) {
    const relations = entailedRelations(ontology);
    this.#judge = new PairJudge(ontology, relations);
    this.#finder = finder;
    this.#typeWords = typeWordsOf(ontology.entities.keys());

    const own = relations.map((relation) => ownWordsOf(ontology, relation));
    this.#ownWords = { nouns: own[0]?.nouns ?? new Set(), verbs: new Set(own.flatMap(({ verbs }) => [...verbs])) };
  }

  /** Adds the relations that the text outside the `skipped` spans entails, and that are not yet among the findings. */
  read(extraction: DocumentExtraction, names: ProseNames, skipped: readonly Span[], judgments: Judgments): void {
    const { findings, ontology } = extraction;
    const statements = statementsOf(extraction, names, skipped, this.#finder, this.#typeWords);
    const stated = findings.relations
      .filter((found) => statusOf(found, ontology.thresholds) === "fact")
      .sort((one, other) => one.end - other.end);

    const things = new Things(extraction, statements, judgments.isWord);
    const judged = proposePairs(extraction, statements, things).flatMap((pair) => {
      const stance = stanceOn(pair, things.mentionsIn(pair.statement), this.#ownWords);
      if (stance === "unasserted" || isStated(pair, stated)) return [];
      return this.#judge.judge(pair, judgments).map((reading) => ({ pair, reading, stance }));
    });

    const beaten = beatenEntries(judged);
    for (const { pair, reading, stance } of judged) {
      const isSure = stance === "asserted" && isStrong(reading) && !beaten.has(reading);
      findings.relations.push(findingOf(extraction, pair, reading, isSure));
    }
  }
}

/** Whether another extractor has a fact about these two things from the same statement. */
function isStated({ ends, statement }: Pair, stated: readonly FoundRelation[]): boolean {
  const near = stated.slice(
    countWhile(stated, ({ end }) => end <= statement.start),
    countWhile(stated, ({ end }) => end <= statement.end + 1),
  );
  return near.some((found) => {
    const names = [found.source, found.target].flatMap((end) => [...namesOf(end), ...(end.readings ?? [])]);
    const isEnd = ({ written, thing }: Pair["ends"][0]) =>
      [written, thing.name].some((name) => names.includes(nameKey(name)));
    return overlaps(found, statement) && ends.every(isEnd);
  });
}

function findingOf(extraction: DocumentExtraction, pair: Pair, reading: Reading, isSure: boolean): FoundRelation {
  const [source, target] = [
    referentOf(extraction, reading.source, isSure),
    referentOf(extraction, reading.target, isSure),
  ];
  return {
    start: pair.start,
    end: pair.end,
    source: conditionalOn(source, target),
    relation: reading.relation.name,
    target: conditionalOn(target, source),
    provenance: "EXPLICIT",
    confidence: isSure ? CONFIDENCE.sure : CONFIDENCE.doubtful,
    extractor: "entailment",
    period: periodOf(pair, reading),
  };
}

function periodOf({ statement, ends: [first, second] }: Pair, { relation, hasEnded }: Reading): Period | undefined {
  if (statement.fields) return undefined;
  return hasEnded
    ? periodOfClause(relation, statement, { first, second, verb: first.end, isEnding: true })
    : periodOfPair(relation, statement, first, second);
}

/** A doubtful reading makes no new entity, since that would be counted even if the reading were rejected. */
function referentOf({ referents, ontology }: DocumentExtraction, end: TypedEnd, isSure: boolean): Referent {
  const { types, isClear, mention } = end;
  const { name, link, identified, isName, isTyped } = mention.thing;
  const known = identified?.find((each) => types.includes(each.types[0]!));
  if (known) return known;
  if (link) return referents.linked(types, link, name, true);

  const mayBeNew = (isSure || isTyped) && isClear && isName && takesNewNames(ontology.entities.get(types[0]!)!);
  return referents.named(types, name, { mayBeNew, isGuessed: true });
}
