import { setImmediate } from "node:timers/promises";
import type { CallOptions } from "../../core/model/progress.ts";
import type { Steps } from "./algorithms/steps.ts";

/** The longest that a computation runs before it lets other work have the thread. */
const SLICE_MS = 15;

export type SeededCall = CallOptions & { seed: number };

/** Runs an algorithm with pauses, in which other calls are served and this one can be aborted. */
export async function runSteps<Result>(subject: string, steps: Steps<Result>, call: CallOptions): Promise<Result> {
  let pauseAt = performance.now() + SLICE_MS;
  for (let step = steps.next(); ; step = steps.next()) {
    if (step.done) return step.value;
    if (performance.now() < pauseAt) continue;

    call.onProgress?.({ stage: "discover", subject, done: Math.floor(step.value * 100), total: 100 });
    await setImmediate();
    call.signal?.throwIfAborted();
    pauseAt = performance.now() + SLICE_MS;
  }
}
