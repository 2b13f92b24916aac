import type { Value } from "../../core/model/ontology/ontology.ts";
import type { Block, Task } from "../../core/model/structure.ts";
import { parseDate } from "../../core/text/dates.ts";
import { blankSpans, hiddenSpans, unassertedSpans } from "../../core/text/hidden.ts";
import { trimSpan } from "../../core/text/sentences.ts";

/** The status of a checkbox. `none` is a cancelled task or a non-task, and is neither open nor done. */
export type BoxStatus = "needs-action" | "in-progress" | "done" | "none";

/** How an app, or a vault's settings, differs from plain Markdown. */
export interface TaskDialect {
  /** The status for each character that a box may hold. */
  statuses?: Readonly<Record<string, BoxStatus>>;
  /** Whether any letter or digit makes a checkbox. In plain Markdown, `- [1] Smith` is a reference. */
  allowsAnyBox?: boolean;
  /** Only an item whose first line holds this text is a task. */
  globalFilter?: string;
}

const OPENING =
  /^([\s>]*)(?:[-+]|\*+|\d{1,3}[.)]) +(?:\[([^\r\n])\]|(TODO|LATER|WAITING|WAIT|DOING|NOW|IN-PROGRESS|DONE))[ \t]+(?:\[#[ABC]\] |[🔺⏫🔼🔽⏬]\ufe0f? *)?/u;

/** Any other box or marker is open, as an unknown status is in Obsidian's Tasks plugin. */
const STATUSES: Record<string, BoxStatus> = {
  x: "done",
  done: "done",
  "/": "in-progress",
  doing: "in-progress",
  now: "in-progress",
  "in-progress": "in-progress",
  "-": "none",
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

const SCHEDULED = /(?:[⏳⌛]|SCHEDULED:|\bscheduled::)\ufe0f?\s*<?(\d{4}-\d\d-\d\d)/u;
const DUE = /(?:[📅📆🗓]|DEADLINE:|\bdue::?)\ufe0f?\s*<?(\d{4}-\d\d-\d\d)/u;

/** What may follow a field's value: the end of the line, a tag, a block's id or another field. */
const FIELD_END = String.raw`(?= *(?:$|[^ \p{L}\p{N}_-]))`;
const ID = new RegExp(String.raw`(?:🆔\ufe0f?|[[(]id::) *([\w-]+)${FIELD_END}`, "u");
const DEPENDS_ON = new RegExp(String.raw`(?:⛔\ufe0f?|[[(]dependsOn::) *([\w-]+(?: *, *[\w-]+)*)${FIELD_END}`, "u");
const AFTER_THE_WORDS = new RegExp(
  [
    "[🔺⏫🔼🔽⏬]",
    // These emoji are also decoration, so at the start of a task they open a field only if a date follows.
    String.raw`(?<!^)[⏳📅🛫✅➕🔁]|[⏳⌛📅📆🗓🛫✅➕❌]\ufe0f? *\d{4}-`,
    String.raw`(?<!^)[🆔⛔🏁]\ufe0f? *[\w-]+(?: *, *[\w-]+)*${FIELD_END}`,
    String.raw`[[(]?\b[\w-]{1,40}::|\bdue:\s*\d|\b(?:SCHEDULED|DEADLINE):|:LOGBOOK:`,
    String.raw`\n\s*[^\s\p{L}\p{N}[(]`, // a next line that is not more of the sentence
    String.raw` \^[\w-]+[ \t]{0,8}$`, // a block's id
    String.raw`(?: #[^\s#@]{1,100}| @[^\s#@/]{1,100}){1,20}\s*$`,
  ].join("|"),
  "u",
);

const MAX_TASK_LENGTH = 1000;

/** A note's tasks: its checkboxes, and the items that open with a marker such as TODO. Hidden text is ignored. */
export function tasksOf(note: string, blocks: readonly Block[], dialect: TaskDialect = {}): Task[] {
  const { globalFilter } = dialect;
  const text = blankSpans(note, hiddenSpans(note));

  return blocks.flatMap((block) => {
    const written =
      block.kind === "item" ? text.slice(block.start, Math.min(block.end, block.start + MAX_TASK_LENGTH)) : "";
    const [opening, indent, box, marker] = OPENING.exec(written) ?? [];
    if (opening === undefined) return [];

    const status = statusOf(box, marker, dialect);
    const body = written.slice(opening.length);
    if (status === "none" || (globalFilter && !body.split("\n")[0]!.includes(globalFilter))) return [];

    // `cut` is applied twice, since tags may stand before the dates as well as after them.
    const cut = (rest: string) => rest.slice(0, AFTER_THE_WORDS.exec(rest)?.index).trimEnd();
    const skipped = globalFilter && body.startsWith(`${globalFilter} `) ? globalFilter.length + 1 : 0;
    const from = block.start + opening.length + skipped;
    const words = trimSpan(text, from, from + cut(cut(body.slice(skipped))).length);
    if (words.start >= words.end) return [];
    if (unassertedSpans(text.slice(words.start, words.end)).some(({ kind }) => kind === "placeholder")) return [];

    const attributes: Record<string, Value> = { status };
    const urgency = URGENCIES[PRIORITY.exec(written)?.[0].toLowerCase() ?? ""];
    const [scheduled, due] = [SCHEDULED, DUE]
      .map((pattern) => pattern.exec(written)?.[1])
      .map((day) => (day && parseDate(day) !== undefined ? day : undefined));
    if (urgency) attributes.urgency = urgency;
    if (scheduled) attributes.scheduledFor = scheduled;
    if (due) attributes.deadline = due;

    return [
      {
        start: block.start + indent!.length,
        end: block.start + written.trimEnd().length,
        words,
        attributes,
        project: PROJECT.exec(written)?.[1]?.trim(),
        id: ID.exec(written)?.[1],
        dependsOn: DEPENDS_ON.exec(written)?.[1]?.split(/ *, */),
        globalFilter,
      },
    ];
  });
}

function statusOf(box: string | undefined, marker: string | undefined, dialect: TaskDialect): BoxStatus {
  const known = (box && dialect.statuses?.[box]) || STATUSES[(box ?? marker!).toLowerCase()];
  return known ?? (box && !dialect.allowsAnyBox && /[\p{L}\p{N}…]/u.test(box) ? "none" : "needs-action");
}
