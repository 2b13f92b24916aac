import { isUtf8 } from "node:buffer";
import { decode } from "../../../core/text/decode.ts";
import { WHITE } from "../../content/colours.ts";
import type { Content, Part } from "../../content/content.ts";
import { formatNumber } from "../../content/number-formats.ts";
import { ListCounter } from "../list-counter.ts";
import { Margins, withNotesAfterLists } from "../notes.ts";
import { HeaderTables } from "./header-tables.ts";
import { listsOf } from "./lists.ts";
import { childGroup, type Group, groupsIn, parseRtf, valueIn } from "./parse-rtf.ts";
import { readStory } from "./read-groups.ts";
import type { RtfFile } from "./story.ts";

/** A shape behind the text, a coloured page, or a colour that follows the light or dark mode of macOS. */
const UNKNOWN_PAGE_COLOUR = /\\shpfblwtxt1|\\background\b|\\cname\b/;

/** The endings of the control words that set the format of footnotes' numbers. */
const NOTE_FORMATS = {
  ar: "decimal",
  alc: "lowerLetter",
  auc: "upperLetter",
  rlc: "lowerRoman",
  ruc: "upperRoman",
  chi: "chicago",
};

export function readRtf(bytes: Uint8Array): Content {
  const source = sourceOf(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength));
  const { root, isCutOff } = parseRtf(source);
  const tables = new HeaderTables(root);
  const [hasFirstPage, hasFacingPages] = [source.includes("\\titlepg"), source.includes("\\facingp")];

  const file: RtfFile = {
    tables,
    lists: listsOf(root, tables),
    counter: new ListCounter(),
    margins: new Margins(),
    nextNumber: noteCounterOf(root),
    showsMargin: (name) => (name.endsWith("f") ? hasFirstPage : !name.endsWith("l") || hasFacingPages),
    page: UNKNOWN_PAGE_COLOUR.test(source) ? undefined : WHITE,
  };

  const body = withNotesAfterLists(readStory(root, file, file.page));
  const lost: Part[] = isCutOff ? [{ kind: "unread", what: "the end of the file, which is cut off" }] : [];
  const info = childGroup(root, "info");
  return {
    parts: [...body, ...lost, ...file.margins.parts],
    // A title that is given twice is in Unicode the second time.
    title: tables.textOf(groupsIn(info, "title").at(-1)),
    date: dateOf(childGroup(info, "revtim")),
  };
}

/** RTF is bytes, but a script or a text editor may have saved it as Unicode. Such characters are escaped here. */
function sourceOf(bytes: Buffer): string {
  const isUnicode = bytes.subarray(0, 4).includes(0) || (isUtf8(bytes) && !bytes.includes("\\bin"));
  const text = isUnicode ? decode(bytes) : undefined;
  return text?.replace(/[\x80-\uFFFF]/g, (unit) => `{\\uc0\\u${unit.charCodeAt(0)}}`) ?? bytes.toString("latin1");
}

function noteCounterOf(root: Group): RtfFile["nextNumber"] {
  const seriesOf = (prefix: string, usual: string): { next: number; format: string } => ({
    next: valueIn(root, `${prefix}start`) ?? 1,
    format: Object.entries(NOTE_FORMATS).find(([ending]) => valueIn(root, `${prefix}n${ending}`))?.[1] ?? usual,
  });
  const series = { Footnote: seriesOf("ftn", "decimal"), Endnote: seriesOf("aftn", "lowerRoman") };
  return (kind) => formatNumber(series[kind].next++, series[kind].format);
}

function dateOf(time: Group | undefined): string | undefined {
  const numbers = ["yr", "mo", "dy"].map((name) => valueIn(time, name));
  return numbers.every(Boolean) ? numbers.map((number) => String(number).padStart(2, "0")).join("-") : undefined;
}
