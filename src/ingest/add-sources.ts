import type { IngestContext } from "./context.ts";
import type { Stages } from "./later-stages.ts";
import { type Placement, registerSources } from "./register-sources.ts";
import { type SyncReport, syncSources } from "./sync-sources.ts";

export async function addSources(
  given: readonly string[],
  placement: Placement,
  stages: Stages,
  context: IngestContext,
): Promise<SyncReport> {
  const { ids, failures } = await registerSources(given, placement, context);
  const report = await syncSources({ ids, ...stages }, context);
  return { ...report, failures: [...failures, ...report.failures] };
}
