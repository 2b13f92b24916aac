import type { Claim, ResearchStep } from "../../model/answer.ts";
import type { Citation } from "../../model/document.ts";
import type { Llm } from "../../model/models.ts";
import type { ViewRequest } from "../../model/scope.ts";
import { isLlmOutage } from "../../models/llm/outage.ts";
import type { AnswerContext, AskRequest } from "../answer.ts";
import { isWithin } from "../prompt-sources.ts";
import { checkClaim } from "./check-claim.ts";
import { Research, type Want, wantsIn } from "./look-again.ts";
import { textIn } from "./reply-json.ts";
import { type ClaimsRequest, requestClaims } from "./request-claims.ts";

/** The LLM may ask for more after each request but the last. */
const MAX_ROUNDS = 3;

/** What an LLM wrote, after each claim has been checked against its quotes. */
export interface Draft {
  claims: Claim[];
  dropped: number;
  /** The direct answer, which is not checked yet. */
  answer: string;
  steps: ResearchStep[];
}

interface DraftRequest extends Pick<ClaimsRequest, "instructions" | "maxClaims" | "material"> {
  /** Where to look for what the LLM says is missing. Without it, the LLM is asked once. */
  searchIn?: ViewRequest;
  /** Given the claims so far, whenever one in the LLM's words is added and no later round can withdraw them. */
  onClaims(claims: readonly Claim[]): void;
}

/** One request's outcome. It is filled as the reply streams in, so it shows how far a failed request got. */
interface Round {
  draft: Draft;
  wants: Want[];
  sent: Citation[];
}

/** Has an LLM write claims, and looks for what it says is missing, for a few rounds. */
export async function writeDraft(
  llm: Llm,
  asked: DraftRequest,
  request: AskRequest,
  context: AnswerContext,
): Promise<Draft> {
  const research = asked.searchIn && new Research(asked.searchIn, context, request.onStep);
  let { material } = asked;
  let fresh: Citation[] = [];
  let roundsLeft = research ? MAX_ROUNDS : 1;
  /** The last round that had claims. It stands if a later round has none, or if the LLM fails in one. */
  let fallback: Draft | undefined;

  while (true) {
    const draft: Draft = { claims: [], dropped: 0, answer: "", steps: research?.steps ?? [] };
    const round: Round = { draft, wants: [], sent: [] };
    const tried = --roundsLeft > 0 ? draft.steps : undefined;

    try {
      await runRound(round, llm, { ...asked, material, fresh, tried }, request, context);
    } catch (error) {
      if (!fallback || draft.claims.length > 0 || !isLlmOutage(error)) throw error;
      const message = `The LLM could not look further. ${error.message} ${error.fix}`;
      context.onNotice?.({ code: error.code, message });
      return fallback;
    }
    if (draft.claims.length > 0) fallback = draft;
    if (!research || round.wants.length === 0) return fallback ?? draft;

    const found = await research.lookFor(round.wants, round.sent);
    if (found.length === 0 && draft.claims.length > 0) return draft;
    if (found.length === 0) roundsLeft = 1;

    material = usedFirst([...fresh, ...material], round);
    fresh = found;
  }
}

async function runRound(
  round: Round,
  llm: Llm,
  asked: DraftRequest & ClaimsRequest,
  request: AskRequest,
  context: AnswerContext,
): Promise<void> {
  const { draft, wants } = round;
  const seen = new Set<string>();

  for await (const { written, sources } of requestClaims(llm, asked, request, context)) {
    round.sent = sources;
    if ("claims" in written) draft.answer = textIn(written.answer);
    // A model that has begun to answer has enough, and its claims may be on the screen already.
    else if (!("text" in written) && asked.tried && draft.claims.length === 0) wants.push(...wantsIn(written, sources));
    if (!("text" in written)) continue;

    // A small model that has written the same claim twice goes on doing so until its tokens run out.
    if (seen.has(JSON.stringify(written))) return;
    seen.add(JSON.stringify(written));

    const { claims, isKept } = await checkClaim(written, sources, request, context);
    if (!isKept) draft.dropped++;
    // A model that has asked for more, and then writes what its sources don't show, is not waited for.
    if (wants.length > 0 && !claims.some((claim) => isNew(claim, draft.claims))) return;
    for (const claim of claims) {
      if (draft.claims.length === asked.maxClaims || !isNew(claim, draft.claims)) continue;
      draft.claims.push(claim);
      if (isKept && wants.length === 0) asked.onClaims(draft.claims);
    }
  }
}

function isNew(claim: Claim, earlier: readonly Claim[]): boolean {
  return !earlier.some(({ text, citations }) => text === claim.text || (claim.isQuote && citations.some(holds(claim))));
}

/** Puts first the passages that the LLM has quoted or wants more of, so that they are sent again. */
function usedFirst(passages: readonly Citation[], { draft, wants }: Round): Citation[] {
  const used = [
    ...draft.claims.flatMap(({ citations }) => citations),
    ...wants.flatMap((want) => ("read" in want ? want.read : [])),
  ];
  const isUsed = (passage: Citation) => used.some((each) => isWithin(each, passage) || isWithin(passage, each));
  return [...passages.filter(isUsed), ...passages.filter((passage) => !isUsed(passage))];
}

/** Whether a citation already shows the quote that stands in for a claim. */
const holds =
  ({ citations: [quote] }: Claim) =>
  ({ document, start, end }: Citation): boolean =>
    document.id === quote!.document.id && start <= quote!.start && quote!.end <= end;
