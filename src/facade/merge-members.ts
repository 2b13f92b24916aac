import { groupBy } from "../algorithms/groups.ts";
import { type Answer, completed, type Figures, type Page, type Row } from "../answer/answer.ts";
import { describeMeasure, written } from "../answer/plan/wording.ts";
import { joined, picked } from "../answer/shapes/members.ts";
import type { Value } from "../domain/ontology/ontology.ts";
import type { Measure, Plan, Population } from "../domain/plan.ts";
import { joinsFacts } from "../federation/divisible.ts";
import { Sameness } from "../federation/sameness.ts";
import { compareValues, partOf, sumOf } from "../graph/figures.ts";
import { fieldValue, leftOutFor } from "../graph/population/member.ts";

const MOST_CITED = 5;

export const JOINED_APART = "Each server used its own facts alone, so what takes facts from several is missed.";

export type Answered = { server: string; result: Answer };

const fieldOf = ({ entity }: Row, field: string) => fieldValue({ node: entity }, field);

/** One set or count from those of several servers. An entity that two of them have is counted once. */
export function mergeMembers(answers: readonly Answered[], { offset, limit }: Page, isShort: boolean): Answer {
  const { shape, plan, reading, telemetry } = answers[0]!.result;
  const { measure, of } = plan;
  const all = answers.flatMap(({ result }) => result.rows ?? []);
  const distinct = distinctRows(all);
  const rows = ranked(distinct, of);

  const cut = answers.filter(({ result }) => result.nextOffset !== undefined);
  const otherwise = answers.filter(({ result }) => result.reading !== reading);
  const isJoined = joinsFacts(plan);
  const isWhole = !isShort && !isJoined && cut.length + otherwise.length === 0;

  const figures = figuresOf(rows, measure);
  const groups = groupsOf(plan, rows, all.length === distinct.length ? answers : undefined);
  const shares = answers.map(({ server, result }) => `${written(result.count ?? 0)} at ${server}`).join(", ");
  const twice = all.length > distinct.length ? `, of which ${written(all.length - distinct.length)} are the same` : "";
  const figure = measure && figures[measure.is];
  const worked = figure === undefined ? "" : ` Their ${describeMeasure(measure!)} is ${written(figure)}.`;
  const cited = (
    rows.length > 0
      ? rows.flatMap((row) => row.citations.slice(0, 1))
      : answers.flatMap(({ result }) => result.passages)
  ).slice(0, MOST_CITED);

  // What one server lacks of a member, or ties with it, another may settle. So these two are said afresh.
  const leftOut = measure && leftOutFor(measure.field);
  const lacking = measure ? rows.filter((row) => fieldOf(row, measure.field) === undefined).length : 0;
  const isSaidAfresh = (note: string) => note.startsWith("There is a tie") || (leftOut && note.startsWith(leftOut));

  // One member settles a yes or a no, however many more there are.
  const isSettled = isWhole || (plan.isYesOrNo && rows.length > 0 && otherwise.length === 0);
  return completed({
    status: "answered",
    shape,
    plan,
    reading,
    answer: isSettled ? directAnswer(plan, rows, groups, figures) : null,
    ...(!isWhole && { partial: true }),
    claims: [{ text: `${isWhole ? "" : "At least "}${written(rows.length)} found.${worked}`, citations: cited }],
    passages: cited,
    rows: rows.slice(offset, offset + limit),
    ...(offset + limit < rows.length && { nextOffset: offset + limit }),
    ...figures,
    ...(groups && { groups }),
    notes: [
      of?.first === undefined ? `Found ${shares}${twice}.` : [],
      isJoined ? JOINED_APART : [],
      rows.length > (of?.first ?? rows.length)
        ? `There is a tie, so ${rows.length} are given, and not ${of!.first}.`
        : [],
      lacking > 0 ? `${leftOut}: ${written(lacking)}.` : [],
      plan.groupBy && !groups ? "The servers' groups cannot be added up. Ask each with --server." : [],
      ...cut.map(({ server, result }) => `Only the first ${written(result.nextOffset!)} of ${server} were taken.`),
      ...otherwise.map(({ server, result }) => `At ${server} it was read as: ${result.reading}.`),
      ...answers.map(({ server, result }) =>
        result.notes.filter((note) => !isSaidAfresh(note)).map((note) => `At ${server} alone: ${note}`),
      ),
    ].flat(),
    telemetry: { planner: telemetry.planner, returned: Math.min(limit, rows.length) },
  });
}

