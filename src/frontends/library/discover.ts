import {
  type Discovery,
  discoverBridges,
  discoverCentral,
  discoverCommunities,
  discoverGaps,
  discoverIndirect,
  discoverMissing,
  discoverPartition,
  discoverSimilar,
  discoverSummary,
  discoverThemes,
} from "../../features/discovery/index.ts";
import type { OptionsOf, Run } from "./options.ts";

/** Hypotheses from the text and the facts in the caller's view. The same documents and `seed` give the same result. */
export class Discover {
  readonly #run: Run;

  /** @internal */
  constructor(run: Run) {
    this.#run = run;
  }

  /** What the documents are about: groups of similar passages, named by their distinctive words, the strongest first. */
  themes(options?: OptionsOf<typeof discoverThemes>): Promise<Discovery> {
    return this.#run(discoverThemes, { ...options });
  }

  /** Groups of entities with more facts among them than chance would give, the largest first. */
  communities(options?: OptionsOf<typeof discoverCommunities>): Promise<Discovery> {
    return this.#run(discoverCommunities, { ...options });
  }

  /** The entities with the highest PageRank. */
  central(options?: OptionsOf<typeof discoverCentral>): Promise<Discovery> {
    return this.#run(discoverCentral, { ...options });
  }

  /** Entities that join communities. */
  bridges(options?: OptionsOf<typeof discoverBridges>): Promise<Discovery> {
    return this.#run(discoverBridges, { ...options });
  }

  /** Pairs that no fact joins, and that have neighbours in common. */
  indirect(options?: OptionsOf<typeof discoverIndirect>): Promise<Discovery> {
    return this.#run(discoverIndirect, { ...options });
  }

  /** Entities that lack a relation that is usual for their type, and large communities that nothing joins. */
  gaps(options?: OptionsOf<typeof discoverGaps>): Promise<Discovery> {
    return this.#run(discoverGaps, { ...options });
  }

  /** Entities with similar places in the graph. `clew.similar` compares meaning instead. */
  similar(options?: OptionsOf<typeof discoverSimilar>): Promise<Discovery> {
    return this.#run(discoverSimilar, { ...options });
  }

  /** Facts that are likely, and that no document states. */
  missing(options?: OptionsOf<typeof discoverMissing>): Promise<Discovery> {
    return this.#run(discoverMissing, { ...options });
  }

  /** Counts facts by their types and relation: all of them, or those within `depth` hops of an entity. */
  summary(options?: OptionsOf<typeof discoverSummary>): Promise<Discovery> {
    return this.#run(discoverSummary, { ...options });
  }

  /** Cuts the graph into parts of nearly equal size, and lists the members of each. */
  partition(options?: OptionsOf<typeof discoverPartition>): Promise<Discovery> {
    return this.#run(discoverPartition, { ...options });
  }
}
