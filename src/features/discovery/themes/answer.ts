import {
  type AnswerContext,
  type AskRequest,
  completed,
  type Finding,
  WITHOUT_THE_LLM,
} from "../../../core/answer/answer.ts";
import { compose } from "../../../core/answer/compose/compose.ts";
import type { Answer, Claim } from "../../../core/model/answer.ts";
import { bareCitation, distinctCitations } from "../../../core/model/document.ts";
import { ClewError } from "../../../core/model/errors.ts";
import type { ViewOptions } from "../../../core/model/scope.ts";
import { unlessLlmIsDown } from "../../../core/models/llm/outage.ts";
import { makeAskRequest } from "../../../core/operations/questions/ask-request.ts";
import type { Caller } from "../../../core/runtime/caller.ts";
import { DEFAULT_SEED } from "../discover.ts";
import type { Discovery, Hypothesis } from "../hypothesis.ts";
import { findThemes } from "./find-themes.ts";

const MAX_THEMES = 6;
const LABELS = {
  text: "This is discovery: each theme is a group of similar passages, named by its distinctive words. `clew discover` has more.",
  graph:
    "This is discovery: each theme is a community of the graph, named by its most central members. `clew discover` has more.",
};

/** Answers with the first themes of `discover themes`, or gives undefined if none has a quote. A claim needs one. */
export async function answerWithThemes(request: AskRequest, context: AnswerContext): Promise<Answer | undefined> {
  const found = await context.store.view(request.view, (transaction) =>
    findThemes(
      transaction,
      { method: "leiden", limit: MAX_THEMES, withMembers: false },
      { ...context, seed: DEFAULT_SEED },
    ),
  );
  const themes = found.hypotheses.map((each) => claimOf(each, found));
  const claims = themes.filter(({ citations }) => citations.length > 0);
  if (claims.length === 0) return undefined;

  const unquoted = themes.filter((theme) => !claims.includes(theme)).map(({ text }) => text);
  const notes = [
    ...(unquoted.length > 0 ? [`These are themes too, with no prose to quote: ${unquoted.join("; ")}.`] : []),
    found.examined.passages ? LABELS.text : LABELS.graph,
  ];
  const finding: Finding = {
    status: "answered",
    shape: "synthesis",
    plan: { shape: "synthesis" },
    label: "discovery",
    claims,
    notes,
  };
  return completed((await writeProse(finding, request, context)) ?? finding);
}

export function addProse(caller: Caller, found: Discovery, options: ViewOptions): Promise<Discovery> {
  return caller.connection.question(options, async (context) => {
    if (!context.llmFor?.("summarise"))
      throw new ClewError(
        "bad-usage",
        "There is no LLM to write prose.",
        "Set CLEW_LLM_URL and CLEW_LLM_MODEL, or do without.",
      );

    const hypotheses: Hypothesis[] = [];
    let isUp = true;
    for (const each of found.hypotheses) {
      const claim = claimOf(each, found);
      if (claim.citations.length === 0) {
        hypotheses.push(each);
        continue;
      }

      const finding: Finding = { status: "answered", shape: "synthesis", claims: [claim] };
      const request = makeAskRequest(caller, `Summarise what joins ${each.text}`, options);
      const written: Finding | undefined = isUp ? await writeProse(finding, request, context) : undefined;
      isUp = written !== undefined;
      hypotheses.push(written?.telemetry?.llm?.kept ? { ...each, prose: written.claims } : each);
    }
    return { ...found, hypotheses };
  });
}

function claimOf({ text, edges, citations }: Hypothesis, found: Discovery): Claim {
  if (citations) return { text, citations };

  const grounds = edges.map((id) => found.edges.find((edge) => edge.id === id)!);
  return {
    text,
    citations: distinctCitations(grounds.flatMap(({ evidence }) => evidence.slice(0, 1).map(bareCitation))),
  };
}

/**
 * Has the LLM put a finding into prose. The finding is unchanged if no claim passes its check, and the result is
 * undefined if no LLM is available.
 */
async function writeProse(finding: Finding, request: AskRequest, context: AnswerContext): Promise<Finding | undefined> {
  const llm = context.llmFor?.("summarise");
  if (!llm) return undefined;

  const material = finding.claims!.flatMap(({ citations }) => citations);
  const written = await unlessLlmIsDown(() => compose(llm, finding, material, request, context), {
    consequence: WITHOUT_THE_LLM,
    onNotice: context.onNotice,
  });
  return written?.status === "refused" ? finding : written;
}
