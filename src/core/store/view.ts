// A view applies access control and scope once, so that search and the graph need no checks of their own.
//
// The caller decides which shelves are readable, and the scope decides which of those may be returned. The view spreads
// both decisions over the catalog, as one byte for each unit. For example, Ana asks within the collection "work":
//
//   shelf  readers  collection  units  visibility
//   1      anyone   work        1, 2   IN_SCOPE
//   2      anyone   home        3      READABLE
//   3      Ben      work        4      0
//
// Only units 1 and 2 can be results. BM25's statistics count units 1 to 3, so narrowing the scope changes no term's
// weight. Unit 4 counts for nothing, so Ana's scores are the same as if it did not exist.

import { isOfConversation } from "../model/conversation.ts";
import { THE_OWNER } from "../model/document.ts";
import { MAIL, QUOTED_MAIL } from "../model/mail.ts";
import { isRetired, mayRead } from "../model/readers.ts";
import type { ViewRequest } from "../model/scope.ts";
import { LIVE } from "../model/sparql.ts";
import { collectionsOf, type Directory, identitiesOf, type Shelf, unlapsedIdentitiesOf } from "./directory.ts";
import type { Catalog } from "./index/catalog.ts";
import { UNITS_PER_BLOCK } from "./index/unit-block.ts";
import { hasAddress, type SourceRecord, sourcesCalled } from "./source-record.ts";

const READABLE = 1;
export const IN_SCOPE = 2;

/** The part of one version of the store that one caller sees with one scope. */
export class View {
  readonly request: ViewRequest;
  /** The shelves that the caller may read, or undefined if the caller may read them all. */
  readonly readable: Shelf[] | undefined;
  /** The shelves that are both readable and in scope. */
  readonly shelves: Shelf[];
  /**
   * Shelves that would be in the owner's scope if they were not private to a person. They are listed, but never read.
   */
  readonly withheld: Shelf[];
  /** Whether `withoutShared` would take anything out of this view. */
  readonly hasShared: boolean;
  /** Maps a source's id to the `sharedBy` name of its documents. */
  readonly sharers: Map<string, string>;
  /** The live sources, which are queried at question time, that are readable and in scope. */
  readonly live: SourceRecord[];
  /** The ids of the sources that the scope names, if it names any. */
  readonly named: ReadonlySet<string> | undefined;
  /** `READABLE`, `IN_SCOPE`, or 0 for neither, by unit id. */
  readonly visibility: Uint8Array;
  /** The number of readable units, and their average length in terms. */
  readonly size: number = 0;
  readonly averageLength: number;
  readonly sizeInScope: number = 0;
  /** Whether every unit of the store is in scope. */
  readonly isWhole: boolean;
  /** The shelves of quoted mail of which only `keptQuotes` are in view. It is empty if no copy is folded. */
  readonly quoteShelves: number[] = [];
  /** The first unit of each quoted message that stays in view. */
  readonly keptQuotes: number[] = [];

