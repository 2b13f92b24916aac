/**
 * The steps of `clew restore`:
 *
 * 1. Save a copy of the store, and read what will be compared (`replaced-store.ts`).
 * 2. Replace its rows with the backup's (`replace-store.ts`), and repair them if they were salvaged (`../repair/`).
 * 3. If the two stores share a history, apply again the moves and the withdrawals made since the backup.
 * 4. Record the backup as an ancestor, and commit. Then index whatever the repairs or the forgetting left to do.
 */

import { join } from "node:path";
import { syncSources } from "../../../core/ingest/sync/sync-sources.ts";
import type { Connection, Context } from "../../../core/runtime/connection.ts";
import type { Sql } from "../../../core/store/database.ts";
import { addAncestor } from "../../../core/store/repositories/ancestors.ts";
import { readSources } from "../../../core/store/source-record.ts";
import { readMirrors } from "../../mirrors/index.ts";
import { reconcileRestoredTokens, type TokenCounts } from "../../team/index.ts";
import type { BackupSummary } from "../backup/backup-format.ts";
import { hashPlace } from "../backup/backup-lines.ts";
import { repairDerived, reportOrphans } from "../repair/repair-derived.ts";
import { losesRestrictions } from "../repair/repair-rows.ts";
import { type Discarded, findDiscarded } from "./discarded.ts";
import { followMoves } from "./moves.ts";
import { type LoadedBackup, replaceFromBackup } from "./replace-store.ts";
import { compareHistories, type ReplacedStore, readReplacedStore } from "./replaced-store.ts";
import { chooseKeptFolder, mayBeCopy, uploadsOf } from "./replacement-setup.ts";
import type { RestrictedSource } from "./withdrawals/access.ts";
import { carryWithdrawals, type Withdrawn } from "./withdrawals/carry-withdrawals.ts";

interface RestoreChoices {
  /** Allows a store that is not empty, or is damaged. A copy of that store is kept. */
  replace?: boolean;
  /** Lets the backup's tokens work, though the store cannot tell whether they were revoked since. */
  keepTokens?: boolean;
  /** Brings back the people, readers, documents and words that were removed since the backup. */
  undoRemovals?: boolean;
}

export interface RestoreSummary extends BackupSummary {
  /** The backup of what the store held before, or else the folder that holds its remains. */
  kept?: string;
  /** What became of the backup's tokens. */
  tokens: TokenCounts;
  /**
   * What was taken away since the backup, and stays so. It is absent with `undoRemovals`, and if the two stores share
   * no history.
   */
  withdrawn?: Withdrawn;
  /** The sources that `withdrawn.sources` counts. It is present whenever `withdrawn` is. */
  restricted?: RestrictedSource[];
  /** What the replaced store had and the backup lacks. */
  discarded: Discarded;
  /** Whether the backup lacks some restrictions, so that every source is now the owner's alone. */
  isClosed: boolean;
  /** The names of the mirrors, none of which is fed until `mirror rebuild`. */
  mirrors: string[];
  /** Whether the store is a copy, which leaves the vector index and Kafka to the original until `takeOver`. */
  isCopy: boolean;
}

export async function restoreStore(
  connection: Connection,
  file: string,
  options: RestoreChoices,
  context: Context,
): Promise<RestoreSummary> {
  const { store, signal } = context;
  store.requireWritable();
  const keepIn = chooseKeptFolder(connection);
  const orphans = join(keepIn, "texts");
  let before: ReplacedStore = {};
  let outcome!: Omit<RestoreSummary, keyof BackupSummary>;

  const after = async (sql: Sql, loaded: LoadedBackup) => {
    const { header, origin, leftOut, staged } = loaded;
    if (leftOut.length > 0) await repairDerived(sql, leftOut, { folder: orphans, signal });

    const { isRelated, isLater } = await compareHistories(sql, before, loaded);
    if (isRelated) await followMoves(sql, before);
    const tokens = await reconcileRestoredTokens(sql, {
      replacedHashes: before.tokens && new Set(before.tokens.map(({ hash }) => String(hash))),
      isLater,
      keepsTokens: options.keepTokens ?? false,
    });
    const carried =
      isRelated && !options.undoRemovals ? await carryWithdrawals(sql, before, { isLater, staged }) : undefined;

    const isCopy = isRelated
      ? (before.ancestors?.some((ancestor) => ancestor.is_elsewhere === 1) ?? true)
      : header.place !== hashPlace(store.database.location) || (await mayBeCopy(sql, leftOut));
    await addAncestor(sql, origin.epoch, Date.parse(header.createdAt), isCopy);

    const mirrors = (await readMirrors(sql)).map(({ name }) => name);
    const discarded = await findDiscarded(sql, before);
    outcome = { tokens, ...carried, discarded, isClosed: losesRestrictions(leftOut), mirrors, isCopy };
  };

  await connection.writeBehind.flush();
  const summary = await replaceFromBackup(store, file, {
    ...context,
    replace: options.replace,
    ...uploadsOf(connection),
    keepIn,
    before: async (sql) => {
      before = await readReplacedStore(sql);
    },
    after,
  });
  await connection.reload();

  if (summary.leftOut.length > 0) {
    const { documents } = await syncSources(
      { embedAtMost: Number.POSITIVE_INFINITY, readsPictures: true, entails: true },
      context,
    );
    await reportOrphans(orphans, context);
    return { ...summary, ...outcome, documents };
  }

  // Forgetting removes whole documents of a conversation, so their remaining messages must be indexed again.
  if (outcome.withdrawn?.messages) {
    const ranges = (await store.read(readSources)).filter((source) => source.options.range).map(({ id }) => id);
    await syncSources({ ids: ranges, embedAtMost: Number.POSITIVE_INFINITY }, context);
  }
  return { ...summary, ...outcome };
}
