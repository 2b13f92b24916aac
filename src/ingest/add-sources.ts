import { readSources } from "../store/directory.ts";
import type { IngestContext } from "./context.ts";
import type { Stages } from "./later-stages.ts";
import { type Placement, registerSources } from "./register-sources.ts";
import { remove } from "./remove.ts";
import { type SyncReport, syncSources } from "./sync-sources.ts";

export async function addSources(
  given: readonly string[],
  placement: Placement,
  stages: Stages,
  context: IngestContext,
): Promise<SyncReport> {
  const before = new Set((await context.store.read(readSources)).map(({ uri }) => uri));
  const { ids, failures } = await registerSources(given, placement, context);
  const report = await syncSources({ ids, ...stages }, context);

  // An address is only known to be mistyped once it has been tried.
  const mistyped = report.failures.filter(
    ({ uri, code }) => code === "source-missing" && report.sources.includes(uri) && !before.has(uri),
  );
  for (const { uri } of mistyped) await remove(uri, context);
  return { ...report, failures: [...failures, ...report.failures] };
}
