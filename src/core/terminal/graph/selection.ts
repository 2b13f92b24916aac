import { describeTotals, shownAttributes, withCurrency } from "../../display/amounts.ts";
import { describeCount, groupLabel } from "../../display/exactness.ts";
import type { Selection } from "../../graph/select.ts";
import type { Row } from "../../model/answer.ts";
import { renderLeads } from "../answer/leads.ts";
import { linkedLocation } from "../citation.ts";
import type { Screen } from "../screen.ts";
import { safeLine, shorten, table } from "../text.ts";
import { MAX_CELL_WIDTH } from "./nodes-and-edges.ts";

const MAX_ROWS_SHOWN = 50;

const cellText = (value: unknown) => safeLine(String(value ?? ""));

export function renderSelection(selection: Selection, screen: Screen): string[] {
  const { rows, groups, leads, atLeast } = selection;
  const sum = describeTotals(selection, "sum");
  const notes = [
    ...(selection.notes ?? []).map((note) => screen.dim(safeLine(note))),
    ...(leads ? ["", ...renderLeads(leads, screen)] : []),
  ];
  const total = screen.bold(
    `${describeCount(selection)}${sum === undefined || (atLeast && selection.count === 0) ? "" : `, with a sum of ${atLeast ? "at least " : ""}${safeLine(sum)}`}`,
  );
  if (groups)
    return [
      ...table(
        groups.map((group) => [
          cellText(groupLabel(group.key, selection)),
          cellText(group.count),
          cellText(describeTotals(group, "sum", String)),
        ]),
      ),
      "",
      total,
      ...notes,
    ];

  const more =
    rows.length > MAX_ROWS_SHOWN ? screen.dim(`. The first ${MAX_ROWS_SHOWN} are shown; --json gives all.`) : "";
  return rows.length === 0
    ? [total, ...notes]
    : [...rowLines(rows.slice(0, MAX_ROWS_SHOWN), screen), "", total + more, ...notes];
}

/** A table of entities, each with its fields and its first source. */
export function rowLines(rows: readonly Row[], screen: Screen): string[] {
  const shown = rows.map(({ entity, citations, figure: ranked, currency }) => ({
    name: entity.name,
    fields: {
      ...(ranked !== undefined && { "ranked by": withCurrency(ranked, currency) }),
      ...entity.identifiers,
      ...shownAttributes(entity),
    } as Record<string, unknown>,
    citation: citations[0]!,
  }));
  const fields = [
    ...new Set(shown.flatMap((row) => Object.keys(row.fields).filter((field) => row.fields[field] !== row.name))),
  ];
  const body = shown.map((row) => [
    ...[row.name, ...fields.map((field) => row.fields[field])].map((value) => shorten(cellText(value), MAX_CELL_WIDTH)),
    linkedLocation(row.citation, screen),
  ]);
  const [head = "", ...lines] = table([["name", ...fields, ""], ...body]);
  return [screen.dim(head), ...lines];
}