export function distinctRows(rows: readonly Row[]): Row[] {
  const same = new Sameness();
  for (const { entity } of rows) same.add(entity);
  return Array.from(groupBy(rows, ({ entity }) => same.of(entity.id)).values(), joinedRow);
}

function joinedRow([first, ...others]: readonly Row[]): Row {
  return others.reduce(
    (row, { entity, citations }) => ({
      entity: {
        ...row.entity,
        identifiers: { ...entity.identifiers, ...row.entity.identifiers },
        attributes: { ...entity.attributes, ...row.entity.attributes },
      },
      citations: [...row.citations, ...citations],
    }),
    first!,
  );
}

/** The first few of all are among the first few of each server. */
function ranked(rows: readonly Row[], { order, first }: Partial<Population> = {}): Row[] {
  if (!order || !("field" in order)) return rows.slice(0, first);

  const rankOf = (row: Row) => fieldOf(row, order.field);
  const sorted = rows.toSorted((left, right) => compareValues(rankOf(left), rankOf(right), order.descending ? -1 : 1));
  return sorted.filter((row, place) => !first || place < first || rankOf(row) === rankOf(sorted[first - 1]!));
}

function directAnswer(plan: Plan, rows: readonly Row[], groups: Answer["groups"], figures: Figures): string | null {
  const { shape, of, show, measure, groupBy: grouping } = plan;
  if (plan.isYesOrNo) return rows.length > 0 !== Boolean(plan.expectsNone) ? "yes" : "no";
  if (grouping) return picked(groups ?? [], grouping, measure);
  if (shape === "count") return figures[measure?.is ?? "count"]?.toString() ?? null;

  const field = show && "field" in show ? show.field : "name";
  return of?.first === 1 ? joined(rows.flatMap((row) => fieldOf(row, field) ?? [])) : null;
}

function figuresOf(rows: readonly Row[], measure: Measure | undefined): Figures {
  if (!measure) return { count: rows.length };
  const values = rows.flatMap((row) => fieldOf(row, measure.field) ?? []).map(Number);
  if (measure.is === "sum") return { count: rows.length, sum: sumOf(values) };
  return {
    count: rows.length,
    ...(values.length > 0 && { average: Number((sumOf(values) / values.length).toFixed(2)) }),
  };
}

/** Those by a member's own field are made again. Any others can only be added up, from servers that share no member. */
function groupsOf(
  { groupBy: grouping, measure }: Plan,
  rows: readonly Row[],
  apart: readonly Answered[] | undefined,
): Answer["groups"] {
  if (!grouping) return undefined;
  const { reach, field = "name", part } = grouping;
  const labelOf = (key: Value | null) => (key === null ? null : String(key).toLowerCase());
  const keyOf = (row: Row) => {
    const value = fieldOf(row, field);
    return (value !== undefined && part ? partOf(value, part) : value) ?? null;
  };

  let groups: Answer["groups"];
  if (!reach) {
    const byKey = groupBy(rows, (row) => (field === "name" ? row.entity.id : labelOf(keyOf(row))));
    groups = Array.from(byKey.values(), (own) => ({ key: keyOf(own[0]!), ...figuresOf(own, measure) }));
  } else if (apart?.length === 1) return apart[0]!.result.groups;
  // An average does not say how many values it is of.
  else if (apart && measure?.is !== "average") {
    const all = apart.flatMap(({ result }) => result.groups ?? []);
    groups = Array.from(groupBy(all, ({ key }) => labelOf(key)).values(), (own) => ({
      key: own[0]!.key,
      count: sumOf(own.map(({ count }) => count)),
      ...(measure && { sum: sumOf(own.map(({ sum = 0 }) => sum)) }),
    }));
  }
  return groups?.sort((left, right) => compareValues(left.key ?? undefined, right.key ?? undefined, 1));
}
