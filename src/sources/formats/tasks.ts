import type { Value } from "../../domain/ontology/ontology.ts";
import type { Block, Task } from "../../domain/structure.ts";
import { parseDate } from "../../text/dates.ts";
import { blankSpans, hiddenSpans, unassertedSpans } from "../../text/hidden.ts";
import { trimSpan } from "../../text/sentences.ts";

const OPENING =
  /^([\s>]*)(?:[-+]|\*+|\d{1,3}[.)]) +(?:\[([ xX/>])\]|(TODO|LATER|WAITING|WAIT|DOING|NOW|IN-PROGRESS|DONE))[ \t]+(?:\[#[ABC]\] )?/;

const STATUSES: Record<string, string> = {
  x: "done",
  done: "done",
  "/": "in-progress",
  doing: "in-progress",
  now: "in-progress",
  "in-progress": "in-progress",
};

/** The priorities of Obsidian's Tasks plugin, and of Logseq. */
const URGENCIES: Record<string, number> = {
  "🔺": 5,
  "⏫": 4,
  "🔼": 3,
  "🔽": 2,
  "⏬": 1,
  a: 5,
  b: 3,
  c: 1,
  highest: 5,
  high: 4,
  medium: 3,
  low: 2,
  lowest: 1,
};
const PRIORITY = /[🔺⏫🔼🔽⏬]|(?<=\bpriority:: ?)(?:highest|high|medium|lowest|low)\b|(?<=\[#)[ABC](?=\])/u;
const PROJECT = /\bproject:: ?(?:\[\[)?([^[\]()|#\r\n]{1,200})/;

const SCHEDULED = /(?:⏳|SCHEDULED:|\bscheduled::)\ufe0f?\s*<?(\d{4}-\d\d-\d\d)/u;
const DUE = /(?:📅|DEADLINE:|\bdue::?)\ufe0f?\s*<?(\d{4}-\d\d-\d\d)/u;
const AFTER_THE_WORDS = new RegExp(
  [
    "[🔺⏫🔼🔽⏬⏳📅🛫✅➕🔁]",
    String.raw`[[(]?\b[\w-]{1,40}::|\bdue:\s*\d|\b(?:SCHEDULED|DEADLINE):|:LOGBOOK:`,
    String.raw`\n\s*[^\s\p{L}\p{N}[(]`, // a next line that is not more of the sentence
    String.raw` \^[\w-]+$`, // a block's id
    String.raw`(?: #[^\s#@]{1,100}| @[^\s#@/]{1,100}){1,20}\s*$`,
  ].join("|"),
  "u",
);

const LONGEST_TASK = 1000;

/** The checkboxes of a note, and the items that open with an outliner's TODO marker. What is hidden is no part of one. */
export function tasksOf(note: string, blocks: readonly Block[]): Task[] {
  const text = blankSpans(note, hiddenSpans(note));

  return blocks.flatMap((block) => {
    const written =
      block.kind === "item" ? text.slice(block.start, Math.min(block.end, block.start + LONGEST_TASK)) : "";
    const [opening, indent, box, marker] = OPENING.exec(written) ?? [];
    if (opening === undefined) return [];

    // Twice, since tags may stand before the dates as well as after them.
    const cut = (rest: string) => rest.slice(0, AFTER_THE_WORDS.exec(rest)?.index).trimEnd();
    const from = block.start + opening.length;
    const words = trimSpan(text, from, from + cut(cut(written.slice(opening.length))).length);
    if (words.start >= words.end) return [];
    if (unassertedSpans(text.slice(words.start, words.end)).some(({ kind }) => kind === "placeholder")) return [];

    const attributes: Record<string, Value> = { status: STATUSES[(box ?? marker!).toLowerCase()] ?? "needs-action" };
    const urgency = URGENCIES[PRIORITY.exec(written)?.[0].toLowerCase() ?? ""];
    const [scheduled, due] = [SCHEDULED, DUE]
      .map((pattern) => pattern.exec(written)?.[1])
      .map((day) => (day && parseDate(day) !== undefined ? day : undefined));
    if (urgency) attributes.urgency = urgency;
    if (scheduled ?? due) attributes.scheduledFor = (scheduled ?? due)!;
    if (due) attributes.deadline = due;

    return [
      {
        start: block.start + indent!.length,
        end: block.start + written.trimEnd().length,
        words,
        attributes,
        project: PROJECT.exec(written)?.[1]?.trim(),
      },
    ];
  });
}
