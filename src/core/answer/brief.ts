import { describeTotals } from "../display/amounts.ts";
import { groupLabel } from "../display/exactness.ts";
import { withSharer } from "../display/title.ts";
import { bareCitation, type Citation, isShared } from "../model/document.ts";
import type { Plan } from "../model/plan.ts";
import { checkQuestion } from "../model/question.ts";
import { ownThenShared, withoutShared } from "../search/ranking/shared-passages.ts";
import { singleSpaced } from "../text/markup.ts";
import { tokenCount } from "../text/token-count.ts";
import type { AnswerContext, AskRequest, Finding } from "./answer.ts";
import { fitSources } from "./material/fit-sources.ts";
import { gatherPassages, passageCountFor } from "./material/gather-passages.ts";
import { describeReading, explainMissingPlan, planAndExecute } from "./plan-and-execute.ts";
import { type CitedFact, factsOf, factsOfEdges, isWithin, withinBudget } from "./prompt-sources.ts";
import { withVerifiedQuotes } from "./verify.ts";

/** A shared passage is included only if it is among this many of the best. */
const TOP_PASSAGES = 6;

/** The largest shares of the budget for the computed result at the top, and for the quotes of the graph's facts. */
const SHARES = { heading: 0.7, facts: 0.35 };

/** The context that a user's own model needs to answer a question. */
export interface Briefing {
  /** The facts and the numbered passages, ready for a prompt. */
  text: string;
  /** `[1]` in the text is the first of these. */
  citations: Citation[];
  /** An upper estimate of the text's tokens, which is within the budget. */
  tokens: number;
  plan: Plan;
}

/** Gathers the plan's result, the facts and the passages for a question, best first, within a budget of tokens. */
export function brief(request: AskRequest, budget: number, context: AnswerContext): Promise<Briefing> {
  const asked = { ...request, text: checkQuestion(request.text) };
  return withVerifiedQuotes(
    request.view,
    context.store,
    () => gather(asked, budget, context),
    ({ citations }) => citations,
  );
}

async function gather(request: AskRequest, budget: number, context: AnswerContext): Promise<Briefing> {
  // Results and facts come only from the store's own documents. What other people shared is only quoted.
  const ownView = await withoutShared(request.view, context.store);
  const view = ownView ?? request.view;
  const { plan, finding, routing, ontology } = await planAndExecute({ ...request, view }, context);
  const isSettled = finding?.status === "answered";

  const count = passageCountFor(budget);
  const own = await bestPassages({ ...request, view }, count, context);
  const shared = ownView ? (await bestPassages(request, count, context)).slice(0, TOP_PASSAGES).filter(isShared) : [];
  const passages = [...ownThenShared(own, shared, TOP_PASSAGES), ...own];

  const facts = [...factsOfEdges(finding ?? {}), ...(await factsOf(routing.anchors, view, context))];
  const proofs = isSettled ? [...finding.claims!, ...(finding.rows ?? [])].flatMap((each) => each.citations) : [];
  const factsRoom = withinBudget(
    facts.map(({ citation }) => citation),
    budget * SHARES.facts,
    asSource,
  );

  const lines = finding
    ? describeFinding(finding, describeReading(plan, { routing, ontology }))
    : routing.wanted && !routing.isOfNotes
      ? explainMissingPlan(routing, routing.wanted.shape).notes!
      : [];
  const heading = linesWithin(lines, budget * SHARES.heading);
  const leads = (finding?.leads ?? []).map(bareCitation);
  const ordered = [...proofs, ...leads, ...passages.slice(0, isSettled ? 0 : 2), ...factsRoom, ...passages];
  const room = {
    budget: budget - tokenCount(heading.join("\n")) - 1,
    asText: (citation: Citation, number: number) => asSource(citation, number, facts),
  };
  const citations = await fitSources(ordered, room, request.view, context.store);

  if (citations.length === 0 && ordered.length > 0)
    context.onNotice?.({ code: "small-budget", message: `No passage fits in ${budget} tokens. Raise the budget.` });
  const whole = [heading.join("\n"), ...citations.map((citation, place) => asSource(citation, place + 1, facts))]
    .filter(Boolean)
    .join("\n\n");
  return { text: whole, citations, tokens: tokenCount(whole), plan };
}

async function bestPassages({ text, view }: AskRequest, count: number, context: AnswerContext): Promise<Citation[]> {
  return (await gatherPassages({ text, view, count, rerank: true }, context)).passages;
}

/**
 * Formats a numbered source. Each line of the quote starts with `>`, so nothing in a document can pass for a heading or
 * another source.
 */
function asSource(citation: Citation, number: number, facts: readonly CitedFact[] = []): string {
  const { document, headings = [], line, date, quote } = citation;
  const place = singleSpaced(
    `${[withSharer(document.title, document), ...headings].filter(Boolean).join(" › ")} (${document.key}${line ? `, line ${line}` : ""}${date ? `, dated ${date}` : ""})`,
  );
  const stated = new Set(
    facts
      .filter((fact) => isWithin(fact.citation, citation))
      .map(({ statement }) => `Fact: ${singleSpaced(statement)}`),
  );
  return [
    `[${number}] ${place}`,
    ...quote.split(/\r\n|[\n\r\u2028\u2029]/).map((each) => `> ${each}`.trimEnd()),
    ...stated,
  ].join("\n");
}

/** The plan's result as lines of text. The count is stated, since a model that sees only some rows would miscount. */
function describeFinding(
  { status, shape, answer, claims, groups = [], rows = [], notes = [], candidates = [], atLeast, uncertain }: Finding,
  reading: string,
): string[] {
  const isCounted = status === "answered" && (shape === "count" || shape === "set");
  const basis = atLeast || uncertain ? "facts that may be incomplete" : isCounted ? "all the records" : "the facts";
  return [
    ...(isCounted
      ? [`Worked out from ${basis} (${reading}): ${claims![0]!.text}`]
      : answer
        ? [`Worked out from ${basis} (${reading}): ${answer}`]
        : []),
    ...notes,
    ...candidates.map(({ name, identifiers }) => `- ${[name, ...Object.values(identifiers)].join(", ")}`),
    ...groups.map((group) => {
      const measures = (["sum", "average"] as const).flatMap((measure) => {
        const figure = describeTotals(group, measure, String);
        return figure === undefined ? [] : `${measure} ${figure}`;
      });
      return `- ${groupLabel(group.key, { atLeast, uncertain })}: ${[`count ${group.count}`, ...measures].join(", ")}`;
    }),
    ...(shape === "set" ? rows.map(({ entity }) => `- ${entity.name}`) : []),
  ].map(singleSpaced);
}

function linesWithin(lines: readonly string[], budget: number): string[] {
  const more = (count: number) => `… and ${count} more`;
  let room = budget - tokenCount(more(lines.length));
  const count = lines.findIndex((line) => {
    room -= tokenCount(line) + 1;
    return room < 0;
  });
  return count < 0 ? [...lines] : count === 0 ? [] : [...lines.slice(0, count), more(lines.length - count)];
}
