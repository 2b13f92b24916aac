import type { Claim } from "../../model/answer.ts";
import { type Citation, isConverted, spanLabel } from "../../model/document.ts";
import { cite } from "../../store/citation.ts";
import { plainText } from "../../text/markup.ts";
import { withoutNoteMarks } from "../../text/note-marks.ts";
import type { Finding } from "../answer.ts";
import { lengthOf, MAX_QUOTED_CHARACTERS } from "../quote-limit.ts";
import type { SettledComparison } from "./comparison/comparison.ts";
import { clip, spansOf } from "./quotes/choose-quoted.ts";
import type { Excerpt } from "./quotes/excerpt.ts";
import type { Evidence } from "./select-evidence.ts";
import { directAnswerOf } from "./spans/direct-answer.ts";

/**
 * Turns confirmed evidence into claims, in the order of the hops, with a direct answer if the reader is sure of one.
 */
export function answerOf(evidence: Evidence, excerpt: Excerpt): Pick<Finding, "answer" | "claims"> {
  const { question, candidate, key, quoted, reading, logit } = evidence;

  // A table's row gets no direct answer, since the reader cannot tell which column a cell is in.
  const isInTable = key.kind === "row" || /<\/?t[dhr][\s>]/i.test(key.written);
  const direct = isInTable ? undefined : reading && directAnswerOf(question, candidate, reading, logit);

  const steps = candidate.steps.map(({ from: { unit }, statements }) =>
    spansOf(statements).map(({ start, end }) => cite(unit, { start: start - unit.start, end: end - unit.start })),
  );
  const room = Math.max(MAX_QUOTED_CHARACTERS - lengthOf(steps.flat()), MAX_QUOTED_CHARACTERS / 4);
  const spans = quoted.length === 1 ? [clip(key, room, direct)] : spansOf(quoted);
  const last = spans.map((span) => excerpt.cite(span));

  const lastClaims = key.table
    ? [{ text: key.text, citations: [excerpt.citeHeader(key.table.header, last[0]!), ...last] }]
    : last.map(claimOf);
  const claims = [...steps.map((citations) => citations.map(claimOf)), lastClaims].flatMap(([first, ...rest], hop) => [
    byWayOf(candidate.steps[hop - 1]?.bridge?.name, first!),
    ...rest,
  ]);

  const isQuoted = direct && spans.some(({ start, end }) => start <= direct.start && direct.end <= end);
  if (!isQuoted) return { answer: null, claims };
  return { answer: isConverted(key.passage.unit) ? withoutNoteMarks(direct.text, excerpt.text) : direct.text, claims };
}

/** Quotes the sentence that each operand's value was read from. */
export function claimsOfComparison({ grounds }: SettledComparison): Claim[] {
  const claims = grounds.map(({ passage, start, end, via }) => {
    const sentences = passage.sentences.filter((sentence) => sentence.start < end && sentence.end > start);
    return byWayOf(
      via,
      claimOf(cite(passage.unit, { start: sentences[0]?.start ?? start, end: sentences.at(-1)?.end ?? end })),
    );
  });
  return [...new Map(claims.map((claim) => [spanLabel(claim.citations[0]!), claim])).values()];
}

const claimOf = (citation: Citation): Claim => ({ text: plainText(citation.quote), citations: [citation] });

const byWayOf = (via: string | undefined, claim: Claim): Claim => (via ? { ...claim, via } : claim);
