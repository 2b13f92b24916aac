import type { Decision } from "../../core/model/graph/decision.ts";
import type { CallOptions } from "../../core/model/progress.ts";
import {
  link,
  merge,
  type ReviewItem,
  reviewAccept,
  reviewList,
  reviewLog,
  reviewReject,
  reviewUndo,
  split,
} from "../../features/review/index.ts";
import type { OptionsOf, Run } from "./options.ts";

type LinkOptions = OptionsOf<typeof link, "source" | "relation" | "target" | "from" | "to"> & {
  period?: Pick<OptionsOf<typeof link>, "from" | "to">;
};

/** What waits for the owner, and what they decided. Every decision is logged, can be undone, and survives a rebuild. */
export class Review {
  readonly #run: Run;

  /** @internal */
  constructor(run: Run) {
    this.#run = run;
  }

  /** Conflicts, pending edges, proposals, unclear names, merge candidates and unmapped findings, with their quotes. */
  async list(options?: OptionsOf<typeof reviewList>): Promise<ReviewItem[]> {
    return (await this.#run(reviewList, { ...options })).items;
  }

  /** Takes items' ids, or their first characters. For an unclear name, `entity` says which entity is meant. */
  async accept(ids: string | readonly string[], options?: OptionsOf<typeof reviewAccept, "ids">): Promise<Decision[]> {
    return (await this.#run(reviewAccept, { ...options, ids })).decisions;
  }

  /** Also takes the id of any edge. That rejects the edge's present evidence, and not what a document may say later. */
  async reject(ids: string | readonly string[], options?: CallOptions): Promise<Decision[]> {
    return (await this.#run(reviewReject, { ...options, ids })).decisions;
  }

  /** States an edge. The statement is stored as a document, and is the edge's evidence. */
  async link(
    source: string,
    relation: string,
    target: string,
    { period, ...options }: LinkOptions = {},
  ): Promise<Decision[]> {
    return (await this.#run(link, { ...options, ...period, source, relation, target })).decisions;
  }

  /**
   * Makes two entities one, for each caller who can see both. `force` allows identifiers that differ. With no `other`,
   * it merges all the people who are known only by the full name `one`.
   */
  async merge(one: string, other?: string, options?: OptionsOf<typeof merge, "one" | "other">): Promise<Decision[]> {
    return (await this.#run(merge, { ...options, one, other })).decisions;
  }

  /** Splits an entity's mentions in some documents into a new entity. With no documents, it undoes the entity's merges. */
  async split(entity: string, document: string | readonly string[] = [], options?: CallOptions): Promise<Decision[]> {
    return (await this.#run(split, { ...options, entity, documents: document })).decisions;
  }

  /** Every decision, oldest first. */
  async log(): Promise<Decision[]> {
    return (await this.#run(reviewLog, {})).decisions;
  }

  /** Takes decisions' numbers in the log. With none, it undoes the latest that still holds. */
  async undo(ids: number | readonly number[] = [], options?: CallOptions): Promise<Decision[]> {
    return (await this.#run(reviewUndo, { ...options, numbers: [ids].flat().map(String) })).decisions;
  }
}