  /**
   * `hidden` holds the ids of shelves that the caller may not read, whatever their readers are. `keptQuotes`, if given,
   * holds the only quoted messages that are read. The others are copies, and count for nothing.
   */
  constructor(
    request: ViewRequest,
    directory: Directory,
    catalog: Catalog,
    hidden?: ReadonlySet<number>,
    keptQuotes?: ReadonlySet<number>,
  ) {
    this.request = request;

    const allowed = readableShelves(request, directory, directory.shelves).filter(({ id }) => !hidden?.has(id));
    const unasked = new Set(allowed.filter((shelf) => isUnrequestedPersonal(shelf, request, directory)));
    const isLeftOut = (shelf: Shelf) => unasked.has(shelf) && (request.withoutShared || isPrivate(shelf, directory));
    const readable = allowed.filter((shelf) => !isLeftOut(shelf));

    this.named = namedSources(request, directory, readable);
    this.withheld = allowed.filter((shelf) => isLeftOut(shelf) && isInScope(shelf, request, this.named));
    this.hasShared = readable.some((shelf) => unasked.has(shelf));
    this.sharers = sharersFor(request, directory);
    this.readable = readable.length < directory.shelves.length ? readable : undefined;
    this.shelves = readable.filter((shelf) => isInScope(shelf, request, this.named));
    this.live = liveSources(request, directory, this.named);
    if (keptQuotes) {
      this.quoteShelves = readable.filter(({ kind }) => kind === QUOTED_MAIL).map(({ id }) => id);
      this.keptQuotes = [...keptQuotes];
    }
    this.isWhole =
      !keptQuotes &&
      this.shelves.length === directory.shelves.length &&
      request.from === undefined &&
      request.to === undefined;

    const byShelf = new Uint8Array(directory.shelves.reduce((most, shelf) => Math.max(most, shelf.id), 0) + 1);
    for (const shelf of readable) byShelf[shelf.id] = READABLE;
    for (const shelf of this.shelves) byShelf[shelf.id] = IN_SCOPE;

    const { from = Number.NEGATIVE_INFINITY, to = Number.POSITIVE_INFINITY } = request;
    this.visibility = new Uint8Array(catalog.blocks.length * UNITS_PER_BLOCK);
    const quoteShelves = new Set(this.quoteShelves);
    let totalLength = 0;

    for (const [number, block] of catalog.blocks.entries()) {
      for (let slot = 0; block && slot < UNITS_PER_BLOCK; slot++) {
        const visibility = byShelf[block.shelf[slot]!];
        if (!visibility) continue;
        if (
          keptQuotes &&
          quoteShelves.has(block.shelf[slot]!) &&
          !keptQuotes.has(number * UNITS_PER_BLOCK + slot - block.ordinal[slot]!)
        )
          continue;

        const inScope = visibility === IN_SCOPE && block.date[slot]! >= from && block.date[slot]! <= to;
        this.visibility[number * UNITS_PER_BLOCK + slot] = inScope ? IN_SCOPE : READABLE;
        this.size++;
        if (inScope) this.sizeInScope++;
        totalLength += block.length[slot]!;
      }
    }

    this.averageLength = totalLength / this.size || 1;
  }

  /** The ids of the units in scope. */
  get units(): number[] {
    const units: number[] = [];
    for (let unit = this.visibility.indexOf(IN_SCOPE); unit >= 0; unit = this.visibility.indexOf(IN_SCOPE, unit + 1))
      units.push(unit);
    return units;
  }

  get isOwners(): boolean {
    return this.request.caller === undefined;
  }

  /**
   * Whether to list a source that has no document in view. Only the owner sees one, and only if the scope covers it.
   */
  listsEmpty(source: SourceRecord): boolean {
    const { kinds, from, to } = this.request;
    const isByDocument = kinds !== undefined || from !== undefined || to !== undefined;
    return this.isOwners && !isByDocument && isInScope(emptyShelfOf(source), this.request, this.named);
  }

  /** Returns a view with these in-scope units taken out of scope. `shelves` does not reflect the change. */
  without(units: readonly number[]): View {
    const visibility = this.visibility.slice();
    for (const unit of units) visibility[unit] = READABLE;
    const sizeInScope = this.sizeInScope - units.length;
    return Object.assign(Object.create(View.prototype), this, { visibility, isWhole: false, sizeInScope });
  }

  /** Returns a view in which only these in-scope units remain in scope. `shelves` does not reflect the change. */
  only(units: readonly number[]): View {
    const visibility = this.visibility.map((each) => (each ? READABLE : 0));
    for (const unit of units) visibility[unit] = IN_SCOPE;
    return Object.assign(Object.create(View.prototype), this, {
      visibility,
      isWhole: false,
      sizeInScope: units.length,
    });
  }

  includes(unit: number): boolean {
    return this.visibility[unit] === IN_SCOPE;
  }
}

const emptyShelfOf = (source: SourceRecord): Shelf => ({
  id: 0,
  source,
  kind: "",
  collection: null,
  readers: null,
  alsoIn: [],
});

