import type { SparseVector } from "../algorithms/nearest-neighbours.ts";

const MAX_BURST = 4;

/** What a word that is never used as a noun counts for. */
const NEVER_A_NOUN = 0.4;

/** A term, or the target of a link. */
interface Feature {
  number: number;
  term?: string;
  /** Its uses in the passage that is being counted. */
  pending: number;
  uses: number;
  nounUses: number;
  passages: number;
  families: number;
  lastFamily: number;
}

/** Numbers the terms and links of passages, and counts them. The passages of one family must come in a row. */
export class Vocabulary {
  readonly #features: Feature[] = [];
  readonly #byTerm = new Map<string, Feature>();
  readonly #byTarget = new Map<number | string, Feature>();
  #inPassage: Feature[] = [];
  #passages = 0;

  add(term: string, uses: number, isNoun: boolean): void {
    this.#count(this.#byTerm.get(term) ?? this.#create(this.#byTerm, term, term), uses, isNoun);
  }

  addLink(target: number | string, uses: number): void {
    this.#count(this.#byTarget.get(target) ?? this.#create(this.#byTarget, target), uses, true);
  }

  /** Gives the counts of all that was added since the last passage. */
  endPassage(family: number): SparseVector {
    const features = this.#inPassage;
    const counts = { features: features.map(({ number }) => number), values: features.map(({ pending }) => pending) };
    for (const feature of features) {
      feature.pending = 0;
      feature.passages++;
      if (feature.lastFamily !== family) feature.families++;
      feature.lastFamily = family;
    }

    this.#inPassage = [];
    this.#passages++;
    return counts;
  }

  /** The term of each feature, by its number. A link has none. */
  terms(): (string | undefined)[] {
    return this.#features.map(({ term }) => term);
  }

  /**
   * How well each feature marks a topic: its inverse document frequency, raised for a noun and for a word that comes in
   * bursts. A passage about queries repeats "query", while "usually" is as rare and comes once (Church and Gale,
   * "Inverse Document Frequency: A Measure of Deviations from Poisson", 1995).
   */
  importance(): number[] {
    return this.#features.map(({ uses, nounUses, passages, families }) => {
      const rarity = Math.log((this.#passages + 1) / (passages + 0.5));
      const burst = Math.min(MAX_BURST, (uses + 2) / (passages + 2));
      const asNoun = NEVER_A_NOUN + (1 - NEVER_A_NOUN) * Math.min(1, (2 * nounUses) / uses);
      return rarity * Math.sqrt(burst) * asNoun * (families / (families + 2));
    });
  }

  #create<Key>(known: Map<Key, Feature>, key: Key, term?: string): Feature {
    const number = this.#features.length;
    const feature = { number, term, pending: 0, uses: 0, nounUses: 0, passages: 0, families: 0, lastFamily: -1 };
    known.set(key, feature);
    this.#features.push(feature);
    return feature;
  }

  #count(feature: Feature, uses: number, isNoun: boolean): void {
    if (feature.pending === 0) this.#inPassage.push(feature);
    feature.pending += uses;
    feature.uses += uses;
    if (isNoun) feature.nounUses += uses;
  }
}
