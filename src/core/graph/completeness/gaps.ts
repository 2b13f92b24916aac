import { spokenName } from "../../model/ontology/ontology.ts";
import { OF_RECORDS } from "../../store/graph/records.ts";
import { pluralOf } from "../../text/english/inflections.ts";
import { listNames } from "../amounts.ts";
import type { Member } from "../executor/member.ts";
import type { PlanExecutor } from "../executor/plan-executor.ts";
import type { Fact } from "../executor/route-finder.ts";
import type { Entity } from "../identity/entity.ts";
import type { Coverage, RelationCoverage } from "./coverage.ts";
import type { Gap, GapFinder } from "./gap-finder.ts";
import { findProseNaming } from "./prose-naming.ts";
import { findUnreadStatement } from "./unread-statements.ts";

const RELATION_REASONS: Record<NonNullable<RelationCoverage["gap"]>, string> = {
  "no-records": "a fact can be missed in prose, which is the only source of",
  "prose-adds": "prose adds to the records of",
  "empty-cells": "prose speaks of records that have no",
  unlisted: "prose names entities that have no record of",
};

export function gapFinderFor(executor: PlanExecutor): GapFinder {
  const { graph, log } = executor;
  return graph.gapsAfter?.(log.lacking) ?? new StoredGapFinder(executor, graph.coverage!);
}

class StoredGapFinder implements GapFinder {
  readonly #executor: PlanExecutor;
  readonly #coverage: Coverage;

  constructor(executor: PlanExecutor, coverage: Coverage) {
    this.#executor = executor;
    this.#coverage = coverage;
  }

  async inType(type: string): Promise<Gap[]> {
    const { hasRecords, unlisted } = await this.#coverage.ofType(type);
    const noun = pluralOf(spokenName(type));
    if (!hasRecords) return [{ reason: `no record lists the ${noun}`, isOpenEnded: true }];
    if (unlisted.length === 0) return [];

    const names = listNames(unlisted.map(({ name }) => ({ node: { name, attributes: {} } })));
    return [{ reason: `prose names ${noun} that no record lists (${names})`, isOpenEnded: false }];
  }

  /** A record that lacks a field has no such value, unless prose speaks of it. A figure lacks its share in any case. */
  async inField(field: string, isMeasured = false): Promise<Gap[]> {
    const lacking = [...(this.#executor.log.lacking.get(field)?.values() ?? [])].filter(
      ({ entity }) => !this.#coverage.isListed(entity.type),
    );
    const unknown = isMeasured ? lacking : await this.#spokenOf(lacking);
    if (unknown.length === 0) return [];

    const { hasRecords } = await this.#coverage.ofType(unknown[0]!.entity.type);
    return [{ reason: `"${spokenName(field)}" is not known for ${listNames(unknown)}`, isOpenEnded: !hasRecords }];
  }

  async inRelation(relation: string): Promise<Gap[]> {
    const { routes, ontology, transaction } = this.#executor;
    const read = routes.factsRead(relation);
    if (read.length === 0) return [];

    const gapFor = (reason: string, isOpenEnded: boolean): Gap[] => [{ reason, isOpenEnded, relation }];
    const { gap, added, isColumn } = await this.#coverage.ofRelation(relation);
    const isCovered = ([entity, facts]: [Entity, Fact[]]) => !added.has(entity) && isStatedByOwnRecord(entity, facts);
    if (gap && !read.every(isCovered)) return gapFor(RELATION_REASONS[gap], true);

    const spokenOf = isColumn && (await findUnreadStatement(read, ontology.relations.get(relation)!, transaction));
    if (spokenOf) return gapFor(`prose seems to say more about ${spokenOf.name} than the records of`, true);

    if (routes.undated.has(relation)) return gapFor("no date is known for some facts of", true);
    return (await this.#coverage.hasUnclearCell(relation))
      ? gapFor("a name is unknown or ambiguous in the records of", false)
      : [];
  }

  async #spokenOf(members: readonly Member[]): Promise<Member[]> {
    const declared = members.filter(({ declarations }) => declarations > 0);
    const units = await findProseNaming(
      this.#executor.transaction,
      declared.map(({ entity }) => entity.members),
    );
    const unspoken = new Set(declared.filter((_, index) => units[index]!.length === 0));
    return members.filter((member) => !unspoken.has(member));
  }
}

/** A row whose cell is filled gives all the facts of its own entity, whatever is missing for others. */
function isStatedByOwnRecord(entity: Entity, facts: readonly Fact[]): boolean {
  const own = entity.members.flatMap(({ ref, standing }) => (standing === "declared" ? ref : []));
  return facts.some(({ parts }) =>
    parts.some(
      ({ source, target, evidence }) =>
        OF_RECORDS.includes(evidence.extractor) && (own.includes(source) || own.includes(target)),
    ),
  );
}
