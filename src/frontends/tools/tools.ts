/** The tools that MCP, the chat and the AI SDK adapter offer to a model. */
import { z } from "zod";
import type { Clew } from "../../clew.ts";
import { keySentenceOf } from "../../core/display/lead-layout.ts";
import { LEADS_HEADING } from "../../core/display/wording.ts";
import type { Answer } from "../../core/model/answer.ts";
import type { Scope } from "../../core/model/scope.ts";
import { MODES } from "../../core/model/search.ts";
import * as core from "../../core/operations/index.ts";
import { choice } from "../../core/runtime/fields.ts";
import type { Call } from "../../core/runtime/operation.ts";
import * as memory from "../../features/memory/index.ts";
import { ontologyOutline } from "../../features/ontology-tools/index.ts";
import { link } from "../../features/review/index.ts";
import { BROWSING_TOOLS } from "./browsing-tools.ts";
import { boundedCount, defineTool, type Tool } from "./tool.ts";
import { truncateExcerpt, truncateResult } from "./truncate-result.ts";

/** Adds the entity types, their fields and the relations to the status, since a model needs them to select or walk. */
async function readStatusWithTypes(clew: Clew, scope: Scope, call: Call): Promise<object> {
  const { sources, ...status } = await clew.run(core.status, scope, call);
  const { types, relations } = await clew.run(core.graphStatus, scope, call);
  const outline = await clew.run(ontologyOutline, {});

  return {
    ...status,
    sources: sources.map(({ uri, type, kinds }) => ({ uri, type, kinds })),
    types: types.map((each) => ({ ...each, fields: outline.fields[each.type] })),
    relations: relations.map((each) => ({ ...each, ...outline.relations[each.type] })),
  };
}

/** Says so when the scope holds no document. A model would otherwise conclude that the documents lack the answer. */
function withEmptyScopeNote(result: Record<string, unknown>): Record<string, unknown> {
  const { unitsInScope, liveSources } = result.telemetry as { unitsInScope?: number; liveSources?: number };
  const isEmpty = unitsInScope === 0 && !liveSources;
  return isEmpty
    ? { ...result, notes: ["No document is in this scope. `status` lists the sources, projects and collections."] }
    : result;
}

/**
 * Prepares an answer for a model. A lead's key sentence is quoted, because a model cannot count to an offset. A
 * refusal's rejected passages are dropped, because they would mislead it.
 */
function briefAnswer({ plan: _, ...answer }: Answer): Record<string, unknown> {
  if (answer.status !== "refused") return answer;

  const leads = answer.leads.map((lead) => ({
    ...lead,
    keySentence: { ...lead.keySentence, quote: keySentenceOf(lead).quote },
  }));
  const notes = [...(leads.length > 0 ? [`${LEADS_HEADING}.`] : []), ...answer.notes];
  return { ...answer, leads, passages: [], notes };
}

const EXACTNESS =
  "A result is exact only from records (rows, properties, tasks, links). One from prose has `atLeast` (a lower bound) or " +
  "`uncertain` (true only of what was found), and you must say so.";

