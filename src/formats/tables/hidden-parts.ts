import type { Skipped } from "../../core/model/source.ts";
import type { Workbook } from "./workbook/sheet.ts";

const MAX_LISTED = 20;

/** Names what a workbook hides, as in `prices.xlsx#2026, column D`. `add` counts these, and `status` gives examples. */
export function hiddenPartsOf({ sheets, hiddenSheets }: Workbook, uri: string): Skipped[] {
  const places = [
    ...hiddenSheets.map((name) => ({ kind: "sheet", place: name })),
    ...sheets.flatMap(({ name, hidden }) =>
      hidden.map((what) => ({ kind: /[a-z]+?(?=s?\b)/.exec(what)![0], place: `${name}, ${what}` })),
    ),
  ];
  return places.slice(0, MAX_LISTED).map(({ kind, place }) => ({
    skipped: `hidden in a workbook (${kind}s)`,
    uri: `${uri}#${encodeURIComponent(place)}`,
  }));
}
