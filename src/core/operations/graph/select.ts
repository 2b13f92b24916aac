import { z } from "zod";
import type { Selection } from "../../graph/select.ts";
import { count, scopeFields, text } from "../../runtime/fields.ts";
import { defineOperation } from "../../runtime/operation.ts";
import { renderSelection } from "../../terminal/graph/selection.ts";
import { requireNamed } from "./walk-request.ts";

export const graphSelect = defineOperation({
  name: "graph select",
  summary: "List, count and sum the entities of a type",
  access: "read",
  input: () => ({
    type: text("TYPE", "the entity type, as the ontology names it"),
    where: z
      .record(z.string(), z.unknown())
      .meta({
        description:
          "by field (name, an identifier, an attribute or a relation): a value, a list of which any will do, " +
          "null for none, or { gte, lte, gt, lt, not, contains }",
      })
      .optional(),
    sum: text("FIELD", "a number to add up").optional(),
    groupBy: text("FIELD", "a field, or a part of a date, as in issued:month").optional(),
    orderBy: text("FIELD", "a field, with - before it for the highest first").optional(),
    limit: count("how many rows to give; the count and the sum are always of all", { min: 0 }),
    offset: count("how many rows to skip", { min: 0 }),
    ...scopeFields(),
  }),
  examples: [
    "Task",
    `'{"type": "Invoice", "where": {"amount": {"gte": 5000}}, "sum": "amount", "groupBy": "issued:month"}'`,
  ],
  async run(caller, { type, where, sum, groupBy, orderBy, limit, offset, ...scope }, call): Promise<Selection> {
    const request = { type, where, sum, groupBy, orderBy, limit, offset };
    const { select } = await import("../../graph/select.ts");
    const selection = await caller.readGraph({ ...scope, ...call }, (entities, { ontology }) =>
      select(entities.for("selection"), ontology, requireNamed(ontology, "entities", type), request),
    );

    const cited = [...selection.rows.flatMap((row) => row.citations), ...(selection.leads ?? [])];
    caller.record("graph", JSON.stringify(request), selection.count > 0 ? "found" : "nothing", cited);
    return selection;
  },
  render: renderSelection,
  command: {
    json: {
      example: '{"type": "Invoice", "where": {"amount": {"gte": 5000}}}',
      shorthand: (typed) => (/^[\p{L}\p{N}_]+$/u.test(typed) ? { type: typed } : undefined),
    },
  },
});
