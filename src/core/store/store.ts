import { LRUCache } from "lru-cache";
import type { ClewError } from "../model/errors.ts";
import type { Notice } from "../model/progress.ts";
import type { ViewRequest } from "../model/scope.ts";
import { checkScope } from "./check-scope.ts";
import { isDamage } from "./damage.ts";
import type { Database, Sql, WriteOptions } from "./database.ts";
import { readDirectory } from "./directory.ts";
import { Catalog } from "./index/catalog.ts";
import { StatedDays } from "./index/stated-days.ts";
import { openDatabase } from "./open-database.ts";
import { openForReading, prepareDatabase } from "./prepare-database.ts";
import { QuotedMail } from "./quoted-mail.ts";
import { readOnlyError } from "./read-only/read-only-database.ts";
import { Replica } from "./replica.ts";
import { readState } from "./state.ts";
import { ExactIndex } from "./vectors/exact-index.ts";
import { IndexMirror, type MirroredIndex } from "./vectors/index-mirror.ts";
import { View } from "./view.ts";
import { type Snapshot, ViewTransaction } from "./view-transaction.ts";

const MAX_CACHED_VIEWS = 32;

interface StoreOptions {
  /** An index outside the store, and the model whose vectors it holds. */
  mirrored?: MirroredIndex;
  usesHnsw?: boolean;
  /** The address of a read-only copy. */
  replica?: string;
  /** Lets a damaged store open, for the commands that check it, back it up or replace it. */
  allowDamaged?: boolean;
  onNotice?: (notice: Notice) => void;
}

interface CachedSnapshot extends Snapshot {
  views: LRUCache<string, View>;
  vectors: Map<string, ExactIndex>;
  quotedMail: QuotedMail;
}

/**
 * A database with this process's in-memory caches of it. Each read first checks the caches against the store's state.
 */
export class Store {
  readonly database: Database;
  readonly mirror: IndexMirror | undefined;
  readonly usesHnsw: boolean;
  readonly isReadOnly: boolean;
  /** The damage found when the store was opened. Until it is repaired, only `database` can be used. */
  damage: ClewError | undefined;
  readonly #replica: Replica | undefined;
  #cached: CachedSnapshot | undefined;

  private constructor(
    database: Database,
    { mirrored, usesHnsw = false }: StoreOptions,
    isReadOnly: boolean,
    replica?: Replica,
  ) {
    this.isReadOnly = isReadOnly;
    this.usesHnsw = usesHnsw;
    this.#replica = replica;
    this.database = database;
    this.mirror = mirrored && new IndexMirror(mirrored, database);
  }

  static async open(location: string, options: StoreOptions = {}): Promise<Store> {
    let database = await openDatabase(location);
    try {
      const isReadOnly = await database.isReadOnly();
      if (isReadOnly) database = await openForReading(database);
      const damage = await prepareDatabase(database, isReadOnly).then(
        () => undefined,
        (error: unknown) => (options.allowDamaged && isDamage(error) ? error : Promise.reject(error)),
      );

      const replica = options.replica ? new Replica(await openDatabase(options.replica), options.onNotice) : undefined;
      return Object.assign(new Store(database, options, isReadOnly, replica), { damage });
    } catch (error) {
      await database.close();
      throw error;
    }
  }

  /** Reads through a view, which is the only way to read documents. `work` sees one version of the store throughout. */
  view<Result>(request: ViewRequest, work: (transaction: ViewTransaction) => Promise<Result>): Promise<Result> {
    if (this.damage) return Promise.reject(this.damage);

    const read = async (sql: Sql) => {
      const snapshot = await this.#snapshot(sql);

      const indexOf = (model: string, dimension: number) => {
        const index = snapshot.vectors.get(`${dimension} ${model}`) ?? new ExactIndex(model, dimension, this.usesHnsw);
        snapshot.vectors.set(`${dimension} ${model}`, index);
        return index;
      };

      const { days, checked, ...anyDay } = request;
      const view = await this.#viewOf(
        anyDay,
        snapshot,
        (others) => new ViewTransaction(sql, snapshot, others, indexOf),
      );

      const transaction = new ViewTransaction(sql, snapshot, view, indexOf);
      if (checked) await checkScope(transaction, checked);
      return work(days ? transaction.only((await StatedDays.in(transaction)).within(days)) : transaction);
    };
    return this.#replica ? this.#replica.read(this.database, read) : this.database.read(read);
  }

  /** Reads without a view, and so without access checks. This is for the owner's bookkeeping. */
  read<Result>(work: (sql: Sql) => Promise<Result>): Promise<Result> {
    return this.damage ? Promise.reject(this.damage) : this.database.read(work);
  }

  write<Result>(work: (sql: Sql) => Promise<Result>, options?: WriteOptions): Promise<Result> {
    if (this.damage) return Promise.reject(this.damage);
    return this.database.write(async (sql) => {
      await readState(sql);
      return work(sql);
    }, options);
  }

  /** Throws if the store is read-only. Work that changes files before it changes the store calls this first. */
  requireWritable(): void {
    if (this.isReadOnly) throw readOnlyError(this.database.location, this.database.engine);
  }

  /** Writes optional data, such as a cache. A read-only store skips the write. */
  async writeIfAble(work: (sql: Sql) => Promise<void>, options?: WriteOptions): Promise<void> {
    if (!this.isReadOnly) await this.write(work, options);
  }

  async close(): Promise<void> {
    await Promise.all([this.database.close(), this.#replica?.database.close()]);
  }

  /** Makes a view, or reuses one. Which hand-made links a person sees depends on the graph, as well as on readers. */
  async #viewOf(request: ViewRequest, snapshot: CachedSnapshot, open: (view: View) => ViewTransaction): Promise<View> {
    const { directory, catalog, state, views } = snapshot;
    const { caller } = request;
    const links = directory.shelves.filter(({ kind, readers }) => kind === "statement" && readers === null);
    const checksLinks = caller !== undefined && links.length > 0;

    const label = JSON.stringify([request, checksLinks && state.graphVersion]);
    let view = views.get(label);
    if (view) return view;

    let hidden: Set<number> | undefined;
    if (checksLinks) {
      const { findHiddenLinkShelves } = await import("../graph/hidden-links.ts");
      const others = new View({ caller }, directory, catalog, new Set(links.map(({ id }) => id)));
      hidden = await findHiddenLinkShelves(open(others));
    }
    view = new View(request, directory, catalog, hidden);
    const keptQuotes = await snapshot.quotedMail.keptIn(open(view));
    if (keptQuotes) view = new View(request, directory, catalog, hidden, keptQuotes);
    views.set(label, view);
    return view;
  }

  async #snapshot(sql: Sql): Promise<CachedSnapshot> {
    const state = await readState(sql);
    const last = this.#cached?.state.epoch === state.epoch ? this.#cached : undefined;
    const sameUnits = last?.state.version === state.version;
    const sameAccess = last?.state.accessVersion === state.accessVersion;

    this.#cached = {
      state,
      catalog: sameUnits ? last.catalog : await (last?.catalog ?? new Catalog()).refreshed(sql),
      directory: sameAccess ? last.directory : await readDirectory(sql),
      views: sameUnits && sameAccess ? last.views : new LRUCache({ max: MAX_CACHED_VIEWS }),
      vectors: last?.vectors ?? new Map(),
      quotedMail: last?.quotedMail ?? new QuotedMail(),
    };
    return this.#cached;
  }
}