/** Resolves the scope's source names among the caller's own sources, so that a denied source cannot shadow a name. */
function namedSources(request: ViewRequest, directory: Directory, readable: Shelf[]): View["named"] {
  if (!request.sources) return undefined;
  const live = readableShelves(
    request,
    directory,
    directory.sources.filter(({ kind }) => kind === LIVE).map(emptyShelfOf),
  );
  const known =
    request.caller === undefined ? directory.sources : [...new Set([...readable, ...live].map(({ source }) => source))];
  return new Set(request.sources.flatMap((name) => sourcesCalled(known, name).map(({ id }) => id)));
}

/** Live sources have no kind and no date, so a scope that filters by either leaves them out. */
function liveSources(request: ViewRequest, directory: Directory, named: View["named"]): SourceRecord[] {
  if (request.from !== undefined || request.to !== undefined) return [];
  const shelves = directory.sources.filter(({ kind }) => kind === LIVE).map(emptyShelfOf);
  return readableShelves(request, directory, shelves).flatMap((shelf) =>
    isInScope(shelf, request, named) ? [shelf.source] : [],
  );
}

/** The live sources that the caller may read, regardless of the scope. */
export function readableLiveSources({ caller, outsiders }: ViewRequest, directory: Directory): SourceRecord[] {
  return liveSources({ caller, outsiders }, directory, undefined);
}

function readableShelves({ caller, outsiders }: ViewRequest, directory: Directory, shelves: Shelf[]): Shelf[] {
  if (caller === undefined) return shelves;

  const identities = new Set([...identitiesOf(caller, directory), ...(outsiders?.groups ?? [])]);
  const unlapsed = outsiders ? identities : new Set(unlapsedIdentitiesOf(caller, directory));

  return shelves.filter((shelf) => {
    const isOwn = directory.authors.get(shelf.source.id) === caller;
    // A removed person is on no list of readers, but the owner can still read as them to see what they left.
    if (isOwn && isRetired(caller)) return true;
    return (
      (!outsiders || shelf.source.readers !== null || shelf.source.uri === outsiders.home) &&
      mayRead(shelf.readers, isOwn ? identities : unlapsed) &&
      [shelf.source, ...shelf.alsoIn].every(({ readers }) => mayRead(readers, identities))
    );
  });
}

/**
 * Whether a shelf holds another person's memory or uploads that the request did not ask for. Only the full address
 * counts as asking, because the author chose its last part and could have copied a folder's name.
 */
function isUnrequestedPersonal(
  { source }: Shelf,
  { caller, sources = [], opened }: ViewRequest,
  { authors }: Directory,
): boolean {
  const author = authors.get(source.id);
  if (author === undefined || author === caller) return false;
  return source.id !== opened && !sources.some((given) => hasAddress(source, given));
}

/** Whether no one but its author is among a shelf's readers. */
function isPrivate(shelf: Shelf, { authors }: Directory): boolean {
  const author = authors.get(shelf.source.id);
  return [shelf.source, shelf].some(({ readers }) => readers?.every((reader) => reader === author));
}

function sharersFor({ caller }: ViewRequest, { sources, authors }: Directory): Map<string, string> {
  return new Map(
    sources.flatMap(({ id, uri }): [string, string][] => {
      const author = authors.get(id);
      if (author === caller) return [];
      // The owner speaks as "Me" in their conversations, so anyone else has to be told whose they are.
      return author !== undefined || isOfConversation(uri) ? [[id, author ?? THE_OWNER]] : [];
    }),
  );
}

function isInScope(shelf: Shelf, request: ViewRequest, named: View["named"]): boolean {
  const admits = (wanted: string[] | undefined, held: string[]) => wanted?.some((name) => held.includes(name)) ?? true;
  return (
    admits(request.collections, collectionsOf(shelf)) &&
    admits(request.projects, shelf.source.projects) &&
    admits(request.kinds, shelf.kind === QUOTED_MAIL ? [QUOTED_MAIL, MAIL] : [shelf.kind]) &&
    (named?.has(shelf.source.id) ?? true)
  );
}
