/** The changes that the owner makes to the graph by hand: link, merge and split. */
import { findAnchor, requireAnchor } from "../../core/graph/identity/anchors.ts";
import type { Entity } from "../../core/graph/identity/entity.ts";
import { EntityResolver } from "../../core/graph/identity/entity-resolver.ts";
import { checkReaders } from "../../core/ingest/sources/reader-notices.ts";
import { ClewError } from "../../core/model/errors.ts";
import type { Decision, Ruling } from "../../core/model/graph/decision.ts";
import { nameKey } from "../../core/model/graph/referent.ts";
import type { CallOptions } from "../../core/model/progress.ts";
import { ANYONE } from "../../core/model/readers.ts";
import { readDocument } from "../../core/operations/documents/find-document.ts";
import { type Dates, periodFrom, requireNamed } from "../../core/operations/graph/walk-request.ts";
import { readersFrom } from "../../core/runtime/arguments.ts";
import type { Caller } from "../../core/runtime/caller.ts";
import { storable } from "../../core/text/decode.ts";
import { saveDecisions, undoDecisions } from "./decision-log.ts";
import { confirmShortName, findMergeDecisions, makeMergeRuling, makeSplitRuling, referentFor } from "./rulings.ts";

interface LinkRequest extends CallOptions, Dates {
  source: string;
  relation: string;
  target: string;
  note?: string;
  readers?: readonly string[];
}

/** States an edge. The statement is stored as a document, and is the edge's evidence. */
export function linkEntities(
  caller: Caller,
  { source, relation, target, from, to, ...options }: LinkRequest,
): Promise<Decision[]> {
  return caller.connection.run(options, async (context) => {
    const { type, ends } = await caller.readGraph(options, async (resolver, { ontology }) => {
      const type = requireNamed(ontology, "relations", relation);
      const first = (await findAnchor(resolver, source)).entity;
      if (first && !type.from.includes(first.type) && !(await findAnchor(resolver, source, type.from)).entity)
        throw new ClewError(
          "bad-usage",
          `${first.name} is a ${first.type}, and ${type.name} leads from ${type.from.join(" or ")} to ${type.to.join(" or ")}.`,
          "Check the order of its ends.",
        );

      return {
        type,
        ends: [
          await requireAnchor(resolver, source, type.from),
          await requireAnchor(resolver, target, type.to),
        ] as const,
      };
    });
    if (ends[0] === ends[1]) throw new ClewError("bad-usage", `${source} and ${target} are one entity.`, "Give two.");

    const isOpen = await context.store.view({ caller: ANYONE }, async (transaction) => {
      const resolver = await EntityResolver.of(transaction);
      for (const { id, name } of ends) if ((await resolver.findByKeys([id]))?.name !== name) return false;
      return true;
    });
    const readers = options.readers === undefined ? (isOpen ? undefined : []) : readersFrom(options.readers);
    await context.store.read((sql) => checkReaders(sql, readers ?? []));
    if (!isOpen && options.readers === undefined)
      context.onNotice?.({
        code: "link-closed",
        message:
          "Not every caller can read of both ends, so only the owner sees this link. --readers says who else may.",
      });

    const said = [ends[0].name, type.name, ends[1].name, from && `from ${from}`, to && `to ${to}`]
      .filter(Boolean)
      .join(" ");
    const statement = {
      source: referentFor(ends[0]),
      relation: type.name,
      target: referentFor(ends[1]),
      period: periodFrom({ from, to }),
    };
    const text = storable(`${said}. ${options.note?.slice(0, 2000) ?? ""}`.trim());
    return saveDecisions([[{ kind: "link", statement, text, readers }, `Linked: ${said}`]], context);
  });
}

/** Merges two entities. With no `other`, it merges all the people who are known only by the name `one`. */
export function mergeEntities(
  caller: Caller,
  one: string,
  other: string | undefined,
  options: CallOptions & { force?: boolean },
): Promise<Decision[]> {
  return caller.connection.run(options, async (context) => {
    const decided = await caller.readGraph(options, async (resolver) => {
      const [first, ...rest] =
        other === undefined
          ? await requireNamesakes(resolver, one)
          : [await requireAnchor(resolver, one), await requireAnchor(resolver, other)];
      const confirmed = first === rest[0] && (await confirmShortName(resolver, first!, [one, other!]));
      return rest.map((each): [Ruling, string] => [
        confirmed || makeMergeRuling(first!, each, options.force ?? false),
        confirmed ? `Merged: ${one} and ${other}` : `Merged: ${first!.name} and ${each.name}`,
      ]);
    });
    return saveDecisions(decided, context);
  });
}

/** Finds the entities that a question takes for one person, because they have one name and nothing else. */
async function requireNamesakes(resolver: EntityResolver, name: string): Promise<Entity[]> {
  const [called] = await resolver.for("question").findByNames([nameKey(name)]);
  for (const { groups } of called!) {
    const namesakes = new Set<Entity>();
    for (const { id } of groups) namesakes.add((await resolver.findByKeys([id]))!);
    if (namesakes.size > 1) return [...namesakes];
  }
  throw new ClewError(
    "bad-usage",
    `There are no two people known only as ${name}.`,
    "Give the two entities to merge, by name, identifier or id.",
  );
}

/** Makes what some documents say of an entity an entity of its own. With no documents, it undoes the entity's merges. */
export function splitEntity(
  caller: Caller,
  entity: string,
  documents: readonly string[],
  options: CallOptions,
): Promise<Decision[]> {
  return caller.connection.run(options, async (context) => {
    const { name, ruling, merges } = await caller.readGraph(options, async (resolver) => {
      const found = await requireAnchor(resolver, entity);
      const ids: string[] = [];
      for (const given of documents) ids.push((await readDocument(given, resolver.transaction, context)).document.id);
      return {
        name: found.name,
        ruling: ids.length > 0 && (await makeSplitRuling(resolver, found, ids)),
        merges: await findMergeDecisions(resolver, found),
      };
    });

    if (ruling) return saveDecisions([[ruling, `Split: ${name} in ${documents.join(", ")}`]], context);
    if (merges.length > 0) return undoDecisions(caller, merges, options);
    throw new ClewError("bad-usage", `Nobody has merged ${name}.`, "Name the documents in which it is something else.");
  });
}
