import type { Answer, Claim, Row } from "../model/answer.ts";
import { distinctCitations } from "../model/document.ts";
import { describeTotals, shownAttributes } from "./amounts.ts";
import { describeCount, groupLabel, headlineOf } from "./exactness.ts";
import { inLine, placeOf, quoted, quotedLead, quotedStep, table } from "./quote-markdown.ts";
import { stepsOf } from "./steps.ts";
import { describeStep, EARLIER_HEADING, LEADS_HEADING, NO_ANSWER } from "./wording.ts";

const MAX_QUOTES = 8;

/** A claim that an LLM wrote, above the quotes that support it. */
export const writtenClaim = ({ text, citations, isQuote }: Claim): string =>
  [...(isQuote ? [] : [inLine(text)]), ...citations.map(quoted)].join("\n\n");

/** An answer as paragraphs of Markdown. `isStreamed` says that an LLM's claims have been sent already. */
export function paragraphsOf(answer: Answer, isStreamed = false): string[] {
  const remarks = [
    ...(answer.takenAs ? [`Taken as: ${answer.takenAs}`] : []),
    ...(answer.plan.of ? [`Read as: ${answer.reading}`] : []),
    ...(answer.steps ?? []).map(describeStep),
    ...answer.notes,
    ...answer.changed.map(({ document, change }) => `${document.key} has been ${change} since it was read.`),
  ];
  const headline = headlineOf(answer);
  const direct = headline === null ? [] : [`**${inLine(headline).trim()}**`];
  const body = isStreamed && answer.telemetry.llm?.kept ? [] : bodyOf(answer);
  const disputes = (answer.disputes ?? []).flatMap(({ summary, citations }) => [
    `**Disputed:** ${inLine(summary)}.`,
    ...citations.map(quoted),
  ]);
  const earlier = answer.earlier?.length ? [`${EARLIER_HEADING}:\n\n${answer.earlier.map(quoted).join("\n\n")}`] : [];
  return [...direct, ...body, ...earlier, ...disputes, ...remarks.map((remark) => `*${inLine(remark).trim()}*`)];
}

/** An answer as a Markdown document, with its question as the title. */
export function markdownOf(question: string, answer: Answer): string {
  return `${[`# ${inLine(question).trim()}`, ...paragraphsOf(answer)].join("\n\n")}\n`;
}

function bodyOf(answer: Answer): string[] {
  const { status, shape, claims, leads, candidates = [] } = answer;
  if (status === "ambiguous") {
    const lines = candidates.map(({ name, type, identifiers, citation }) => {
      const details = [type, ...Object.values(identifiers)].map(inLine).join(", ");
      return `- ${inLine(name)} (${details})${citation ? `, in ${placeOf(citation)}` : ""}`;
    });
    return ["Which one do you mean?", lines.join("\n")];
  }

  if (status === "refused") return leads.length > 0 ? [`**${LEADS_HEADING}**`, ...leads.map(quotedLead)] : [NO_ANSWER];

  if (answer.telemetry.llm?.kept) return claims.map(writtenClaim);
  if (shape === "set" || shape === "count") return membersOf(answer);
  if (shape === "path") return [...pathsOf(answer), ...quotesOf(claims)];
  return stepsOf(claims).flatMap((step) => [...(step.via ? [`By way of ${inLine(step.via)}:`] : []), quotedStep(step)]);
}

const quotesOf = (claims: readonly Claim[]): string[] =>
  distinctCitations(claims.flatMap((claim) => claim.citations))
    .slice(0, MAX_QUOTES)
    .map(quoted);

function pathsOf({ paths = [], nodes = [], edges = [] }: Answer): string[] {
  const names = new Map(nodes.map(({ id, name }) => [id, inLine(name)]));
  const lines = paths.slice(0, MAX_QUOTES).map((path) => {
    const steps = path.edges.map((id, index) => {
      const { source, type } = edges.find((edge) => edge.id === id)!;
      return `${source === path.nodes[index] ? `*${type}* →` : `← *${type}*`} ${names.get(path.nodes[index + 1]!)}`;
    });
    return `- ${[names.get(path.nodes[0]!), ...steps].join(" ")}`;
  });
  return lines.length > 0 ? [lines.join("\n")] : [];
}

function membersOf(answer: Answer): string[] {
  const { rows = [], groups, count = 0, plan, claims, partial } = answer;
  if (plan.expectsNone && count === 0 && !partial) return [inLine(claims[0]!.text), ...quotesOf(claims)];

  const total = describeCount(answer);
  if (groups) {
    const figures = ["count" as const, ...(plan.measure ? [plan.measure.is] : [])];
    const cells = groups.map((group) =>
      [
        groupLabel(group.key, answer),
        ...figures.map((figure) => (figure === "count" ? group.count : describeTotals(group, figure, String))),
      ].map(inLine),
    );
    return [table(["group", ...figures], cells), `${total}.`];
  }

  const fieldsOf = ({ entity }: Row) => ({ ...entity.identifiers, ...shownAttributes(entity) });
  const differing = (row: Row) => Object.entries(fieldsOf(row)).filter(([, value]) => value !== row.entity.name);
  const fields = [...new Set(rows.flatMap((row) => differing(row).map(([field]) => field)))];
  const cells = rows.map((row) => [
    ...[row.entity.name, ...fields.map((field) => fieldsOf(row)[field])].map(inLine),
    row.citations[0] ? placeOf(row.citations[0]) : "",
  ]);
  return [
    ...(rows.length > 0 ? [table(["name", ...fields.map(inLine), "source"], cells)] : []),
    `${total}${rows.length < count ? `, of which these are the first ${rows.length}` : ""}.`,
  ];
}
