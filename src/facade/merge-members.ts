import { groupBy } from "../algorithms/groups.ts";
import { type Answer, completed, type Figures, type Page, type Row } from "../answer/answer.ts";
import { Sameness } from "../federation/sameness.ts";

const MOST_CITED = 5;

type Answered = { server: string; result: Answer };

const written = (figure: number): string => figure.toLocaleString("en", { maximumFractionDigits: 2 });

/** One set or count from those of several servers. An entity that two of them have is counted once. */
export function mergeMembers(answers: readonly Answered[], { offset, limit }: Page, isPartial: boolean): Answer {
  const { shape, plan, reading, telemetry } = answers[0]!.result;
  const all = answers.flatMap(({ result }) => result.rows ?? []);
  const same = new Sameness();
  for (const { entity } of all) same.add(entity);

  const rows = Array.from(groupBy(all, ({ entity }) => same.of(entity.id)).values(), joinedRow);
  const isWhole = !isPartial && answers.every(({ result }) => result.nextOffset === undefined);
  const figures = figuresOf(rows, plan.measure?.field);
  const groups = all.length === rows.length ? groupsOf(answers) : undefined;

  const figure = plan.measure ? figures[plan.measure.is] : figures.count;
  const shares = answers.map(({ server, result }) => `${written(result.count ?? 0)} at ${server}`).join(", ");
  const twice = all.length > rows.length ? `, of which ${written(all.length - rows.length)} are the same` : "";
  const cited = (
    rows.length > 0
      ? rows.flatMap((row) => row.citations.slice(0, 1))
      : answers.flatMap(({ result }) => result.passages)
  ).slice(0, MOST_CITED);
  const isRanked = plan.of?.order !== undefined && answers.length > 1;

  const said = [...new Set(answers.flatMap(({ result }) => (result.count ? (result.answer ?? []) : [])))];
  const direct = () => {
    if (plan.isYesOrNo) return rows.length > 0 !== Boolean(plan.expectsNone) ? "yes" : "no";
    return shape === "count" && !plan.groupBy ? String(figure ?? "") : said.length === 1 ? said[0] : undefined;
  };

  return completed({
    status: "answered",
    shape,
    plan,
    reading,
    answer: (isWhole && !isRanked && direct()) || null,
    claims: [
      { text: `${isWhole ? "" : "At least "}${written(rows.length)} found: ${shares}${twice}.`, citations: cited },
    ],
    passages: cited,
    rows: rows.slice(offset, offset + limit),
    ...(offset + limit < rows.length && { nextOffset: offset + limit }),
    ...figures,
    ...(groups && { groups }),
    notes: [
      `Found ${shares}${twice}.`,
      ...(isRanked ? ["Each server ranked its own."] : []),
      ...(plan.groupBy && !groups ? ["There are no groups, since some members are on several servers."] : []),
    ],
    telemetry: { planner: telemetry.planner, returned: Math.min(limit, rows.length) },
  });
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

function figuresOf(rows: readonly Row[], field: string | undefined): Figures {
  const values = rows.map(({ entity }) => entity.attributes[field ?? ""]).filter((value) => typeof value === "number");
  const sum = tidy(values.reduce((total, value) => total + value, 0));
  return { count: rows.length, ...(values.length > 0 && { sum, average: tidy(sum / values.length) }) };
}

function groupsOf(answers: readonly Answered[]): Answer["groups"] {
  const byKey = groupBy(
    answers.flatMap(({ result }) => result.groups ?? []),
    ({ key }) => JSON.stringify(key),
  );
  const groups = Array.from(byKey.values(), (own) => {
    const count = own.reduce((total, group) => total + group.count, 0);
    const totalOf = (figure: (group: Figures) => number) =>
      tidy(own.reduce((total, group) => total + figure(group), 0));
    return {
      key: own[0]!.key,
      count,
      ...(own[0]!.sum !== undefined && { sum: totalOf(({ sum = 0 }) => sum) }),
      ...(own[0]!.average !== undefined && {
        average: totalOf((group) => ((group.average ?? 0) * group.count) / count),
      }),
    };
  });
  return groups.length > 0 ? groups : undefined;
}

/** Without the last digits, which are those of binary fractions. */
const tidy = (figure: number): number => Number(figure.toPrecision(15));
