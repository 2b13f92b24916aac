import { type Answer, type AnswerContext, completed, type Page } from "../answer/answer.ts";
import { ask as answerFrom } from "../answer/ask.ts";
import { ClewError } from "../domain/errors.ts";
import { LOCAL, outagesOf } from "../domain/federation.ts";
import type { CallOptions } from "../domain/progress.ts";
import type { Scope } from "../domain/scope.ts";
import { isDivisible, joinsFacts } from "../federation/divisible.ts";
import { Gathering, type Searcher } from "../federation/gathering.ts";
import { type Member, Roll } from "../federation/members.ts";
import { callServer } from "../federation/remote.ts";
import { type Crossing, walkAcross } from "../federation/walk-across.ts";
import { paged } from "../graph/figures.ts";
import type { OneHop, Thing } from "../graph/one-hop.ts";
import type { GraphResult } from "../graph/walk.ts";
import { checkQuestion } from "../retrieve/retrieve.ts";
import type { SearchResult } from "../retrieve/search.ts";
import { MOST_RESULTS, wholeNumber } from "./arguments.ts";
import { MOST_ROWS, requestOf } from "./ask-request.ts";
import type { Caller } from "./caller.ts";
import type { Context } from "./connection.ts";
import { panelFor } from "./experts.ts";
import type { Route } from "./federation.ts";
import { capsOf, type GraphQuery, type HopQuery } from "./graph-arguments.ts";
import { LiveSources } from "./live.ts";
import { type Answered, distinctRows, JOINED_APART, mergeMembers } from "./merge-members.ts";
import type { AskOptions, SearchOptions } from "./options.ts";

/** The ways to ask this store alone. */
export interface Here {
  search(query: string, options: SearchOptions): Promise<SearchResult>;
  ask(question: string, options: AskOptions): Promise<Answer>;
}

/** As the HTTP API takes it. A source is a path on one machine, and is never sent. */
function sentScope({ collection, project, kind, since, until }: Scope): object {
  const [collections, projects, kinds] = [collection, project, kind].map((each) => each && [each].flat());
  return { collection: collections, project: projects, kind: kinds, since, until };
}

/** Each other server is told to answer for itself alone, so that a question never goes round in a circle. */
function membersOf<Input, Output>(
  { isLocal, servers }: Route,
  here: (input: Input) => Promise<Output>,
  there: (server: Route["servers"][number], input: Input) => Promise<Output>,
): Member<Input, Output>[] {
  const others = servers.map((server) => ({ name: server[0], call: (input: Input) => there(server, input) }));
  return isLocal ? [{ name: LOCAL, call: here }, ...others] : others;
}

function searchersOf(route: Route, here: Here, options: SearchOptions, { signal }: Context): Searcher[] {
  const { mode, fusion, keywordWeight, vectorWeight } = options;
  return membersOf(
    route,
    ({ query, k }) => here.search(query, { ...options, k, rerank: false, server: LOCAL }),
    (server, input) =>
      callServer(
        server,
        "search",
        { ...input, mode, fusion, keywordWeight, vectorWeight, ...sentScope(options), server: [LOCAL] },
        signal,
      ),
  );
}

export function searchAcross(
  caller: Caller,
  route: Route,
  here: Here,
  query: string,
  options: SearchOptions,
): Promise<SearchResult> {
  return caller.connection.run(options, async (context) => {
    const [count, roll] = [wholeNumber("k", options.k ?? 10, MOST_RESULTS), new Roll(context.onNotice)];
    const members = searchersOf(route, here, options, context);
    checkQuestion(query);

    const followsChains =
      (options.mode ?? (options.fusion ? "hybrid" : caller.connection.settings.search.mode)) === "chain";
    const lists = followsChains ? [] : (await roll.ask(members, { query, k: count })).map(({ result }) => result);
    const found = lists[0]
      ? { ...lists[0], results: byRank(lists).slice(0, count), chains: [] }
      : await Gathering.of(query, { members, roll, count }, context, (gathered) =>
          gathered.search(query, count, options.rerank ?? options.rerankBy !== undefined),
        );
    return {
      ...found,
      ...roll.account,
      telemetry: { ...found.telemetry, unitsInScope: Math.max(1, found.telemetry.unitsInScope) },
    };
  });
}

/** Every server's first, then every server's second. */
function byRank(lists: readonly SearchResult[]): SearchResult["results"] {
  const ranked = lists.flatMap(({ results }) =>
    results.map((result, place) => ({ ...result, score: Number((1 / (place + 1)).toFixed(4)) })),
  );
  return [
    ...new Map(ranked.sort((left, right) => left.score - right.score).map((result) => [result.quote, result])).values(),
  ].sort((left, right) => right.score - left.score);
}

