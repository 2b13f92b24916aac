import { type AnswerContext, completed, type Page } from "../../core/answer/answer.ts";
import { mergeLeads } from "../../core/answer/merge-leads.ts";
import { ask as answerFrom } from "../../core/answer/pipeline.ts";
import { markdownOf } from "../../core/display/answer-markdown.ts";
import { paginate } from "../../core/graph/executor/values.ts";
import type { Answer, Exactness, Lead } from "../../core/model/answer.ts";
import { ClewError } from "../../core/model/errors.ts";
import { LOCAL, outagesOf } from "../../core/model/federation.ts";
import { checkQuestion } from "../../core/model/question.ts";
import { ask } from "../../core/operations/index.ts";
import { makeAskRequest } from "../../core/operations/questions/ask-request.ts";
import type { Caller } from "../../core/runtime/caller.ts";
import { MAX_ROWS } from "../../core/runtime/fields.ts";
import { type Call, type CheckedInputOf, execute } from "../../core/runtime/operation.ts";
import { callServer } from "./call-server.ts";
import { isDivisible, joinsFacts } from "./divisible.ts";
import { findsNothing, isUnfounded, refuseUnfounded, type ServerAnswer } from "./exactness.ts";
import { distinctRows, mergeSets, NO_CROSS_SERVER_JOINS } from "./merge-sets.ts";
import { fanOutFor, participantsOf, sentScope } from "./participants.ts";
import { PassagePool } from "./passage-pool.ts";
import type { Route } from "./route.ts";
import { searchersOf } from "./search.ts";
import { settledByServers } from "./settled-by-servers.ts";

/**
 * Answers a question from several servers. Each first answers by itself, with all its rows and no LLM. Sets and counts
 * are then merged, unless a sum of the servers' answers could be wrong. Lookups and paths are put side by side. Any
 * other question is answered here, from a pool of the servers' best passages.
 */
export function askAcross(
  caller: Caller,
  route: Route,
  options: CheckedInputOf<typeof ask>,
  call: Call,
): Promise<Answer> {
  return caller.connection.run(call, async (context) => {
    const { question } = options;
    const [request, fanOut] = [makeAskRequest(caller, checkQuestion(question), options), fanOutFor(route, context)];
    if (options.sparql)
      throw new ClewError("bad-usage", "SPARQL is written for one store, and not a federation.", "Add --server local.");
    const panel = await caller.hooks("chooseWriters")[0]?.(caller, question, options, context);
    const { onLeads, onStep, waitsForJudge = Boolean(onLeads) } = call;
    const whole = {
      shape: request.shape,
      today: request.today,
      after: options.after,
      offset: 0,
      limit: MAX_ROWS,
      llm: false,
    };

    const participants = participantsOf<undefined, Answer>(
      route,
      (_, narrowed) =>
        execute(
          ask,
          caller,
          { ...options, ...narrowed, ...whole, expert: undefined, experts: undefined, markdown: false, server: LOCAL },
          {
            ...call,
            onClaim: undefined,
            onLeads: onLeads && ((leads) => onLeads(leads.map((lead) => ({ ...lead, server: LOCAL })))),
            waitsForJudge: false,
            isUnrecorded: true,
          },
        ),
      (server, _, narrowed) =>
        callServer(
          server,
          "ask",
          { question, ...whole, ...sentScope({ ...options, ...narrowed }), server: [LOCAL] },
          context.signal,
        ),
    );
    const replies = await fanOut.ask(participants, undefined);
    const answered = replies.filter(({ result }) => result.status === "answered");
    const sets = answered.filter(({ result }) => result.shape === "set" || result.shape === "count");
    const ofGraph = answered.filter(({ result }) => result.shape !== "unit");
    const unfounded = replies.filter(({ result }) => isUnfounded(result));

    const fromPassages = async (): Promise<Answer> => {
      // If no server could resolve a follow-up, its own words are not worth searching for.
      const isUnread = ({ status, telemetry }: Answer) => status === "refused" && telemetry.evidence === undefined;
      const ofServers = replies.map(({ result }) => result.leads);
      if (options.after && replies.every(({ result }) => isUnread(result) && !result.takenAs))
        return { ...replies[0]!.result, leads: mergeLeads([], ofServers) };

      const text = replies.find(({ result }) => result.takenAs)?.result.takenAs ?? question;
      // A follow-up is completed with names from an earlier answer, which another server may have given.
      const ownQuestion = (name: string) => replies.find(({ server }) => server === name)?.result.takenAs ?? question;
      const sources = { participants: searchersOf(caller, route, options, call, context), fanOut, ownQuestion };
      const llmFor: AnswerContext["llmFor"] = options.llm === false ? undefined : context.llmFor;
      const read = await PassagePool.of(text, sources, { ...context, llmFor, panel }, async (pool) => {
        const told = {
          onLeads: onLeads && ((leads: Lead[]) => onLeads(pool.withOrigins(leads))),
          onStep,
          waitsForJudge,
        };
        const pooled = { ...pool.context, fetchPassages: (query: string) => pool.fetchMore(query) };
        return pool.withOrigins(await answerFrom({ ...request, ...told, text, view: {}, shape: "unit" }, pooled));
      });
      const own = answered[0] ?? replies.find(({ result }) => result.status === "ambiguous");
      if (own && read.status !== "answered") return own.result;

      const leads = read.status === "refused" ? mergeLeads(read.leads, ofServers) : [];
      return { ...read, leads, telemetry: { ...read.telemetry, unitsInScope: undefined } };
    };

    let answer: Answer;
    if (participants.length > 1 && ofGraph.some(({ result }) => !isDivisible(result.plan)))
      answer = refuseIndivisible(ofGraph);
    else if (participants.length === 1 && ofGraph[0]) answer = onePage(ofGraph[0].result, request.page);
    else if (unfounded.length > 0 && answered.every(({ result }) => findsNothing(result)))
      answer = refuseUnfounded(unfounded);
    else if (sets.length > 0) {
      const silent = replies.filter((reply) => !sets.includes(reply));
      const unclear = silent.some(({ result }) => result.status === "ambiguous");
      answer = mergeSets(sets, request.page, unclear || fanOut.account.partial === true, unfounded.length > 0);
      for (const { server, result } of silent)
        answer.notes.push([`Nothing was counted at ${server}.`, ...result.notes].join(" "));
    } else if (ofGraph.length > 0) answer = onePage(sideBySide(ofGraph), request.page);
    else
      answer =
        (request.shape ?? "unit") === "unit"
          ? (settledByServers(replies.map(({ result }) => result)) ?? (await fromPassages()))
          : completed({
              status: "refused",
              shape: request.shape!,
              notes: replies.flatMap(({ result }) => result.notes),
            });

    const { answerId: _, insights: __, ...rest } = answer;
    const { account } = fanOut;
    const takenAs = (ofGraph[0] ?? replies[0])?.result.takenAs;
    const merged = { ...rest, ...(takenAs && { takenAs }), ...account, notes: [...outagesOf(account), ...rest.notes] };
    return options.markdown ? { ...merged, markdown: markdownOf(question, merged) } : merged;
  });
}

