import { withSharer } from "../../display/title.ts";
import type { ResearchStep } from "../../model/answer.ts";
import type { Citation } from "../../model/document.ts";
import type { Llm } from "../../model/models.ts";
import { JsonSchema } from "../../models/llm/json-schema.ts";
import { UnusableReply } from "../../models/llm/outage.ts";
import { withoutHidden } from "../../text/hidden.ts";
import { tokenCount } from "../../text/token-count.ts";
import type { AnswerContext, AskRequest } from "../answer.ts";
import { fitSources } from "../material/fit-sources.ts";
import { withinBudget } from "../prompt-sources.ts";
import { learnContextSize, roomFor } from "./context-size.ts";
import { LOOK_AGAIN_RULES } from "./instructions.ts";
import { MAX_WANTS } from "./look-again.ts";
import { streamObjects } from "./stream-objects.ts";

const REPLY_TOKENS_PER_CLAIM = 150;

/** What the LLM asked for gets at most this share of the budget, so that what it had is not all pushed out. */
const FRESH_SHARE = 0.5;

/** How many requests may be made, each with less, until one fits the model's context. */
const MAX_ATTEMPTS = 5;

/** Fewer tokens of sources than this fill no context, and so do not explain a broken reply. */
const MIN_TOKENS_TO_HALVE = 2000;

export interface ClaimsRequest {
  instructions: string;
  maxClaims: number;
  /** What was found since the last request, which is given room first. */
  fresh: readonly Citation[];
  material: readonly Citation[];
  /** What has been looked for so far. Absent if the LLM may not ask for more. */
  tried?: readonly ResearchStep[];
}

/**
 * Sends an LLM as much of the material as fits, and yields each object of its reply with the sources that were sent. If
 * the server finds the request too long, or the reply breaks off, it is sent again with less.
 */
export async function* requestClaims(
  llm: Llm,
  { maxClaims, fresh, material, tried, ...asked }: ClaimsRequest,
  request: AskRequest,
  context: AnswerContext,
): AsyncIterable<{ written: Record<string, unknown>; sources: Citation[] }> {
  const instructions = tried ? `${asked.instructions}\n\n${LOOK_AGAIN_RULES}` : asked.instructions;
  const schema = schemaOf(maxClaims, tried !== undefined);
  const rest = { ...(tried?.length && { tried: tried.map(({ subject }) => subject) }), question: request.text };
  const prompt = tokenCount(instructions + JSON.stringify(rest));

  let { budget } = context;
  let mayHalve = true;

  for (let attempt = 1; ; attempt++) {
    const room = roomFor(llm, { prompt, reply: maxClaims * REPLY_TOKENS_PER_CLAIM }, budget);
    const ordered = [...withinBudget(fresh, room.sources * FRESH_SHARE, asText), ...material];
    const sources = await fitSources(ordered, { budget: room.sources, asText }, request.view, context.store);
    if (sources.length === 0) return;

    const listed = sources.map((citation, place) => asSource(citation, place + 1));
    const input = JSON.stringify({ sources: listed, ...rest });
    const sent = { prompt, reply: room.reply, sources: tokenCount(JSON.stringify(listed)) };
    const mayHaveFilledContext = mayHalve && sent.sources > MIN_TOKENS_TO_HALVE;
    let isUsable = false;

    try {
      for await (const written of streamObjects(llm, { instructions, input, schema, maxTokens: room.reply }, context)) {
        isUsable ||= "text" in written || "claims" in written || "missing" in written;
        yield { written, sources };
      }
      if (isUsable || !mayHaveFilledContext) return;
    } catch (error) {
      // Claims that have been yielded may be on the screen, and stand though the rest of the reply is broken.
      if (isUsable && error instanceof UnusableReply) return;
      if (isUsable) throw error;
      if (attempt < MAX_ATTEMPTS && learnContextSize(llm, error, sent)) continue;
      if (!(error instanceof UnusableReply && mayHaveFilledContext)) throw error;
    }

    // A request that only just fits leaves no room for the reply, which then breaks off with no complaint.
    [budget, mayHalve] = [Math.floor(sent.sources / 2), false];
  }
}

/**
 * The schema puts what is missing first, so that no claim is shown that a later round would withdraw. It puts the
 * quotes before the claim, so that the LLM writes the claim from them. Every text is bounded, because a small model may
 * never end one. A quote that is cut short is widened to its sentence later.
 */
function schemaOf(maxClaims: number, mayAskForMore: boolean): object {
  const { object, list, shortText, number } = JsonSchema;
  return object({
    ...(mayAskForMore && { missing: list(MAX_WANTS, { search: shortText(100), read: number }) }),
    claims: list(maxClaims, { quotes: list(3, { source: number, quote: shortText(200) }), text: shortText(400) }),
    answer: shortText(200),
  });
}

function asSource({ document, headings = [], date, quote }: Citation, source: number): object {
  return {
    source,
    title: [withSharer(document.title, document), ...headings].join(" › "),
    date,
    text: withoutHidden(quote),
  };
}

const asText = (citation: Citation, source: number): string => JSON.stringify(asSource(citation, source));
