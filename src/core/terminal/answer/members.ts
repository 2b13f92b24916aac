import type { Figures } from "../../display/amounts.ts";
import { describeTotals } from "../../display/amounts.ts";
import { describeCount, groupLabel, headlineOf } from "../../display/exactness.ts";
import type { Answer } from "../../model/answer.ts";
import { briefQuote } from "../brief-quote.ts";
import { rowLines } from "../graph/selection.ts";
import type { Screen } from "../screen.ts";
import { safeLine, table } from "../text.ts";
import { directLines } from "./direct-answer.ts";

export const MAX_SET_ROWS = 50;
const MAX_COUNT_ROWS = 8;

/** Renders the members of a set or a count. A count shows only a few, and a set shows a screenful. */
export function renderMembers(
  answer: Answer,
  screen: Screen,
  { offset = 0, limit }: { offset?: number; limit?: number },
): string[] {
  const { shape, rows = [], groups, count = 0, plan } = answer;
  const measure = plan.measure?.is;
  const figureOf = (figures: Partial<Figures>) =>
    safeLine(
      (measure ? describeTotals({ count, ...figures }, measure) : figures.count?.toLocaleString("en")) ?? "none",
    );
  const [direct, total] = [headlineOf(answer), describeCount(answer)];
  const whole = answer.atLeast || answer.uncertain ? "these" : "all";

  if (groups) {
    const cells = groups.map((group) => [
      safeLine(groupLabel(group.key, answer)),
      ...(measure ? [String(group.count)] : []),
      figureOf(group),
    ]);
    const [head = "", ...lines] = table([["", "count", ...(measure ? [measure] : [])], ...cells]);
    return [
      ...directLines(direct, screen),
      screen.dim(head),
      ...lines,
      "",
      screen.bold(measure ? `${total}; the ${measure} of ${whole} is ${figureOf(answer)}` : total),
    ];
  }

  const shown = rows.slice(0, limit ?? (shape === "count" ? MAX_COUNT_ROWS : MAX_SET_ROWS));
  const next = offset + shown.length;
  const hint =
    shape === "count" && limit === undefined
      ? `${screen.more ?? "--shape set"} lists them`
      : `${screen.more ?? `--offset ${next}`} shows more`;
  const more = next < count ? `. These are ${offset + 1} to ${next}; ${hint}.` : "";
  if (count === 0 && direct === total) return directLines(direct, screen);

  const stated = answer.claims
    .slice(1)
    .flatMap((claim) => ["", ...claim.citations.flatMap((citation) => briefQuote(citation, "", screen))]);
  return [
    ...directLines(direct, screen),
    ...(shown.length > 0 ? [...rowLines(shown, screen), ""] : []),
    screen.bold(total) +
      screen.dim(offset >= count && offset > 0 ? `, and --offset ${offset} is past the last.` : more),
    ...stated,
  ];
}
