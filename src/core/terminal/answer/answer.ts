import { WITHOUT_THE_LLM } from "../../answer/answer.ts";
import { headlineOf } from "../../display/exactness.ts";
import { NO_ANSWER } from "../../display/wording.ts";
import type { Answer, Claim } from "../../model/answer.ts";
import type { Citation } from "../../model/document.ts";
import type { Telemetry } from "../../model/search.ts";
import { briefQuote } from "../brief-quote.ts";
import { INDENT } from "../citation.ts";
import { renderCandidates } from "../graph/candidates.ts";
import type { Screen } from "../screen.ts";
import { placeOf, safe, safeLine, wrap } from "../text.ts";
import { directLines } from "./direct-answer.ts";
import { renderInsight } from "./insight.ts";
import { renderLeads } from "./leads.ts";
import { renderMembers } from "./members.ts";
import { renderPaths } from "./paths.ts";
import { renderEarlier, renderQuotes } from "./quotes.ts";

const ADVICE = "Try the words that a document would use.";

/** Renders an answer. `streamed` is the number of an LLM's claims that are already on the screen. */
export function renderAnswer(
  answer: Answer,
  screen: Screen,
  input: { offset?: number; limit?: number; streamed?: number } = {},
): string[] {
  if (answer.markdown !== undefined) return safe(answer.markdown).trimEnd().split("\n");

  const { plan, reading, telemetry } = answer;
  const hasQuotes = answer.status === "answered" || answer.leads.length > 0;
  const remarks = [
    ...answer.notes.filter((note) => hasQuotes && !note.startsWith(WITHOUT_THE_LLM)),
    ...answer.changed.map(
      ({ document, change }) =>
        `${placeOf(document.uri)} has been ${change} since it was read. \`clew sync\` catches up.`,
    ),
  ].flatMap((remark) =>
    wrap(safeLine(remark), screen.width - 2).map((line, place) => `${place === 0 ? screen.yellow("!") : " "} ${line}`),
  );

  const read = plan.of
    ? wrap(safeLine(`Read${telemetry.planner === "llm" ? " by the LLM" : ""} as: ${reading}`), screen.width).map(
        screen.dim,
      )
    : [];
  const whole = answer.takenAs
    ? [...wrap(safeLine(`Taken as: ${answer.takenAs}`), screen.width).map(screen.dim), ...(plan.of ? [] : [""])]
    : [];
  const head = [...whole, ...correctionLines(telemetry, screen), ...(read.length > 0 ? [...read, ""] : [])];
  const isStreamed = Boolean(input.streamed && telemetry.llm?.kept);
  const body = isStreamed
    ? [...directLines(directOf(answer), screen), ...whole, ...read]
    : [...head, ...bodyOf(answer, screen, input)];

  const lines = body.at(-1) === "" ? body.slice(0, -1) : body;
  const disputes = (answer.disputes ?? []).flatMap(({ summary, citations }) => [
    "",
    ...wrap(safeLine(`Disputed: ${summary}.`), screen.width).map(screen.yellow),
    ...citations.flatMap((citation) => briefQuote(citation, INDENT, screen)),
  ]);
  const insights = (answer.insights ?? []).slice(0, 1).flatMap((insight) => ["", ...renderInsight(insight, screen)]);
  const authors = answer.experts ? ["", screen.dim(`Written by ${answer.experts.map(safeLine).join(", ")}.`)] : [];
  return [
    ...lines,
    ...renderEarlier(answer, screen),
    ...disputes,
    ...(remarks.length > 0 ? ["", ...remarks] : []),
    ...authors,
    ...insights,
  ];
}

const directOf = (answer: Answer): string | null => (answer.shape === "unit" ? headlineOf(answer) : answer.answer);

function bodyOf(answer: Answer, screen: Screen, page: { offset?: number; limit?: number }): string[] {
  const { status, shape, notes, candidates = [] } = answer;
  if (status === "ambiguous")
    return [...wrap(safeLine(notes.join(" ")), screen.width).map(screen.bold), ...renderCandidates(candidates, screen)];
  if (status === "refused") return refusalOf(answer, screen);
  if (answer.sparql)
    return [
      ...safe(answer.sparql.query).split("\n").map(screen.dim),
      "",
      ...answer.claims.flatMap((claim) => renderWrittenClaim(claim, screen)),
    ];
  if (answer.telemetry.llm?.kept || answer.label || isOfAnEndpoint(answer.claims[0]?.citations[0]))
    return [
      ...directLines(directOf(answer), screen),
      ...answer.claims.flatMap((claim) => renderWrittenClaim(claim, screen)),
    ];

  // "Are they all paid?" looks for exceptions, and an empty list of those would show nothing.
  if (answer.plan.expectsNone && answer.count === 0 && !answer.partial)
    return [...directLines(headlineOf(answer), screen), ...renderWrittenClaim(answer.claims[0]!, screen)];

  if (shape === "path") return renderPaths(answer, screen);
  if (shape === "set" || shape === "count") return renderMembers(answer, screen, page);
  return [...directLines(directOf(answer), screen), ...renderQuotes(answer, screen)];
}

/**
 * Whether a citation is from a SPARQL endpoint. Such a quote is a line of N-Triples, so its claim is shown above it.
 */
const isOfAnEndpoint = (citation?: Citation): boolean => citation?.external === true && citation.quote.startsWith("<");

/** Renders a claim that an LLM wrote, above the quotes that support it. A quote in its place is shown whole. */
export function renderWrittenClaim({ text, citations, isQuote }: Claim, screen: Screen): string[] {
  if (isQuote) return [...briefQuote(citations[0]!, INDENT, screen, "", Number.POSITIVE_INFINITY), ""];
  return [
    ...wrap(safeLine(text), screen.width),
    ...citations.flatMap((citation) => briefQuote(citation, INDENT, screen)),
    "",
  ];
}

export function correctionLines({ corrections = {} }: Partial<Telemetry>, screen: Screen): string[] {
  const readings = Object.entries(corrections).map(([written, meant]) => `"${written}" as "${meant}"`);
  return readings.length > 0 ? [screen.dim(`Read ${readings.join(", ")}.`), ""] : [];
}

export function nothingToSearch(): string[] {
  return [
    "There are no documents here to search.",
    "Add some with `clew add FOLDER`, or check the scope against `clew status`.",
  ];
}

/** Renders the leads, or else says that nothing was found and why. */
function refusalOf({ leads, notes, telemetry }: Answer, screen: Screen): string[] {
  if (leads.length > 0) return renderLeads(leads, screen);
  if (telemetry.unitsInScope === 0) return nothingToSearch();

  const reasons = notes.filter((note) => !note.startsWith(WITHOUT_THE_LLM));
  return [
    screen.bold(NO_ANSWER),
    ...(reasons.length > 0 ? reasons : [ADVICE]).flatMap((note) => wrap(safeLine(note), screen.width)),
  ];
}
