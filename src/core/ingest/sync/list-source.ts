import { ClewError, messageOf } from "../../model/errors.ts";
import { Skips } from "../../model/skips.ts";
import { type Item, isWithin, type Problem, type Source } from "../../model/source.ts";
import { readMountPoints, saveIdentity, saveMountPoints } from "../../store/repositories/sources.ts";
import { isOnDisk, readSources, type SourceRecord } from "../../store/source-record.ts";
import type { IngestContext } from "../context.ts";
import { followDuringSync } from "../moves/follow-moves.ts";
import { offerMove } from "../moves/move.ts";
import { followRemovedPlaces, isInPlace } from "../removal/removed-places.ts";
import { registerTestFor } from "./register-overlap.ts";
import { checkMountPoints, isStandIn, pruneCommand } from "./unplugged-disks.ts";

export interface Listing {
  items: Item[];
  problems: Problem[];
  /** What the listing skipped. Undefined if the source could not be listed. */
  skips?: Skips;
  /** Other sources that need a sync, since one was found to have moved. */
  affected?: string[];
  /** Items that have vanished, and whose documents are kept because held-back files look like them. */
  keptKeys?: string[];
}

export interface ListContext extends IngestContext {
  /** Whether a folder that looks like an unplugged disk's stand-in is taken as it is. */
  prunes?: boolean;
}

/** Lists a source's items, without those of removed sources and those that may belong to a restricted source. */
export async function listSource(
  source: Source,
  record: SourceRecord,
  stored: readonly string[],
  context: ListContext,
): Promise<Listing> {
  const listing = await listAll(source, record, stored, context);
  if (!listing.skips) return listing;

  const known = new Set(stored);
  const newItems = () => listing.items.filter(({ key }) => !known.has(key));

  const places = await followRemovedPlaces(record, newItems(), context.store);
  const isRemoved = (uri: string) => places.some((place) => isInPlace(uri, place));
  for (const { uri, origin = uri } of listing.items)
    if (isRemoved(origin)) listing.skips.add({ skipped: "in a source that was removed", uri });
  listing.items = listing.items.filter(({ uri, origin = uri }) => !isRemoved(origin));
  listing.problems = listing.problems.filter(({ failure }) => !isRemoved(failure.uri));
  if (!isOnDisk(record)) return listing;

  await keepUnplugged(listing, record, stored, context);
  await leaveOutRegisters(listing, record, context);
  if (newItems().length === 0) return listing;

  const { ids, heldBack, problems, keptKeys } = await followDuringSync(source, record, newItems(), context);
  // One of the new items may have been found to be a register that has moved.
  if (ids.length > 0) await leaveOutRegisters(listing, record, context);
  return {
    items: listing.items.filter((item) => !heldBack.has(item)),
    problems: [...listing.problems, ...problems],
    skips: listing.skips,
    affected: ids,
    keptKeys,
  };
}

async function leaveOutRegisters(listing: Listing, record: SourceRecord, { store }: ListContext): Promise<void> {
  const isRegister = registerTestFor(record, await store.read(readSources));
  for (const { uri } of listing.items.filter(isRegister)) listing.skips?.add({ skipped: "read as a register", uri });
  listing.items = listing.items.filter((item) => !isRegister(item));
}

async function listAll(
  source: Source,
  record: SourceRecord,
  stored: readonly string[],
  context: ListContext,
): Promise<Listing> {
  const { signal, onProgress } = context;
  const listing = { items: [] as Item[], problems: [] as Problem[], skips: new Skips() };
  const identify = async () => (await source.identify?.(signal)) ?? "";
  let count = 0;

  try {
    const identity = await identify();
    for await (const found of source.list({ signal, onProgress, stored })) {
      signal?.throwIfAborted();
      if (count++ % 64 === 0) await context.scheduler.yield();
      if ("skipped" in found) listing.skips.add(found);
      else if ("failure" in found) listing.problems.push(found);
      else listing.items.push(found);
    }

    // The identity is checked twice, because a disk that is unplugged during the listing cuts it short with no error.
    const identities = [identity, await identify()];
    if (!context.prunes && identities.some((each) => isStandIn(record, each, stored, listing.items)))
      throw new ClewError(
        "source-missing",
        listing.items.length === 0
          ? "It is now another, empty folder."
          : "It is now another folder, which lacks most of its files.",
        `If you replaced the folder, ${pruneCommand(record)} reads it as it is now. If it is a mount point, plug in its disk.`,
      );
    if (identity !== record.identity) await context.store.write((sql) => saveIdentity(sql, record.id, identity));
    return listing;
  } catch (error) {
    signal?.throwIfAborted();
    if (error instanceof ClewError && !error.code.startsWith("source-")) throw error;

    const { code, message, fix } =
      error instanceof ClewError
        ? error
        : {
            code: "unreadable",
            message: `It cannot be listed (${messageOf(error).slice(0, 200)}).`,
            fix: "The next sync tries again.",
          };
    const kept = stored.length > 0 ? " Its documents were kept." : "";
    const offer = code === "source-missing" ? offerMove(record) : "";
    const failure = { uri: record.uri, code, message: `${message}${kept} ${fix}${offer}` };
    return { items: [], problems: [{ failure, passing: true, key: "" }] };
  }
}

/** Keeps the documents of unplugged disks inside a source, and ignores stray files in their mount points. */
async function keepUnplugged(
  listing: Listing,
  record: SourceRecord,
  stored: readonly string[],
  { store, prunes }: ListContext,
): Promise<void> {
  const known = await store.read((sql) => readMountPoints(sql, record.id));
  const { mountPoints, unplugged } = checkMountPoints(record, prunes ? [] : known, stored, listing.items);
  if (JSON.stringify(mountPoints) !== JSON.stringify(known))
    await store.write((sql) => saveMountPoints(sql, record.id, mountPoints));

  listing.items = listing.items.filter((item) => !unplugged.some(({ key }) => isWithin(item.key, key!)));
  listing.problems.push(...unplugged);
}
