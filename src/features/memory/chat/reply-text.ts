import { headlineOf } from "../../../core/display/exactness.ts";
import { keySentenceOf } from "../../../core/display/lead-layout.ts";
import { withSharer } from "../../../core/display/title.ts";
import { EARLIER_HEADING, LEADS_HEADING } from "../../../core/display/wording.ts";
import { type Answer, citationsOf } from "../../../core/model/answer.ts";
import { TAKEN_AS } from "../../../core/model/conversation.ts";
import type { Citation } from "../../../core/model/document.ts";
import { plainText } from "../../../core/text/markup.ts";

const MAX_NAMES = 20;

/** Writes an answer as plain text, to be stored as a message of a conversation. */
export function replyTextOf(answer: Answer): string {
  const { status, takenAs } = answer;
  const lines = status === "answered" ? answerLines(answer) : [...unansweredLines(answer), ...answer.notes];
  return [takenAs && TAKEN_AS + takenAs, ...lines].filter(Boolean).join("\n");
}

/** The quotes that an answer's text rests on. For leads, these are the key sentences. */
export function replyQuotesOf(answer: Answer): Citation[] {
  return answer.status === "answered" ? citationsOf({ ...answer, passages: [] }) : answer.leads.map(keySentenceOf);
}

const dated = (text: string, citation?: Citation): string =>
  withSharer(citation?.date ? `${citation.date}: ${text}` : text, citation?.document ?? {});

function answerLines(answer: Answer): (string | null)[] {
  const { shape, claims, rows = [], earlier = [] } = answer;
  const names = shape === "set" ? rows.slice(0, MAX_NAMES).map(({ entity }) => entity.name) : [];
  return [
    headlineOf(answer),
    ...claims.map(({ text, citations }) => dated(text, citations[0])),
    names.join(", ") + (names.length > 0 && rows.length > MAX_NAMES ? ", …" : ""),
    ...earlier.map((citation) => `${EARLIER_HEADING}: ${dated(plainText(citation.quote), citation)}`),
  ];
}

function unansweredLines({ status, leads }: Answer): string[] {
  if (leads.length > 0)
    return [LEADS_HEADING, ...leads.map((lead) => dated(plainText(keySentenceOf(lead).quote), lead))];
  return status === "refused" ? ["No answer was found."] : [];
}
