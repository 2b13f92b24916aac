import type { JSX } from "preact";
import { type Total, totalsOf } from "../../../core/display/amounts.ts";
import { groupLabel } from "../../../core/display/exactness.ts";
import type { Answer } from "../server/types.ts";
import { type Column, textOf } from "./column.ts";
import { Table } from "./table.tsx";

type AnswerGroup = NonNullable<Answer["groups"]>[number];

/** A line of the table: one group's figures in one currency. */
type Group = Total & Pick<AnswerGroup, "key">;

export function GroupTable({ answer }: { answer: Answer }): JSX.Element {
  const { groups: answered = [], plan } = answer;
  const { groupBy, measure } = plan;
  const figure = measure?.is ?? "count";
  const groups = answered.flatMap((group) => totalsOf(group).map((total): Group => ({ key: group.key, ...total })));
  const largest = new Map<Group["currency"], number>();
  for (const group of groups)
    largest.set(group.currency, Math.max(largest.get(group.currency) ?? 0, group[figure] ?? 0));

  const columns: Column<Group>[] = [
    {
      name: groupBy?.part ?? groupBy?.field ?? groupBy?.reach?.to.type ?? "group",
      cellOf: ({ key }) => key,
      show: ({ key }) => groupLabel(key, answer),
    },
    ...(measure ? [{ name: "count", cellOf: ({ count }: Group) => count }] : []),
    {
      name: measure ? `${measure.is} of ${measure.field}` : "count",
      cellOf: (group) => group[figure],
      currencyOf: ({ currency }) => currency,
      show: (group) => (
        <span class="bar" style={{ "--share": Math.max(0, group[figure] ?? 0) / (largest.get(group.currency) || 1) }}>
          <span>{textOf(group[figure])}</span>
        </span>
      ),
    },
    ...(groups.some(({ currency }) => currency)
      ? [{ name: "currency", cellOf: ({ currency }: Group) => currency }]
      : []),
  ];

  const keys = { sort: "groupSort", page: "groupPage" };
  return <Table name="Groups" keys={keys} first={groups} count={groups.length} columnsOf={() => columns} />;
}