/** The tools of Clew's own chat, whose model may have too small a context for more. */
export const QUESTION_TOOLS: Tool[] = [
  defineTool(core.ask, {
    name: "ask",
    title: "Ask",
    description:
      "Answers one plain question from the user's documents, with verbatim quotes. Start here. It follows a question across " +
      "documents, and counts, sums and lists. " +
      EXACTNESS +
      ' A zero or a "has no" that rests on prose is refused. `status` is answered (each of `claims` has its citations, and ' +
      "`earlier` is what older notes said before it changed), ambiguous (ask again with one of `candidates`) or refused. Refused " +
      "with `leads` is the commonest result, and no failure: they are the best passages, and none is confirmed. Read them, " +
      "starting at each `keySentence`, and use one only if it does answer. Refused with no leads means that nothing was found.",
    without: ["from", "llm", "sparql", "after", "expert", "experts"],
    fields: { limit: boundedCount("how many rows of a set to give; `count` is always of all", 20, 200) },
    brief: (answer, maxLength) =>
      truncateResult(withEmptyScopeNote(briefAnswer(answer as unknown as Answer)), maxLength),
  }),
  defineTool(core.search, {
    name: "search",
    title: "Search passages",
    description:
      "Finds the passages that best match some words or a question, best first, each quoted whole. Use it to explore a " +
      "topic, to find code or a document, or for more than the leads of `ask`. It always gives its nearest matches, so read them before you rely on them.",
    without: ["explain", "fusion", "keywordWeight", "vectorWeight", "rerankBy"],
    fields: {
      k: boundedCount("how many passages", 5, 20),
      mode: choice("MODE", MODES, "chain (the default), hybrid, keyword, vector or pagerank"),
    },
    brief: (found, maxLength) => truncateResult(withEmptyScopeNote(found), maxLength),
  }),
  defineTool(core.read, {
    name: "read",
    title: "Read around a quote",
    description:
      "Reads more of a document. Give a citation's `document.id`, `start` and `end` to see what surrounds its quote, or a " +
      "`page`, which may be a slide, chapter or cell. To read on, give the last result's `end` as `start`. `length` is that of the whole document.",
    fields: {
      around: z.int().min(0).max(8000).default(1000).meta({ description: "how many more characters on each side" }),
    },
    brief: truncateExcerpt,
  }),
  defineTool(core.graphSelect, {
    name: "select",
    title: "List, count and sum",
    description:
      "Lists, counts, sums and groups all the entities of a type that meet some conditions, each with its citations. " +
      '`status` gives the types and their fields. Example: {"type": "Invoice", "where": {"amount": {"gte": 5000}}, "sum": "amount"}. ' +
      'Amounts in several currencies give `totals` in place of `sum`, and a bound needs one, as in "5000 EUR". Nothing is converted. ' +
      EXACTNESS +
      ' A zero or a "has no" with either mark proves nothing: read its `leads`.',
    fields: { limit: boundedCount("how many rows to give; the count and the sum are always of all", 20, 200) },
  }),
  defineTool(core.graphTrace, {
    name: "trace",
    title: "Trace an entity",
    description:
      "Shows what one named thing (a person, a company, a note, a record's number) is connected to, with the quote behind " +
      "each connection. A name that is unclear or unknown gives `candidates` in place of edges.",
    fields: { depth: boundedCount("how many hops", 1, 5), limit: boundedCount("the most edges", 20, 200) },
  }),
  defineTool(core.graphQuery, {
    name: "query_knowledge_graph",
    title: "Walk the graph",
    description:
      "Walks stated facts from one or more entities, by relation, direction, depth and period, and gives nodes, edges and the " +
      "path to each node. `status` gives the relations. Set `include_evidence` for the quotes. " +
      "`cut_reason` says why there may be more.",
    fields: { limit: boundedCount("the most edges", 50, 300) },
  }),
  defineTool(core.status, {
    name: "status",
    title: "What is in the store",
    description:
      "Tells what there is to ask about: the sources, collections and projects that narrow any other tool, and the entity " +
      "types, fields and relations that `select` and `query_knowledge_graph` take.",
    run: readStatusWithTypes,
  }),
];

export const READING_TOOLS: Tool[] = [...QUESTION_TOOLS, ...BROWSING_TOOLS];

export const WRITING_TOOLS: Tool[] = [
  defineTool(memory.rememberForAssistant, {
    name: "remember",
    title: "Remember",
    description:
      "Keeps a sentence or two that the user has asked you to remember, in their own words, for them alone. `ask` and `search` then find it.",
    effect: "adds",
  }),
  defineTool(memory.forget, {
    name: "forget",
    title: "Forget",
    description:
      "Removes remembered words or messages for good. It first lists them: show that to the user, then call again with the `id` as `confirm`.",
    effect: "removes",
    without: ["yes"],
  }),
  defineTool(memory.feedback, {
    name: "feedback",
    title: "Rate an answer",
    description: "Records that the user found an answer of `ask` good or bad. Use it only for the user's own verdict.",
    effect: "adds",
  }),
  defineTool(core.add, {
    name: "add",
    title: "Add a source",
    description:
      "Indexes files, folders, repositories or web pages, and keeps them as sources. It changes no file. It may take minutes.",
    effect: "adds",
    without: ["dateOrder", "type", "access", "llm", "queue"],
  }),
  defineTool(core.sync, {
    name: "sync",
    title: "Catch up with the sources",
    description: "Reads whatever has changed in the sources since they were last read, and finishes interrupted work.",
    effect: "adds",
    without: ["llm", "queue", "changeEmbedder"],
  }),
  defineTool(link, {
    name: "link",
    title: "State a fact",
    description:
      "Records a relation between two known entities as a fact. Use it only for what the user has stated or confirmed.",
    effect: "adds",
    without: ["readers"],
  }),
  defineTool(core.remove, {
    name: "remove",
    title: "Remove from the index",
    description:
      "Takes a source or a document out of the store. The user's own files stay. Uploads and streams have no other copy: set `yes` only once the user has agreed to their loss.",
    effect: "removes",
  }),
];
