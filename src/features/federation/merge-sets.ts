import { groupBy } from "../../core/algorithms/groups.ts";
import { completed, type Page } from "../../core/answer/answer.ts";
import { describeMeasure, formatValue } from "../../core/answer/parse/describe-plan.ts";
import { TOTALLED_APART } from "../../core/answer/shapes/set-and-count.ts";
import { describeTotals, type Figures, totalsOf } from "../../core/display/amounts.ts";
import { describeCount } from "../../core/display/exactness.ts";
import {
  currenciesAmong,
  joinAttributes,
  needsCurrency,
  rankedApartCaveat,
  splitByCurrency,
  unclearCurrencyCaveat,
} from "../../core/graph/amounts.ts";
import { aggregate, amountOf, directAnswer, groupOf, topRanked } from "../../core/graph/executor/aggregates.ts";
import { leftOutCaveat, tieCaveat } from "../../core/graph/executor/caveats.ts";
import { fieldValue, type WithFields } from "../../core/graph/executor/member.ts";
import { byKey, paginate, sumOf } from "../../core/graph/executor/values.ts";
import type { Answer, Caveat, Row } from "../../core/model/answer.ts";
import { type Condition, type EntitySet, figuresIn, type Plan } from "../../core/model/plan.ts";
import { joinsFacts } from "./divisible.ts";
import { exactnessOf, type ServerAnswer } from "./exactness.ts";
import { SameAsIndex } from "./same-as-index.ts";

const MAX_CITED = 5;

export const NO_CROSS_SERVER_JOINS =
  "Each server used its own facts alone, so what takes facts from several is missed.";

const asMember = ({ entity }: Row): WithFields => ({ node: entity });

/**
 * Merges several servers' sets or counts into one. An entity that two servers have is counted once. `isShort` says that
 * some server gave no figure, and `isOpen` that one found none in prose, where it may have missed some.
 */
export function mergeSets(answers: readonly ServerAnswer[], page: Page, isShort: boolean, isOpen = false): Answer {
  const { shape, plan, reading, telemetry } = answers[0]!.result;
  const { measure, of } = plan;
  const all = answers.flatMap(({ result }) => result.rows ?? []);
  const distinct = distinctRows(all);
  const { kept: rows, ...ranking } = ranked(distinct, of);
  const members = rows.map(asMember);

  const unclear = unclearCurrencies(of?.where ?? [], distinct.map(asMember));
  if (unclear.length > 0)
    return completed({
      status: "refused",
      shape,
      plan,
      reading,
      notes: unclear.map(({ note }) => note),
      caveats: unclear,
    });

  const cut = answers.filter(({ result }) => result.nextOffset !== undefined);
  const otherwise = answers.filter(({ result }) => result.reading !== reading);
  const isJoined = joinsFacts(plan);
  const isWhole = !isShort && !isJoined && cut.length + otherwise.length === 0;

  const figures = aggregate(members, measure);
  const groups = groupsOf(plan, members, all.length === distinct.length ? answers : undefined);
  const shares = answers.map(({ server, result }) => `${formatValue(result.count ?? 0)} at ${server}`).join(", ");
  const twice =
    all.length > distinct.length ? `, of which ${formatValue(all.length - distinct.length)} are the same` : "";
  const figure = measure && describeTotals(figures, measure.is, formatValue);
  const worked = figure === undefined ? "" : ` Their ${describeMeasure(measure!)} is ${figure}.`;
  const cited = (
    rows.length > 0
      ? rows.flatMap((row) => row.citations.slice(0, 1))
      : answers.flatMap(({ result }) => result.passages)
  ).slice(0, MAX_CITED);

  const caveats = caveatsOf(plan, members, ranking);
  const exactness = exactnessOf(answers, members, isWhole && !isOpen);

  // One member is enough to answer a yes-or-no question, even if some servers are missing.
  const isSettled = isWhole || (plan.isYesOrNo && rows.length > 0 && otherwise.length === 0);
  return completed({
    status: "answered",
    shape,
    plan,
    reading,
    answer: isSettled ? directAnswer(plan, members, groups) : null,
    ...(!isWhole && { partial: true }),
    ...exactness,
    claims: [{ text: `${describeCount({ ...figures, ...exactness })}.${worked}`, citations: cited }],
    passages: cited,
    ...paginate(rows, page),
    ...figures,
    ...(groups && { groups }),
    notes: [
      of?.first === undefined ? `Found ${shares}${twice}.` : [],
      figures.totals ? TOTALLED_APART : [],
      isJoined ? NO_CROSS_SERVER_JOINS : [],
      caveats.map(({ note }) => note),
      plan.groupBy && !groups ? "The servers' groups cannot be added up. Ask each with --server." : [],
      ...cut.map(({ server, result }) => `Only the first ${formatValue(result.nextOffset!)} of ${server} were taken.`),
      ...otherwise.map(({ server, result }) => `At ${server} it was read as: ${result.reading}.`),
      ...answers.map(({ server, result }) => ownNotes(result, plan).map((note) => `At ${server} alone: ${note}`)),
    ].flat(),
    ...(caveats.length > 0 && { caveats }),
    telemetry: { planner: telemetry.planner, returned: Math.min(page.limit, rows.length) },
  });
}