/** Refuses a question for which no combination of the servers' answers would be right. */
function refuseIndivisible(answers: readonly ServerAnswer[]): Answer {
  const { shape, plan, reading } = answers.find(({ result }) => !isDivisible(result.plan))!.result;
  const notes = [
    "This takes all the facts in one place: another server may hold what would rule a member out, or outrank it.",
    `Ask one by itself, with ${answers.map(({ server }) => `--server ${server}`).join(" or ")}.`,
  ];
  return completed({ status: "refused", shape, plan, reading, notes });
}

/** Cuts an answer to the page that the user wants, since each server was asked for all its rows. */
function onePage(answer: Answer, page: Page): Answer {
  const { rows, nextOffset: _, count = 0, ...rest } = answer;
  return rows ? { ...rest, count, ...paginate(rows, page) } : answer;
}

/** Joins several servers' lookups, paths or summaries into one answer. */
function sideBySide(answers: readonly ServerAnswer[]): Answer {
  const first = answers[0]!.result;
  const alike = answers.filter(({ result }) => result.shape === first.shape);
  const all = alike.map(({ result }) => result);
  const rows = distinctRows(all.flatMap(({ rows = [] }) => rows));
  const isAgreed = all.every(({ answer }) => answer === first.answer);
  const said = alike.flatMap(({ server, result }) => (result.answer === null ? [] : `At ${server}: ${result.answer}.`));
  const distinct = <Each extends { id: string }>(lists: (Each[] | undefined)[]) => [
    ...new Map(lists.flatMap((list = []) => list).map((each) => [each.id, each])).values(),
  ];
  const { atLeast: _, uncertain: __, ...rest } = first;
  const exactness: Exactness = all.some(({ uncertain }) => uncertain)
    ? { uncertain: true }
    : all.some(({ atLeast }) => atLeast)
      ? { atLeast: true }
      : {};
  return {
    ...rest,
    answer: isAgreed ? first.answer : null,
    ...exactness,
    ...(rows.length > 0 && { rows, count: rows.length }),
    notes: [
      ...new Set([
        ...(isAgreed ? [] : said),
        ...(joinsFacts(first.plan) ? [NO_CROSS_SERVER_JOINS] : []),
        ...all.flatMap(({ notes }) => notes),
      ]),
    ],
    claims: all.flatMap(({ claims }) => claims),
    passages: all.flatMap(({ passages }) => passages),
    paths: all.flatMap(({ paths = [] }) => paths),
    nodes: distinct(all.map(({ nodes }) => nodes)),
    edges: distinct(all.map(({ edges }) => edges)),
  };
}
