import { conversionFor } from "../../../formats/unread-formats.ts";
import type { SkipCount } from "../../model/skips.ts";
import { safeLine } from "../text.ts";

const UNREAD_FORMAT = /^not a format that is read \((.+)\)$/;

/** Says what a sync skipped, with every format that is not read, and how to convert the common ones. */
export function skippedLines(skipped: readonly SkipCount[]): string[] {
  if (skipped.length === 0) return [];

  const unread = skipped.filter(({ reason }) => UNREAD_FORMAT.test(reason));
  const formats = unread.map(({ reason }) => UNREAD_FORMAT.exec(reason)![1]!);
  const total = unread.reduce((sum, { count }) => sum + count, 0);

  const reasons = [
    ...(total > 0 ? [`${total} not a format that is read (${formats.join(", ")})`] : []),
    ...skipped.filter(({ reason }) => !UNREAD_FORMAT.test(reason)).map(({ reason, count }) => `${count} ${reason}`),
  ];
  const fixes = formats.flatMap((format) => {
    const fix = conversionFor(format.slice(1));
    return fix ? [`${format}: ${fix}`] : [];
  });
  return [`Skipped: ${safeLine(reasons.join(", "))}.`, ...fixes];
}
