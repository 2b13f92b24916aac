/**
 * The pipeline behind `ask`. A question is offered to each resolver in turn, and the first finding becomes the answer.
 *
 * Most resolvers recognise one kind of question by rule. The last one searches for passages (../search/retrieve.ts) and
 * reads them (read/select-evidence.ts). Whichever answers, every quote is verified against the store (verify.ts).
 */

import { type Answer, citationsOf } from "../model/answer.ts";
import { checkQuestion } from "../model/question.ts";
import { type AnswerContext, type AskRequest, completed, type Finding } from "./answer.ts";
import { withDisputes } from "./disputes.ts";
import { flagGaps } from "./gaps.ts";
import { flagModelText } from "./model-text.ts";
import { QuestionState, type Resolver } from "./question-state.ts";
import { fromAccount } from "./resolvers/account.ts";
import { fromClause } from "./resolvers/clause.ts";
import { fromConversation } from "./resolvers/follow-up.ts";
import { fromGraph } from "./resolvers/graph.ts";
import { fromLatestNote } from "./resolvers/latest.ts";
import { fromNotesOfThoseDays } from "./resolvers/on-those-days.ts";
import { fromPassages, refuse } from "./resolvers/passages.ts";
import { fromProperties } from "./resolvers/properties.ts";
import { fromRecentNotes } from "./resolvers/recent.ts";
import { fromCommits, fromNumberedSection, fromSymbol } from "./resolvers/source-form.ts";
import { fromNamedList, fromStructure } from "./resolvers/structure.ts";
import { fromDayOfEvent } from "./resolvers/when-it-happened.ts";
import { ownDocumentsFirst } from "./shared-documents.ts";
import { withVerifiedQuotes } from "./verify.ts";

/**
 * The resolvers, in the order that they are tried. The first to return a finding wins. If none does, the question is
 * refused.
 */
function listResolvers(ofFeatures: readonly Resolver[]): Resolver[] {
  return [
    fromConversation, // "Tell me more", "Who else?", or a pronoun that nothing fits
    ...ofFeatures, // "What are the main themes?", or an LLM's SPARQL where the caller asked for it
    fromRecentNotes, // "What did we learn last week?"
    fromCommits, // "When was parse.ts last changed?"
    fromClause, // "What does clause 2.2 say?"
    fromNumberedSection, // "The tutorial, section 3"
    fromSymbol, // "Where is openStore defined?"
    fromAccount, // "Write up the history of the roof", where there is an LLM
    fromNamedList, // "packing list", which would otherwise be summarised
    fromProperties, // "Which books did I rate 7?", where the ontology has no books
    fromGraph, // counts, lists, paths and summaries
    fromStructure, // a table's cell, a whole list, a property
    fromDayOfEvent, // "When did I plant the garlic?"
    fromLatestNote, // "What is the latest on the roof?"
    fromNotesOfThoseDays, // "Who did I have lunch with yesterday?"
    fromPassages, // sentences that are confirmed to answer
  ];
}

/** Answers a question, and checks every quote of the result against the store. */
export async function ask(
  request: AskRequest,
  context: AnswerContext,
  featureResolvers: readonly Resolver[] = [],
): Promise<Answer> {
  const asked = { ...request, text: checkQuestion(request.text) };
  const [{ view }, { store }] = [request, context];

  const resolve = async (each: AskRequest, extra: readonly Resolver[] = []): Promise<Finding> => {
    const state = new QuestionState(each, { ...context, today: each.today }, resolve);
    for (const resolver of listResolvers(extra)) {
      const finding = await resolver(state);
      if (finding) return state.described(finding);
    }
    return state.described(await refuse(state));
  };

  const find = async () => {
    const finding = await ownDocumentsFirst(asked, context, (each) => resolve(each, featureResolvers));
    const flagged = await flagModelText(await withDisputes(finding, view, store), view, store);
    return flagGaps(flagged, view, store);
  };
  return completed(await withVerifiedQuotes(view, store, find, citationsOf));
}
