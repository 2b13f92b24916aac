import { Worker } from "node:worker_threads";
import { messageOf } from "../../domain/errors.ts";
import { MOST_CONVERSION_BYTES } from "../limits.ts";
import { BadFile } from "../problems.ts";
import { CONVERSIONS } from "./conversions.ts";

// A conversion may never yield, and its buffers lie outside the heap. So another thread watches the memory and the parent.
const watchdog = `setInterval(() => {
  if (process.memoryUsage.rss() > ${MOST_CONVERSION_BYTES} || process.ppid !== ${process.ppid}) process.kill(process.pid, "SIGKILL");
}, 50)`;
new Worker(watchdog, { eval: true, execArgv: [], env: {} }).unref();

// An interrupt goes to the whole group, and it is for the parent to act on it.
process.on("SIGINT", () => undefined).on("unhandledRejection", () => undefined);
process.on("disconnect", () => process.exit());

process.on("message", async ({ name, input }: { name: keyof typeof CONVERSIONS; input: never }) => {
  try {
    process.send!({ result: await CONVERSIONS[name](input) });
  } catch (error) {
    const damaged = `It is damaged or cut off (${messageOf(error).slice(0, 80).replace(/\.$/, "")}). Get or save it again.`;
    process.send!(
      error instanceof BadFile ? { code: error.code, message: error.message } : { code: "damaged", message: damaged },
    );
  }
});
