// A field is a code, such as `HYPERLINK "rates.docx"`, and the result that Word last showed for it. The result is what
// is read, except for the few codes that store none.
import type { Inline, Unread } from "../content/content.ts";
import { PAGE_NUMBER } from "./notes.ts";
import { shownIn, withBoxes } from "./symbols.ts";

export interface FieldMeaning {
  href?: string;
  /** What is shown in place of the stored result. */
  shown?: Inline[];
  unread?: Unread;
}

const MAX_CODE_LENGTH = 2000;

export function meaningOf(code: string, isInMargin: boolean): FieldMeaning {
  const words = Array.from(code.slice(0, MAX_CODE_LENGTH).matchAll(/"([^"]*)"|\S+/g), ([all, quoted]) => quoted ?? all);
  const [name = "", first = ""] = words;
  const option = (flag: string): string | undefined =>
    words.includes(flag) ? words[words.indexOf(flag) + 1] : undefined;

  switch (name.toUpperCase()) {
    case "HYPERLINK":
      return { href: hrefOf(/^\\[a-z]$/.test(first) ? "" : first.replaceAll("\\\\", "\\"), option("\\l")) };
    case "SYMBOL":
      return Number(first) > 0 && Number(first) <= 0xffff
        ? { shown: withBoxes({ text: shownIn(option("\\f"), String.fromCharCode(Number(first))) }) }
        : {};
    case "PAGE":
    case "NUMPAGES":
    case "SECTIONPAGES":
      return isInMargin ? { shown: [{ text: PAGE_NUMBER }] } : {};
    // A box's state is stored beside its code, so the code alone is met only where the state is missing.
    case "FORMCHECKBOX":
      return {
        shown: [{ text: "[?] " }],
        unread: { kind: "unread", what: "a check box that was saved without its state" },
      };
    case "EQ":
      return { unread: { kind: "unread", what: "an equation in an EQ field" } };
    case "LISTNUM":
    case "AUTONUM":
    case "AUTONUMLGL":
    case "AUTONUMOUT":
      return { unread: { kind: "unread", what: `a number in ${/^a/i.test(name) ? "an AUTONUM" : "a LISTNUM"} field` } };
    default:
      return {};
  }
}

/** A link's target. Word writes a path to a file with backslashes. */
export function hrefOf(target: string | undefined, bookmark: string | undefined): string | undefined {
  if (!target) return undefined;
  return (target.replace(/\\|%5C/gi, "/") + (bookmark ? `#${bookmark}` : "")).slice(0, MAX_CODE_LENGTH);
}

/** Names an embedded object by its program's id, such as `Excel.Sheet.12`. */
export function unreadObject(program: string): Unread {
  const kinds: [RegExp, string][] = [
    [/equation|mathtype|math/i, "an equation from an older editor"],
    [/chart|graph/i, "a chart"],
    [/excel|calc/i, "an embedded spreadsheet"],
    [/visio/i, "an embedded Visio drawing"],
  ];
  return { kind: "unread", what: kinds.find(([pattern]) => pattern.test(program))?.[1] ?? "an embedded object" };
}