export function distinctRows(rows: readonly Row[]): Row[] {
  const same = new SameAsIndex();
  for (const { entity } of rows) same.add(entity);
  return Array.from(groupBy(rows, ({ entity }) => same.of(entity.id)).values(), joinedRow);
}

function joinedRow([first, ...others]: readonly Row[]): Row {
  return others.reduce(
    (row, { entity, citations }) => ({
      entity: {
        ...row.entity,
        identifiers: { ...entity.identifiers, ...row.entity.identifiers },
        ...joinAttributes([row.entity, entity]),
      },
      citations: [...row.citations, ...citations],
    }),
    first!,
  );
}

/** Ranks the merged rows again. That is exact, because the overall top N are among each server's top N. */
function ranked(
  rows: readonly Row[],
  { order, first }: Partial<EntitySet> = {},
): { kept: Row[]; isTied?: boolean; splitBy?: string } {
  if (!order || !("field" in order)) return { kept: rows.slice(0, first) };
  const { kept, isTied, isSplit } = topRanked(
    rows,
    (row) => amountOf(asMember(row), order.field),
    order.descending,
    first,
  );
  return isSplit ? { kept, splitBy: order.field } : { kept, isTied };
}

/**
 * Finds amounts in the question that have no currency. Each server may hold only one currency and assume it, while the
 * merged rows have several.
 */
function unclearCurrencies(where: readonly Condition[], members: readonly WithFields[]): Caveat[] {
  return where.flatMap((condition) => {
    if ("anyOf" in condition) return unclearCurrencies(condition.anyOf, members).slice(0, 1);
    if (!("field" in condition) || condition.currency || !needsCurrency(figuresIn(condition))) return [];
    const held = currenciesAmong(members, condition.field);
    return held.length > 1 ? [unclearCurrencyCaveat(condition.field, held)] : [];
  });
}

function caveatsOf(
  { of, measure }: Plan,
  members: readonly WithFields[],
  { isTied, splitBy }: { isTied?: boolean; splitBy?: string },
): Caveat[] {
  const lacking = measure ? members.filter((member) => fieldValue(member, measure.field) === undefined) : [];
  return [
    ...(isTied ? [tieCaveat(members.length, of!.first!)] : []),
    ...(splitBy ? [rankedApartCaveat(splitBy)] : []),
    ...(measure && lacking.length > 0 ? [leftOutCaveat(measure.field, formatValue(lacking.length))] : []),
  ];
}

/**
 * A server's notes, without those on ties and missing values. Another server may settle those, so `caveatsOf` works
 * them out again.
 */
function ownNotes({ notes, caveats = [] }: Answer, { of, measure }: Plan): string[] {
  const settled = caveats.filter(({ code, field }) =>
    code === "tie" ? of?.first !== undefined : code === "left-out" && field === measure?.field,
  );
  return notes.filter((note) => note !== TOTALLED_APART && !settled.some((caveat) => caveat.note === note));
}

/**
 * Groups by a member's own field are computed again. Other groups can only be added up, and only if no member is on two
 * servers.
 */
function groupsOf(
  { groupBy: grouping, measure }: Plan,
  members: readonly WithFields[],
  apart: readonly ServerAnswer[] | undefined,
): Answer["groups"] {
  if (!grouping) return undefined;
  if (!grouping.reach) {
    const isSplit = currenciesAmong(members, grouping.field ?? "name").length > 1;
    const groups = groupBy(members, (member) => groupOf(member, grouping, isSplit)?.label).values();
    const keyOf = (member: WithFields) => groupOf(member, grouping, isSplit)?.key ?? null;
    return Array.from(groups, (own) => ({ key: keyOf(own[0]!), ...aggregate(own, measure) })).sort(byKey);
  }
  if (apart?.length === 1) return apart[0]!.result.groups;
  // Averages cannot be combined, because a group does not say how many values its average covers.
  if (!apart || measure?.is === "average") return undefined;

  const all = apart.flatMap(({ result }) => result.groups ?? []);
  return Array.from(groupBy(all, ({ key }) => (key === null ? null : String(key).toLowerCase())).values(), (own) => ({
    key: own[0]!.key,
    count: sumOf(own.map(({ count }) => count)),
    ...(measure && addSums(own)),
  })).sort(byKey);
}

function addSums(parts: readonly Figures[]): Omit<Figures, "count"> {
  const totals = splitByCurrency(parts.flatMap(totalsOf), ({ sum, currency }) => ({ value: sum, currency })).map(
    ([currency, own]) => ({
      currency,
      count: sumOf(own.map(({ count }) => count)),
      sum: sumOf(own.map(({ sum = 0 }) => sum)),
    }),
  );
  const [{ sum, currency }] = totals as [(typeof totals)[number]];
  return totals.length > 1 ? { totals } : { sum, ...(currency && { currency }) };
}
