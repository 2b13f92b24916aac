import type { JSX } from "preact";
import type { Answer } from "../server/types.ts";
import { type Column, textOf } from "./column.ts";
import { Table } from "./table.tsx";

type Group = NonNullable<Answer["groups"]>[number];

export function GroupTable({ groups, plan }: { groups: readonly Group[]; plan: Answer["plan"] }): JSX.Element {
  const { groupBy, measure } = plan;
  const figure = measure?.is ?? "count";
  const largest = groups.reduce((most, group) => Math.max(most, group[figure] ?? 0), 0);

  const columns: Column<Group>[] = [
    {
      name: groupBy?.part ?? groupBy?.field ?? groupBy?.reach?.to.type ?? "group",
      cellOf: ({ key }) => key,
      show: ({ key }) => String(key ?? "(none)"),
    },
    ...(measure ? [{ name: "count", cellOf: ({ count }: Group) => count }] : []),
    {
      name: measure ? `${measure.is} of ${measure.field}` : "count",
      cellOf: (group) => group[figure],
      show: (group) => (
        <span class="bar" style={{ "--share": Math.max(0, group[figure] ?? 0) / (largest || 1) }}>
          <span>{textOf(group[figure])}</span>
        </span>
      ),
    },
  ];

  const keys = { sort: "groupSort", page: "groupPage" };
  return <Table name="Groups" keys={keys} first={groups} count={groups.length} columnsOf={() => columns} />;
}
