import type { SyncReport } from "../../ingest/sync/sync-sources.ts";
import { LIKE_REMOVED } from "../../model/skips.ts";
import { counted } from "../../text/counted.ts";
import type { Screen } from "../screen.ts";
import { placeOf } from "../text.ts";
import { failureLines, warningLines } from "./failures.ts";
import { skippedLines } from "./skipped.ts";

const UNREAD_SPREADSHEET = /\(\.(?:xls|xlsb|numbers)\)$/;
const MAX_FAILURES_SHOWN = 10;

export function renderSync(report: SyncReport, screen: Screen): string[] {
  if (report.sources.length === 0) return ["There are no sources yet. Add one with `clew add FOLDER`."];

  if (report.live?.length === report.sources.length && report.failures.length === 0)
    return report.live.map(
      (uri) =>
        `${screen.green("✓")} ${placeOf(uri)} answers. It is asked when a question comes, and nothing is copied.`,
    );

  const changes = (["added", "updated", "removed"] as const)
    .filter((kind) => report[kind] > 0)
    .map((kind) => `${report[kind].toLocaleString("en")} ${kind}`);
  if (report.embedded > 0) changes.push(`${counted(report.embedded, "passage")} embedded`);
  if (report.transcribed > 0) changes.push(`${counted(report.transcribed, "file")} of pictures read`);
  if (report.judged) changes.push(`${report.judged.toLocaleString("en")} judged for facts`);
  if (report.readByLlm > 0) changes.push(`${counted(report.readByLlm, "passage")} read by the LLM`);

  const mark = report.failures.length > 0 ? screen.yellow("!") : screen.green("✓");
  const where = report.sources.length === 1 ? placeOf(report.sources[0]!) : counted(report.sources.length, "source");
  const unlisted = report.earlierFailures + Math.max(0, report.failures.length - MAX_FAILURES_SHOWN);

  const leftOut = report.skipped.find(({ reason }) => reason === LIKE_REMOVED);
  const skipped = report.added > 0 || report.documents === 0 ? report.skipped.filter((each) => each !== leftOut) : [];

  const notes = [
    report.queued && `${counted(report.queued, "job")} queued for \`clew worker\`. \`clew job list\` follows them.`,
    report.unembedded > 0 &&
      !report.queued &&
      `${counted(report.unembedded, "passage")} can be searched by words now, and by meaning after \`clew sync\`.`,
    report.unjudged &&
      `The prose of ${counted(report.unjudged, "document")} is judged for facts at the next \`clew sync\`.`,
    ...skippedLines(skipped),
    leftOut &&
      `Left out: ${leftOut.count} ${LIKE_REMOVED} (${leftOut.examples.map(placeOf).join(", ")}${leftOut.count > leftOut.examples.length ? ", …" : ""}). \`clew add PATH\` reads one.`,
    skipped.some(({ reason }) => UNREAD_SPREADSHEET.test(reason)) &&
      "To have a spreadsheet read, save or export it as .xlsx.",
    skipped.some(({ reason }) => reason.startsWith("table over")) &&
      "`clew add FILE` reads a large table as a document, and `--records TYPE` as rows that can be counted.",
    unlisted > 0 &&
      `\`clew status\` lists ${counted(unlisted, report.failures.length > 0 ? "more problem" : "earlier problem")}.`,
  ];

  return [
    ...failureLines(report.failures.slice(0, MAX_FAILURES_SHOWN), screen),
    ...partlyReadLines(report, screen),
    `${mark} ${where}: ${counted(report.documents, "document")} (${changes.join(", ") || "no changes"})`,
    ...notes.flatMap((note) => (note ? [`  ${screen.dim(note)}`] : [])),
  ];
}

/** A sync that changed nothing does not repeat these. */
function partlyReadLines({ added, updated, partlyRead = [] }: SyncReport, screen: Screen): string[] {
  if (added + updated === 0) return [];

  const unlisted = partlyRead.length - MAX_FAILURES_SHOWN;
  return [
    ...warningLines(partlyRead.slice(0, MAX_FAILURES_SHOWN), screen),
    ...(unlisted > 0 ? [`\`clew status\` lists ${unlisted.toLocaleString("en")} more that were read in part.`] : []),
  ];
}
