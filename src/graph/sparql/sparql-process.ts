import { writeFileSync } from "node:fs";
import { Store } from "oxigraph";
import { messageOf } from "../../domain/errors.ts";
import { MEDIA_TYPES } from "../../domain/sparql.ts";
import { liveWithin } from "../../sources/isolation/watchdog.ts";
import { type EngineReply, type EngineRequest, MOST_ENGINE_BYTES } from "./engine.ts";
import { writeResults } from "./write-results.ts";

/** A longer result goes by way of a file, so that a slow reader keeps neither this process nor its parent's memory. */
const LONGEST_SENT_WHOLE = 1_000_000;

const store = new Store();
liveWithin(MOST_ENGINE_BYTES);

process.on("message", (request: EngineRequest) => {
  try {
    process.send!(replyTo(request));
  } catch (error) {
    // The engine traps when it runs out of memory or stack, and cannot be trusted afterwards.
    if (error instanceof RangeError || (error instanceof Error && error.name === "RuntimeError")) process.exit(1);
    process.send!({ fault: messageOf(error) } satisfies EngineReply);
  }
});

function replyTo(request: EngineRequest): EngineReply {
  if ("turtle" in request) {
    store.load(request.turtle, { format: MEDIA_TYPES.turtle, no_transaction: true, lenient: true });
    return { text: "" };
  }

  const text = writeResults(store, request);
  if (text.length <= LONGEST_SENT_WHOLE) return { text };
  writeFileSync(request.spool, text, { mode: 0o600, flag: "wx" });
  return { isSpooled: true };
}