export function askAcross(
  caller: Caller,
  route: Route,
  here: Here,
  question: string,
  options: AskOptions,
): Promise<Answer> {
  return caller.connection.run(options, async (context) => {
    const [request, roll] = [requestOf(caller, checkQuestion(question), options), new Roll(context.onNotice)];
    if (options.sparql)
      throw new ClewError("bad-usage", "SPARQL is written for one store, and not a federation.", "Add --server local.");
    const panel = panelFor(caller.connection, question, options, context);
    const whole = {
      shape: request.shape,
      today: request.today,
      after: options.after,
      offset: 0,
      limit: MOST_ROWS,
      llm: false,
    };

    const members = membersOf<undefined, Answer>(
      route,
      () =>
        here.ask(question, {
          ...options,
          ...whole,
          expert: undefined,
          experts: undefined,
          onClaim: undefined,
          server: LOCAL,
          isUnrecorded: true,
        }),
      (server) =>
        callServer(server, "ask", { question, ...whole, ...sentScope(options), server: [LOCAL] }, context.signal),
    );
    const replies = await roll.ask(members, undefined);
    const answered = replies.filter(({ result }) => result.status === "answered");
    const sets = answered.filter(({ result }) => result.shape === "set" || result.shape === "count");
    const ofGraph = answered.filter(({ result }) => result.shape !== "unit");

    const fromPassages = async (): Promise<Answer> => {
      const text = replies.find(({ result }) => result.takenAs)?.result.takenAs ?? question;
      const gathering = { members: searchersOf(route, here, options, context), roll };
      const llmFor: AnswerContext["llmFor"] = options.llm === false ? undefined : context.llmFor;
      const read = await Gathering.of(text, gathering, { ...context, llmFor, panel }, async (gathered) =>
        gathered.traced(await answerFrom({ ...request, text, view: {}, shape: "unit" }, gathered.context)),
      );
      const own = answered[0] ?? replies.find(({ result }) => result.status === "ambiguous");
      return read.status === "answered" || !own
        ? { ...read, telemetry: { ...read.telemetry, unitsInScope: undefined } }
        : own.result;
    };

    let answer: Answer;
    if (members.length > 1 && ofGraph.some(({ result }) => !isDivisible(result.plan))) answer = undivided(ofGraph);
    else if (members.length === 1 && ofGraph[0]) answer = onePage(ofGraph[0].result, request.page);
    else if (sets.length > 0) {
      const silent = replies.filter((reply) => !sets.includes(reply));
      const unclear = silent.some(({ result }) => result.status === "ambiguous");
      answer = mergeMembers(sets, request.page, unclear || roll.account.partial === true);
      for (const { server, result } of silent)
        answer.notes.push([`Nothing was counted at ${server}.`, ...result.notes].join(" "));
    } else if (ofGraph.length > 0) answer = onePage(sideBySide(ofGraph), request.page);
    else
      answer =
        (request.shape ?? "unit") === "unit"
          ? await fromPassages()
          : completed({
              status: "refused",
              shape: request.shape!,
              notes: replies.flatMap(({ result }) => result.notes),
            });

    const { answerId: _, insights: __, ...rest } = answer;
    const { account } = roll;
    const takenAs = (ofGraph[0] ?? replies[0])?.result.takenAs;
    return { ...rest, ...(takenAs && { takenAs }), ...account, notes: [...outagesOf(account), ...rest.notes] };
  });
}

/** No sum of the servers' answers would be right, so none is given. */
function undivided(answers: readonly Answered[]): Answer {
  const { shape, plan, reading } = answers.find(({ result }) => !isDivisible(result.plan))!.result;
  const notes = [
    "This takes all the facts in one place: another server may hold what would rule a member out, or outrank it.",
    `Ask one by itself, with ${answers.map(({ server }) => `--server ${server}`).join(" or ")}.`,
  ];
  return completed({ status: "refused", shape, plan, reading, notes });
}

/** Each server was asked for all its rows. */
function onePage(answer: Answer, page: Page): Answer {
  const { rows, nextOffset: _, count = 0, ...rest } = answer;
  return rows ? { ...rest, count, ...paged(rows, page) } : answer;
}

/** Lookups, paths and summaries of several servers, as one answer. */
function sideBySide(answers: readonly Answered[]): Answer {
  const first = answers[0]!.result;
  const alike = answers.filter(({ result }) => result.shape === first.shape);
  const all = alike.map(({ result }) => result);
  const rows = distinctRows(all.flatMap(({ rows = [] }) => rows));
  const isAgreed = all.every(({ answer }) => answer === first.answer);
  const said = alike.flatMap(({ server, result }) => (result.answer === null ? [] : `At ${server}: ${result.answer}.`));
  const distinct = <Each extends { id: string }>(lists: (Each[] | undefined)[]) => [
    ...new Map(lists.flatMap((list = []) => list).map((each) => [each.id, each])).values(),
  ];
  return {
    ...first,
    answer: isAgreed ? first.answer : null,
    ...(rows.length > 0 && { rows, count: rows.length }),
    notes: [
      ...new Set([
        ...(isAgreed ? [] : said),
        ...(joinsFacts(first.plan) ? [JOINED_APART] : []),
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

/** Over the servers, and this store's live sources. */
export function walkAcrossServers(
  caller: Caller,
  route: Route,
  hopHere: (query: HopQuery) => Promise<OneHop>,
  query: GraphQuery & Pick<Crossing, "goal">,
  call: CallOptions,
): Promise<GraphResult> {
  return caller.connection.run(call, async (context) => {
    const {
      anchor_ids: anchors,
      anchor_type: anchorType,
      goal,
      max_depth: _,
      include_evidence: __,
      server: ___,
      scope = {},
      ...each
    } = query;
    const caps = capsOf(query);

    const members = membersOf<Thing[], OneHop>(
      route,
      (things) => hopHere({ ...each, things, scope }),
      (server, things) => callServer(server, "graph/hop", { ...each, things, scope: sentScope(scope) }, context.signal),
    );
    const isFiltered = each.edge_types?.length || each.period?.from || each.period?.to || each.recorded;
    const live =
      route.isLocal && !isFiltered ? await LiveSources.in(caller.viewOf(scope), caller.connection, context) : undefined;
    return walkAcross([...members, ...(live?.hoppers(caps) ?? [])], new Roll(context.onNotice), {
      ...caps,
      anchors,
      anchorType,
      goal,
    });
  });
}
