import { ProcessEnded, WorkerProcess } from "../../core/runtime/processes/worker-process.ts";
import { MAX_CONVERSION_BYTES, MAX_CONVERSION_SECONDS } from "../limits.ts";
import { BadFile } from "../problems.ts";
import type { Conversions, ConversionTasks } from "./conversion-process.ts";

const MAX_IDLE_MS = 3000;

/** One process is kept for a moment, since the next file usually follows at once. */
let idle: { worker: WorkerProcess<ConversionTasks>; timer: NodeJS.Timeout } | undefined;

/**
 * Runs a conversion in another process, which is killed if it takes too much time or memory. A hostile file that makes a
 * library loop or swell then fails alone, and the sync goes on.
 */
export async function convertInProcess<Name extends keyof Conversions>(
  name: Name,
  input: Parameters<Conversions[Name]>[0],
  { signal, seconds = MAX_CONVERSION_SECONDS }: { signal?: AbortSignal; seconds?: number } = {},
): Promise<Awaited<ReturnType<Conversions[Name]>>> {
  signal?.throwIfAborted();
  const worker = takeWorker();

  let isLate = false;
  const deadline = setTimeout(() => {
    isLate = true;
    worker.close();
  }, seconds * 1000);

  try {
    const outcome = await worker.call("convert", [name, input], signal);
    if ("result" in outcome) return outcome.result as Awaited<ReturnType<Conversions[Name]>>;
    throw new BadFile(outcome.code, outcome.message);
  } catch (error) {
    if (!(error instanceof ProcessEnded)) throw error;
    const cause = isLate
      ? `takes over the limit of ${seconds} s`
      : `needs over the limit of ${MAX_CONVERSION_BYTES / 1e9} GB of memory`;
    throw new BadFile("too-large", `It ${cause} to read. Split it into smaller files.`);
  } finally {
    clearTimeout(deadline);
    releaseWorker(worker);
  }
}

function takeWorker(): WorkerProcess<ConversionTasks> {
  const kept = idle;
  idle = undefined;
  clearTimeout(kept?.timer);
  if (kept?.worker.isAlive) return kept.worker;
  return new WorkerProcess("conversion-process", import.meta.url, { maxBytes: MAX_CONVERSION_BYTES });
}

function releaseWorker(worker: WorkerProcess<ConversionTasks>): void {
  if (idle || !worker.isAlive) return void worker.close();

  const timer = setTimeout(() => {
    idle = undefined;
    worker.close();
  }, MAX_IDLE_MS).unref();
  idle = { worker, timer };
}
